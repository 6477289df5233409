"""A field linguist's files, dictionary and examples in the page."""

import openpyxl
import pages
from fieldwork_samples import ANALYSES, GLOSSED, TOOLBOX, analyses, source
from pages import activate, tab_to
from playwright.sync_api import expect
from test_dictionary_files import MDF

from morphdemo.formats import corpora


def attached(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_a_preview_is_corrected_and_the_files_come_back(shared_app, visit):
    page = visit(shared_app)
    form = pages.start_form(page)
    form.locator("[name=language]").fill("Qaan")
    old = TOOLBOX.replace("Ō", "Ö").replace("ō", "ö").encode("cp1252")
    form.locator("input[type=file]").set_input_files([attached("old.db", old), attached("b.eaf", GLOSSED["elan"].data)])
    toolbox, elan = form.locator(".attached").all()
    expect(elan.locator(".previewed")).to_have_count(3)
    expect(elan).to_contain_text("Ben: ‘Did the bird really sing?’")
    expect(toolbox.get_by_role("alert")).to_contain_text("old.db, line 34: this is not text in the UTF-8 encoding")
    toolbox.get_by_label("Encoding of old.db").select_option("windows-1252")
    expect(toolbox.locator(".previewed").nth(2)).to_contain_text("Öruk")
    toolbox.get_by_text("Correct their roles").click()
    toolbox.get_by_label("Role of gn").select_option("glosses")
    expect(toolbox.locator(".previewed").first).to_contain_text("ave")
    expect(toolbox.get_by_label("Role of gn")).to_be_focused()
    expect(toolbox.get_by_label("Role of ge")).to_have_value("ignore")
    assert pages.serious_violations(page) == []
    form.get_by_role("button", name="Start the project").click()
    expect(pages.message(page)).to_contain_text("Added 6 sentences in 2 texts")

    pages.section(page, "Export")
    assert pages.downloaded(page, "Download old.db").read_bytes() == old
    page.get_by_label("A new file").select_option("flextext")
    page.get_by_label("Which texts").select_option(label="b")
    assert analyses(corpora.read(source(pages.downloaded(page, "Download").read_bytes())).sentences) == ANALYSES


def test_a_dictionary_is_imported_edited_and_completed_from_the_texts(shared_app, visit):
    page = visit(shared_app)
    pages.start_project(page, "Qaan", "", files=[attached("birds.txt", TOOLBOX.encode())])
    pages.section(page, "Dictionary")
    view = page.locator("#dictionary")
    rows = view.locator(".hits tbody tr")
    expect(rows.filter(has_text="from your texts")).to_have_count(9)
    view.locator("input[type=file]").set_input_files([attached("lexicon.db", MDF.encode())])
    expect(view.get_by_label("Part of speech for n.masc")).to_have_value("NOUN")
    view.get_by_label("Part of speech for vi").select_option("AUX")
    pages.press(page, "Import these entries")
    expect(pages.message(page)).to_contain_text("The dictionary has 6 new entries, and 4 known forms.")
    expect(rows.filter(has_text="fly")).to_contain_text("vi (auxiliary")

    view.get_by_label("Search for").fill("KITE")
    expect(rows).to_have_count(1)
    rows.get_by_title("Change").click()
    page.get_by_role("dialog").get_by_label("Gloss").fill("<b>kite</b>")
    assert pages.serious_violations(page) == []
    page.keyboard.press("Enter")
    expect(rows).to_contain_text("<b>kite</b>")
    pages.message(page).get_by_role("button", name="Undo").click()
    expect(rows).to_contain_text("toy kite")

    view.get_by_label("Search for").fill("")
    view.get_by_label("Among").select_option("stems")
    expect(rows).to_have_count(2)
    sheet = openpyxl.load_workbook(pages.downloaded(page, "Download this list").open("rb")).active
    assert [row[:3] for row in sheet.values] == [("lemma", "pos", "gloss"), ("katu", None, "see"), ("ōr", None, "tree")]
    pages.press(page, "Add them all")
    expect(view).to_contain_text("The dictionary has all of those")


def test_hits_are_copied_as_tables_and_as_latex(shared_app, visit):
    page = visit(shared_app)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    pages.start_project(page, "Qaan", "", files=[attached("birds.txt", TOOLBOX.encode())])
    pages.section(page, "Search")
    page.get_by_label("Search for").fill("PST")
    page.keyboard.press("Enter")
    pages.press(page, "Quote as examples…")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("‘I sang in the tree.’ (birds.003)")
    expect(dialog).to_contain_text("pst past")
    pages.press(page, "Copy")
    copied = page.evaluate("async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()")
    assert "<table" in copied and "small-caps" in copied
    pages.press(page, "LaTeX: ExPex")
    pages.press(page, "Copy")
    expect(dialog.get_by_role("status")).to_contain_text("Copied")
    assert r"\glb bird sing-\textsc{pst}=\textsc{q} //" in page.evaluate("navigator.clipboard.readText()")


def attach_by_keyboard(page, button, file):
    with page.expect_file_chooser() as chooser:
        activate(page, button)
    chooser.value.set_files(file)


def test_a_text_and_a_dictionary_come_in_by_keyboard_alone(shared_app, visit):
    page = visit(shared_app)
    form = pages.start_form(page)
    tab_to(page, form.locator("[name=language]"))
    page.keyboard.type("Qaan")
    attach_by_keyboard(page, form.get_by_role("button", name="Choose files…"), attached("a.txt", TOOLBOX.encode()))
    activate(page, form.get_by_text("Correct their roles"))
    tab_to(page, form.get_by_label("Role of gn"))
    page.keyboard.type("Note")
    expect(form.get_by_label("Role of gn")).to_have_value("note")
    activate(page, form.get_by_role("button", name="Start the project"))
    expect(pages.message(page)).to_contain_text("Added 3 sentences")

    pages.settle(page)
    tab_to(page, page.locator("#annotate").get_by_role("button", name="Dictionary", exact=True), "Shift+Tab")
    page.keyboard.press("Enter")
    view = page.locator("#dictionary")
    attach_by_keyboard(page, view.get_by_role("button", name="Import"), attached("lexicon.db", MDF.encode()))
    activate(page, view.get_by_role("button", name="Import these entries"))
    tab_to(page, view.get_by_label("Search for"))
    page.keyboard.type("kite")
    expect(view.locator(".hits tbody tr")).to_have_count(1)
    activate(page, view.get_by_title("Change"))
    tab_to(page, page.get_by_role("dialog").get_by_label("Gloss"))
    page.keyboard.type("paper kite\n")
    expect(view.locator(".hits tbody tr")).to_contain_text("paper kite")
