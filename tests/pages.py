"""Steps that a user takes in the page."""

from pathlib import Path

from playwright.sync_api import expect


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose(page, dropdown, option):
    page.locator(f"#{dropdown} input").click()
    page.get_by_role("option", name=option, exact=True).click()


def start_project(page, language, text, relative=None):
    tab(page, "Annotate")
    page.locator("#new-language input").fill(language)
    if relative:
        choose(page, "new-relative", relative)
    page.locator("#new-text textarea").fill(text)
    page.get_by_role("button", name="Start the project").click()
    expect(page.locator("#grid .word.current")).to_be_focused()


def settle(page):
    expect(page.locator("#grid .save-state")).to_have_attribute("data-state", "saved")
    expect(page.locator("#grid .morph")).not_to_have_attribute("aria-busy", "true")


def open_sentence(page, number):
    page.get_by_label("Sentence number").fill(str(number))
    page.get_by_label("Sentence number").press("Enter")
    settle(page)
    word(page, 0).click()


def word(page, place):
    return page.locator("#grid .word").nth(place)


def enter(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return Path(download.value.path())


def exported(page):
    if not page.get_by_role("button", name="Export CoNLL-U").is_visible():
        page.get_by_role("button", name="Export").first.click()
    return downloaded(page, "Export CoNLL-U").read_text(encoding="utf-8")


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
