"""The Tag tab in Chromium."""

import csv
import re

import glossed
import pages
import pytest
from conftest import App
from playwright.sync_api import expect
from samples import TREEBANK

import morphdemo
from annotate import versions
from annotate.project import Workspace

LONG_TEXT = "Los niños pequeños cantaban una canción en la plaza del pueblo. " * 30


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tag")
    Workspace(folder / "data").create("Hill Toyish")
    project = Workspace(folder / "data").create("River Toyish")
    (folder / "glossed.txt").write_text(glossed.backslash_text(glossed.utterances(40)), encoding="utf-8")
    morphdemo.finetune("River Toyish", folder / "model", glossed=folder / "glossed.txt")
    versions.models_folder(project).mkdir(exist_ok=True)
    versions.use(project, versions.add(project, folder / "model"))
    app = App(folder)
    yield app
    app.kill()
    assert "Traceback" not in app.log.read_text(), app.log.read_text()


@pytest.fixture
def page(app, visit):
    page = visit(app)
    expect(page.locator("#tagged .word").first).to_be_visible()
    return page


def open_file(page, name, data):
    page.locator("#tag-file input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def forms(page):
    return page.locator("#tagged .tier-form > bdi")


def test_the_first_screen_shows_a_tagged_sentence_and_how_far_to_trust_it(page):
    expect(page.locator("#tagged .word").nth(2)).to_contain_text(re.compile("cantar.*verb.*plural"))
    expect(page.locator("#tagged .word").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#tagged .identified")).to_contain_text("Spanish")
    expect(page.locator("#tagged .accuracy")).to_contain_text(re.compile(r"Spanish: \d\d% of words"))


def test_what_cannot_be_tagged_gets_its_message(page):
    problem = page.locator("#tagged .problem")
    pages.tag(page, "  ")
    expect(problem).to_have_text("Type or paste some text to tag.")
    expect(page.locator("#tagged .word")).to_have_count(0)
    pages.tag(page, "ka mi ta", "Project: Hill Toyish")
    expect(problem).to_contain_text("has no tagger yet")
    pages.tag(page, '<?xml version="1.0"?>\n<notes><p>Hola.</p></notes>', "Spanish")
    expect(problem).to_contain_text("is XML")
    open_file(page, "empty.txt", b"")
    expect(problem).to_have_text("empty.txt has no text to tag.")


def test_a_file_is_read_in_the_encoding_that_the_user_names(page):
    open_file(page, "old.txt", "Мама мыла новую раму весь вечер.".encode("cp1251"))
    expect(page.locator("#tagged .problem")).to_contain_text("Name its encoding")
    page.get_by_label("Encoding").fill("windows-1251")
    page.get_by_label("Encoding").press("Enter")
    expect(forms(page).first).to_have_text("Мама")


def test_the_language_list_is_searched_by_keyboard(page):
    page.locator("#tag-text textarea").fill("Eu falo.")
    page.locator("#tag-language input").press_sequentially("portu")
    expect(page.locator("#tag-language").get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("#tagged .accuracy")).to_contain_text("Portuguese")
    forms(page).first.click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#tag-chart h3")).to_have_text("falo")


@pytest.mark.parametrize("size", [(1280, 800), (390, 700)], ids=["laptop", "phone"])
def test_a_word_and_its_chart_stay_in_view(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    pages.tag(page, LONG_TEXT, "Spanish")
    for place in (3, 200, 380, 55):
        word = page.locator("#tagged .word").nth(place)
        word.locator(".tier-form").click()
        expect(word).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#tag-chart")).to_be_in_viewport(ratio=0.99)
        box, chart = word.bounding_box(), page.locator("#tag-chart").bounding_box()
        assert box["y"] + box["height"] <= chart["y"] or box["x"] + box["width"] <= chart["x"]


def test_a_treebank_as_a_spreadsheet_keeps_its_columns_and_ids(page):
    page.locator("#tag-language input").fill("Portuguese")
    open_file(page, "bank.conllu", TREEBANK.encode())
    expect(forms(page).first).to_have_text("Vou")
    with pages.downloaded(page, "Download CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    lines = [line.split("\t") for line in TREEBANK.split("\n") if line[:1].isdigit()]
    assert len(rows) == len(lines)
    for row, line in zip(rows, lines, strict=True):
        kept = [row[name] or "_" for name in ("word", "XPOS", "HEAD", "DEPREL", "DEPS")]
        assert kept == [line[i] for i in (0, 4, 6, 7, 8)]
        assert row["MISC"].startswith(line[9].strip("_"))
    assert rows[-1]["sent_id"] == "two"


def test_a_project_that_has_only_a_glosser_glosses(page):
    pages.tag(page, f"ni{glossed.STEMS['carry']}ho.", "Project: River Toyish")
    expect(page.locator("#tagged")).to_contain_text("Glossed by version 1")
    expect(page.locator("#tagged .word").first).to_contain_text(re.compile(r"1SG.*carry.*FUT"))
    forms(page).first.click()
    expect(page.locator("#tag-chart")).to_contain_text("✓ carry")
    assert "MGloss=1SG-carry-FUT" in pages.downloaded(page, "Download CoNLL-U").read_text(encoding="utf-8")
    assert "1SG-carry-FUT" in pages.downloaded(page, "Download CSV").read_text(encoding="utf-8")


def test_text_in_no_known_language_gets_the_nearest_and_an_offer(page):
    def unknown(route):
        answer = route.fetch().json()
        for sentence in answer["sentences"]:
            words = [
                {"id": w["id"], "form": w["form"], "lemma": None, "upos": None, "feats": {}} for w in sentence["words"]
            ]
            sentence |= {"lang": "und", "languages": {"und": 0.9, "es": 0.1}, "words": words}
        route.fulfill(json=answer)

    page.route("**/morphdemo/tag", unknown, times=1)  # what the models take for unknown is tested with them
    pages.tag(page, "Ka mi tamaru.")
    expect(page.locator("#tagged .unknown")).to_contain_text(re.compile("I do not know this language.*Spanish"))
    expect(page.locator("#tagged .word")).to_have_count(0)
    page.get_by_role("button", name="Start a project with this text").click()
    expect(page.locator("textarea:visible")).to_have_value("Ka mi tamaru.")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_tab_passes_the_serious_accessibility_rules(app, page, theme):
    page.goto(f"{app.url}?__theme={theme}")
    forms(page).nth(2).click()
    page.locator("#tag-language input").click()
    assert pages.serious_violations(page) == []


def test_users_text_stays_text(page):
    page.get_by_label("How the text is laid out").select_option("tokens")
    pages.tag(page, "<b>x</b> ${6*7} {{x}} =SUM(A1)", "Spanish")
    expect(forms(page)).to_have_text(["<b>x</b>", "${6*7}", "{{x}}", "=SUM(A1)"])
    assert "'=SUM(A1)" in pages.downloaded(page, "Download CSV").read_text(encoding="utf-8")


def test_a_language_with_no_tagger_gets_an_offer(page):
    pages.tag(page, "Eg tosi føroyskt.", "Faroese")
    page.get_by_role("button", name="Start a project for Faroese").click()
    expect(page.locator("#start [name=language]")).to_have_value("Faroese")
