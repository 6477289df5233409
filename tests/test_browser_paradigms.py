"""The Paradigms tab in a browser."""

import re
from itertools import count

import docx
import pages
from pages import cell, downloaded, inflect
from playwright.sync_api import expect

from annotate import forms
from annotate.project import OWNER, Workspace
from morphdemo.core.cells import Entry
from morphdemo.core.definitions import expand

NUMBERS = count(1)


def new_project(shared_app, definition="noun; nominative, dative; singular, plural", relative=None):
    project = Workspace(shared_app.folder).create("Hill Toyish", f"Hills {next(NUMBERS)}", relative=relative)
    with project.writing() as db:
        forms.define_cells(db, OWNER, expand(definition))
    return project, f"Project: {project.settings().name}"


def stored(project):
    with project.reading() as db:
        return forms.collected(db)


def click(page, name):
    page.locator("#paradigms").get_by_role("button", name=name, exact=True).click()


def saved(page):
    expect(page.locator("#table .save-state")).to_have_attribute("data-state", "saved")
    expect(page.locator("#table")).not_to_have_attribute("aria-busy", "true")


def box(page, tags):
    return page.locator("#table .cell").filter(has=page.locator(f'[data-cell="{tags}"]'))


def type_into(page, tags, *typed):
    cell(page, tags).click()
    for text in typed:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
        page.keyboard.press("Enter")


def test_a_correction_spreads_and_reaches_every_download_but_guesses_do_not_come_back(shared_app, visit):
    page = visit(shared_app)
    inflect(page, "plontar", "Spanish")
    expect(page.locator("#table")).to_contain_text(re.compile(r"got \d+% of [\d,]+ test forms right"))
    type_into(page, "V;IND;PRS;1;SG", "pluento")
    expect(cell(page, "V;IND;PRS;2;SG")).to_have_value("pluentas")
    expect(cell(page, "V;IND;PRS;1;PL")).to_have_value("plontamos")
    assert "pluentas (?)" in [c.text for c in docx.Document(downloaded(page, "Download")).tables[0].column_cells(1)]

    click(page, "Downloads")
    page.get_by_label("File type").select_option("tsv")
    file = downloaded(page, "Download all their tables").read_bytes()
    assert b"plontar\tpluento\tV;IND;PRS;1;SG\t1.0\n" in file

    project, title = new_project(shared_app, "")
    page = visit(shared_app)
    pages.tab(page, "Paradigms")
    pages.choose(page, "paradigm-language", title)
    click(page, "Add known forms")
    page.get_by_label("Or choose files").set_input_files({"name": "a.tsv", "mimeType": "text/plain", "buffer": file})
    expect(page.locator("#paradigms")).to_contain_text("Left out as a model's guesses")
    page.get_by_label("I have checked the guesses").check()
    expect(page.get_by_role("heading", name=f"{len(file.splitlines())} forms of 1 lemma")).to_be_visible()
    page.get_by_label("I have checked the guesses").uncheck()
    expect(page.get_by_role("heading", name="1 form of 1 lemma")).to_be_visible()
    click(page, "Add these forms")
    expect(cell(page, "V;IND;PRS;1;SG")).to_have_value("pluento")
    assert stored(project) == [("plontar", "pluento", "V;IND;PRS;1;SG")]


def test_the_table_follows_the_language_by_keyboard(shared_app, visit):
    first, first_title = new_project(shared_app)
    second, second_title = new_project(shared_app, "noun; ergative; singular")
    page = visit(shared_app)
    inflect(page, "bala", first_title)
    language = page.locator("#paradigm-language input")
    language.fill("portug")
    language.press("Enter")
    expect(page.locator("#table")).to_contain_text("pretrained Portuguese")
    language.fill(second_title)
    language.press("ArrowDown")
    language.press("Enter")
    type_into(page, "N;ERG;SG", "balak")
    saved(page)
    assert (stored(first), stored(second)) == ([], [("bala", "balak", "N;ERG;SG")])
    page.reload()
    pages.tab(page, "Paradigms")
    expect(cell(page, "N;ERG;SG")).to_have_value("balak")


def test_tables_are_defined_by_mouse_and_the_definition_is_extended(shared_app, visit):
    project, title = new_project(shared_app, "")
    page = visit(shared_app)
    pages.tab(page, "Paradigms")
    pages.choose(page, "paradigm-language", title)
    page.get_by_label("Lemma", exact=True).fill("bala")
    click(page, "Inflect")
    page.locator("#table").get_by_role("button", name="Define the tables").click()
    for name in ("nominative", "essive"):
        click(page, name)
    page.get_by_label("It varies in").select_option("number")
    for name in ("singular", "plural", "Add this line"):
        click(page, name)
    expect(page.locator(".previews tbody th")).to_have_text(["nominative", "essive"])
    assert not pages.serious_violations(page)
    click(page, "Use these tables")
    expect(page.locator("#table .cell")).to_have_count(4)

    click(page, "Define the tables")
    definition = page.get_by_label("The project's cells")
    expect(definition).to_have_value("noun; nominative, essive; singular, plural")
    definition.press("Control+End")
    page.keyboard.type("\nnoun; vocative; singular\nverb; 1st person")
    expect(page.locator(".previews h2")).to_have_text(["noun: 5 cells", "verb: 1 cell"])
    click(page, "Use these tables")
    expect(page.locator("#table .cell")).to_have_count(5)
    with project.reading() as db:
        assert len(forms.defined_cells(db)) == 6


