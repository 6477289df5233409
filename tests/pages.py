"""Steps that a user takes in the page."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose(page, dropdown, option):
    page.locator(f"#{dropdown} input").click()
    page.get_by_role("option", name=option, exact=True).click()


def tab_to(page, control, key="Tab"):
    """Reach a control as someone with no mouse does."""
    expect(control).to_be_visible()
    for _ in range(80):
        if control.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"The Tab key never reaches {control}")


def activate(page, control):
    tab_to(page, control)
    page.keyboard.press("Enter")


def section(page, name):
    """One of the project's views in Annotate."""
    page.get_by_role("navigation", name="The project").get_by_role("button", name=name, exact=True).click()


def start_form(page):
    tab(page, "Annotate")
    another = page.get_by_role("button", name="New project")
    expect(another.or_(page.locator("#start"))).to_be_visible()
    if another.is_visible():
        another.click()
    return page.locator("#start")


def choose_relative(page, relative):
    page.get_by_role("combobox", name="Nearest relative").fill(relative[:4])
    page.locator("#annotate").get_by_role("option", name=relative, exact=True).click()


def start_project(page, language, text, relative=None, tiers=None, files=()):
    form = start_form(page)
    form.locator("[name=language]").fill(language)
    if relative:
        choose_relative(page, relative)
    if tiers:
        form.get_by_label("What to annotate").select_option(label=tiers)
    form.get_by_label("Paste a text").fill(text)
    if files:
        form.locator("input[type=file]").set_input_files(files)
    form.get_by_role("button", name="Start the project").click()
    expect(page.locator("#grid .word.current")).to_be_focused()
    settle(page)


def settle(page):
    expect(page.locator("#annotate .save-state")).to_have_attribute("data-state", "saved")
    expect(page.locator("#annotate [aria-busy]")).to_have_count(0)


def open_sentence(page, number):
    page.get_by_label("Sentence number").fill(str(number))
    page.get_by_label("Sentence number").press("Enter")
    settle(page)
    word(page, 0).click()


def word(page, place):
    return page.locator("#grid .word").nth(place)


def message(page):
    return page.locator("#annotate .message")


def press(page, name):
    """Click a button of Annotate."""
    page.locator("#annotate").get_by_role("button", name=name, exact=True).click()


def enter(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return Path(download.value.path())


def exported(page, format_name="conllu"):
    """The project as a new file. The page is left on the grid."""
    section(page, "Export")
    page.get_by_label("A new file").select_option(format_name)
    text = downloaded(page, "Download").read_text(encoding="utf-8")
    section(page, "Sentences")
    settle(page)
    return text


def serious_violations(page):
    """What axe-core finds that is serious or critical, as lines to read."""
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        f"{violation['id']}: {node['html'][:160]} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def tag(page, text, language=None):
    tab(page, "Tag")
    page.locator("#tag-text textarea").fill(text)
    if language:
        page.locator("#tag-language input").fill(language)
    page.locator("#tag-button").click()
    expect(page.locator("#tagged .morph")).not_to_have_attribute("aria-busy", "true")


def inflect(page, lemma, language=None):
    tab(page, "Paradigms")
    if language:
        choose(page, "paradigm-language", language)
    page.locator("#lemma input").fill(lemma)
    page.locator("#lemma input").press("Enter")
    expect(page.locator("#table h2")).to_have_text(lemma)


def cell(page, tags):
    return page.locator(f'#table [data-cell="{tags}"]')
