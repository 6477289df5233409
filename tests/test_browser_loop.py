"""Tag, Paradigms, Annotate and Fine-tune in Chromium."""

import re

import pages
from conftest import wait_until
from pages import cell, enter, word
from playwright.sync_api import expect
from samples import GALICIAN

from morphdemo.formats import conllu


def test_the_whole_loop(start_app, visit):
    app = start_app()
    page = visit(app)

    pages.tag(page, "Tú cantas una canción muy bonita.")
    verb = page.locator("#tagged .word").nth(1)
    expect(verb).to_contain_text(re.compile(r"cantar.*verb.*2nd person(\? )?\d+%"))
    expect(page.locator("#tagged .identified")).to_contain_text("Spanish")
    verb.locator(".tier-form").click()
    expect(page.locator("#tag-chart")).to_contain_text("2nd person")
    page.get_by_role("button", name="Open its paradigm").click()
    expect(page.locator("#table .marked input")).to_have_value("cantas")

    pages.inflect(page, "soñar")
    expect(cell(page, "V;IND;PRS;1;PL")).to_have_value("soñamos")
    assert page.locator("#table .cell").count() >= 60

    pages.start_project(page, "Galician", GALICIAN, "Portuguese")
    pages.open_sentence(page, 1)
    word(page, 1).click()
    enter(page, "l", "neniño")
    enter(page, "f", "noun Tone=High")
    expect(word(page, 1)).to_have_attribute("data-state", "corrected")
    for done in range(1, 7):
        page.keyboard.press("a")
        expect(page.locator("#annotate .counter")).to_contain_text(f"{done} of 6")
        pages.settle(page)

    app.kill()
    app.start()
    page = visit(app)
    pages.tab(page, "Annotate")
    expect(page.locator("#annotate .counter")).to_contain_text("6 of 6")
    expect(word(page, 1)).to_contain_text("Tone=High")
    sentences = conllu.parse(pages.exported(page))
    assert len(sentences) == 6
    assert sentences[0].words[1].lemma == "neniño"

    pages.tab(page, "Fine-tune")
    page.locator("#train").click()
    expect(page.locator("#training-status progress")).to_be_visible()
    expect(page.locator("#loss-chart")).to_contain_text("Training loss", timeout=120_000)
    page.close()  # the job goes on

    page = visit(app)
    pages.tab(page, "Fine-tune")
    expect(page.locator("#training-results")).to_contain_text("too few to tell", timeout=150_000)
    for task in ("tagger", "inflector"):  # from six sentences, either may have done worse than the relative's
        choice = page.locator(f'#versions [data-key="Use the {task} of version 1"]')
        choice.click()
        expect(choice).to_have_text("✓ in use")
    pages.tag(page, "O neno come pan.", "Project: Galician")
    expect(page.locator("#tagged")).to_contain_text("Tagged by version 1")
    expect(page.locator("#tagged .word").nth(1)).to_contain_text("Tone High")
    pages.inflect(page, "cantar", "Project: Galician")
    expect(page.locator("#table")).to_contain_text("Guessed by version 1")


def test_suggestions_refresh_in_the_background(start_app, visit):
    app = start_app()
    page = visit(app)
    pages.start_project(page, "Galician", GALICIAN, "Portuguese")
    for done in range(1, 4):
        page.keyboard.press("a")
        expect(page.locator("#annotate .counter")).to_contain_text(f"{done} of 6")
        pages.settle(page)
    before = page.locator("#grid .interlinear").inner_text()
    wait_until(lambda: list(app.folder.glob("projects/*/models/draft-*")))
    assert page.locator("#grid .interlinear").inner_text() == before
    page.keyboard.press("n")
    expect(page.locator("#grid .source")).to_contain_text("latest corrections")