def test_collecting_forms_in_a_language_with_no_relative(shared_app, visit):
    project, title = new_project(shared_app)
    page = visit(shared_app)
    inflect(page, "besuro", title)
    type_into(page, "N;NOM;SG", "besuro", "besuros, besurot")
    page.locator("#table .detail").get_by_role("button", name="No such form").click()
    expect(page.locator("#table")).to_contain_text("Ask a speaker next: dative, plural")
    saved(page)

    page.get_by_label("Lemma", exact=True).fill("Besuro")
    click(page, "Inflect")
    expect(cell(page, "N;DAT;SG")).to_have_value("besuros, besurot")
    expect(cell(page, "N;NOM;PL")).to_have_value("—")
    click(page, "Downloads")
    (questions,) = docx.Document(downloaded(page, "Download the questions")).tables
    assert [c.text for c in questions.row_cells(1)] == ["besuro", "dative, plural", ""]
    click(page, "Table")
    type_into(page, "N;DAT;PL", "besurom")
    saved(page)
    assert {entry.lemma for entry in stored(project)} == {"besuro"}
    click(page, "Undo")
    expect(page.locator("#table .message")).to_have_text("Undone: Form “besurom” of besuro.")
    expect(cell(page, "N;DAT;PL")).to_have_value("")


def test_anothers_forms_are_not_ticked_as_mine(shared_app, visit):
    project, title = new_project(shared_app)
    with project.writing() as db:
        forms.add(db, "bea", [Entry("bala", "balas", "N;DAT;SG")])
    page = visit(shared_app)
    inflect(page, "bala", title)
    expect(box(page, "N;DAT;SG")).to_have_text("bea")
    cell(page, "N;DAT;SG").click()
    page.locator("#table .detail").get_by_role("button", name="Accept").click()
    saved(page)
    expect(box(page, "N;DAT;SG")).to_have_text("✓")


def test_an_overlong_entry_is_refused_and_never_shuts_the_table(shared_app, visit):
    page = visit(shared_app)
    inflect(page, "gato", "Spanish")
    type_into(page, "N;PL", "x" * 101)
    expect(page.locator("#table .message")).to_contain_text("101 letters")
    expect(cell(page, "N;PL")).to_have_value("gatos")
    page.evaluate("localStorage['morphdemo-forms Spanish gato'] = JSON.stringify({'N;PL': ['x'.repeat(101)]})")
    page.reload()
    pages.tab(page, "Paradigms")
    expect(cell(page, "N;PL")).to_have_value("gatos")


def test_a_pasted_grid_and_a_missing_cell(shared_app, visit):
    page = visit(shared_app)
    inflect(page, "стол", "Russian")
    click(page, "Add known forms")
    page.get_by_label("Paste from a spreadsheet").fill("\tsg.\tpl.\nprepositional\tстолу\t<b>${6*7}\n")
    click(page, "Add these forms")
    expect(cell(page, "N;ESS;SG")).to_have_value("столу")
    expect(cell(page, "N;ESS;PL")).to_have_value("<b>${6*7}")
    expect(page.locator("#table").get_by_role("rowheader", name="prepositional")).to_be_visible()

    assert not pages.serious_violations(page)
    page.get_by_role("combobox", name="A missing cell").fill("vocative singular")
    page.keyboard.press("Enter")
    expect(cell(page, "N;VOC;SG")).to_be_focused()
    expect(page.locator("#table .detail")).to_contain_text("never met the tag VOC")
    type_into(page, "N;VOC;SG", "столе")
    page.reload()
    pages.tab(page, "Paradigms")
    expect(box(page, "N;VOC;SG")).to_have_text("✓")


def test_a_word_from_a_text_is_marked_and_guides_its_table(shared_app, visit):
    page = visit(shared_app)
    pages.tab(page, "Paradigms")
    ask = "async request => (await import('/morphdemo/static/session.js')).openTab('paradigms', request)"
    word = {"form": "Tietokoneen", "upos": "NOUN", "feats": "Case=Gen|Number=Sing"}
    page.evaluate(ask, {"language": "Finnish", "lemma": "tieto#kone", "word": word})
    expect(page.locator("#table h2")).to_have_text("tietokone")
    expect(page.locator("#table .marked input")).to_have_value("tietokoneen")
    expect(page.get_by_label("Lemma", exact=True)).to_have_value("tietokone")

    word = {"form": "gatazo", "upos": "NOUN", "feats": "Number=Dual"}
    page.evaluate(ask, {"language": "Spanish", "lemma": "gato", "word": word})
    expect(page.locator("#table .remark")).to_contain_text("The table has no cell for “gatazo” (dual).")
    click(page, "Add its cell")
    expect(page.locator("#table .marked input")).to_have_value("gatazo")
