"""The Fine-tune tab, by mouse."""

import json
from zipfile import ZipFile

import pages
import tiny
from playwright.sync_api import expect
from samples import STEMS, toy_sentences
from tiny import add_version, toy_project, truncate

from annotate import versions
from annotate.project import Workspace
from morphdemo.core.morphemes import parse_morphemes

TRAINING_MS = 150_000
PLOTLY_MS = 90_000  # the first chart loads several megabytes of script
GLOSSES = {"ა": "SG", "ები": "PL", "უფ": "PRS"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def card(page, task):
    return page.locator(f'#training [data-task="{task}"]')


def test_a_run_is_interrupted_repeated_and_told_truthfully(start_app, visit):
    app = start_app("--models", str(tiny.BASE))
    page = visit(app)
    pages.tab(page, "Fine-tune")
    expect(page.locator("#training")).to_contain_text("Start a project")

    project = toy_project(Workspace(app.folder), language="aa")
    page.reload()
    pages.tab(page, "Fine-tune")
    expect(card(page, "tagger")).to_contain_text("Learn from 6 reviewed sentences")
    page.get_by_label("Train the inflector").uncheck()
    press(page, "Fine-tune")
    press(page, "Cancel")
    expect(page.locator("#training-status")).to_contain_text("Cancelled")
    press(page, "Fine-tune")
    expect(page.locator("#training-status progress")).to_be_visible()
    app.kill()
    app.start()
    expect(page.locator("#training-status")).to_contain_text("The last run was interrupted")
    assert versions.numbers(project) == []

    press(page, "Fine-tune")
    expect(page.locator("#training-status")).to_contain_text(
        "The new tagger, version 1, is in use", timeout=TRAINING_MS
    )
    expect(page.locator("#training-status")).not_to_contain_text("interrupted")
    expect(card(page, "tagger")).to_contain_text("6 sentences are too few to tell how good it is")
    expect(page.locator("#versions")).not_to_contain_text("%")
    assert list(versions.version(project, 1).config) == ["tagger"]
    press(page, "Go back to the pretrained Afar model")
    expect(card(page, "tagger")).to_contain_text("In use: the pretrained Afar model")
    expect(page.locator("#training-status")).to_contain_text("is not in use")


def test_a_glosser_is_scored_beside_plain_lookup(shared_app, visit):
    sentences = toy_sentences(STEMS, 70)
    for number, sentence in enumerate(sentences):
        sentence.words[1].form = STEMS[number % 13] + "უფ"
        for word in sentence.words[:2]:
            stem, ending = word.form[:3], word.form[3:]
            word.set_morphemes(parse_morphemes(f"{stem}-{ending}", f"stem{STEMS.index(stem)}-{GLOSSES[ending]}"))
            word.upos = word.feats = word.lemma = "_"
        sentence.rows.pop()
    Workspace(shared_app.folder).create("Glossish", sentences=sentences)
    page = visit(shared_app)
    pages.tab(page, "Fine-tune")
    expect(card(page, "glosser")).to_contain_text("Learn from 70 glossed sentences")
    expect(page.get_by_label("Train the tagger")).to_be_disabled()
    press(page, "Fine-tune")
    expect(card(page, "glosser").locator(".verdict")).to_contain_text("where plain lookup gets", timeout=TRAINING_MS)
    expect(page.locator("#curve-chart")).to_contain_text("glosser (sentences)", timeout=PLOTLY_MS)
    expect(page.locator("#training-results")).to_contain_text("Glosser of version 1")


def test_versions_are_rolled_back_downloaded_and_deleted(shared_app, visit):
    app = shared_app
    project = toy_project(Workspace(app.folder))
    for _ in range(3):
        add_version(project, use=False)
    versions.use(project, 2)
    truncate(versions.models_folder(project) / "3/config.json")
    config = versions.models_folder(project) / "1/config.json"
    config.write_text(config.read_text(encoding="utf-8").replace('"size": 40', '"size": 33'), encoding="utf-8")
    page = visit(app)
    pages.tab(page, "Fine-tune")
    expect(card(page, "tagger")).to_contain_text("In use: version 2")
    expect(card(page, "tagger").locator(".verdict")).to_contain_text("It gets about")
    expect(page.locator('[data-version="3"]')).to_contain_text("version 3 is damaged")
    expect(page.locator("#curve-chart")).to_contain_text("Version 2’s learning curve", timeout=PLOTLY_MS)

    press(page, "Use the tagger of version 1")
    expect(card(page, "tagger")).to_contain_text("In use: version 1")
    page.reload()
    pages.tab(page, "Fine-tune")
    expect(card(page, "tagger")).to_contain_text("In use: version 1")
    expect(card(page, "inflector")).to_contain_text("In use: version 2")
    press(page, "Details of version 1")
    expect(page.locator("#training-results")).to_contain_text("Learnt from 33 sentences")
    with ZipFile(pages.downloaded(page, "Download version 1")) as model:
        assert json.loads(model.read("config.json"))["tagger"]["size"] == 33

    press(page, "Publish version 1…")
    assert pages.serious_violations(page) == []
    page.evaluate("document.body.classList.add('dark')")
    assert pages.serious_violations(page) == []

    press(page, "Delete version 1…")
    press(page, "Keep it")
    press(page, "Delete version 3…")
    press(page, "Delete version 3")
    expect(page.locator("#versions")).to_contain_text("Deleted version 3")
    assert versions.numbers(project) == [1, 2]
