"""Starting and choosing projects, and the views around the grid."""

import io
import re
import wave

import pages
import pytest
from pages import enter, message, press, section, settle, word
from playwright.sync_api import expect

from morphdemo.formats import conllu

TOOLBOX = """\\_sh v3.0  400  Text

\\id The well
\\ref well.1
\\ELANBegin 0.200
\\ELANEnd 0.600
\\ELANParticipant Speaker A
\\tx balat   mina
\\mb bala -t  mina
\\ge house -PL see
\\ft The houses are seen.
"""


def attached(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


@pytest.fixture
def page(shared_app, visit):
    return visit(shared_app)


def test_the_first_screen_leads_to_the_sample_and_its_next_step(start_app, visit):
    page = visit(start_app())
    expect(page.locator("#welcome")).to_contain_text("stay on this computer")
    page.get_by_role("button", name="Open the sample project").click()
    expect(page.locator("#grid .word.current")).to_be_focused()
    expect(page.locator("#grid .heading")).to_contain_text("model-labelled")
    expect(page.locator("#annotate .counter")).to_have_text("30 of 40 sentences reviewed")
    section(page, "Overview")
    expect(page.locator(".next-step button")).to_have_text("Train a model")
    expect(page.locator("#overview")).to_contain_text(re.compile("nearest relative: Portuguese.*cantar"))
    press(page, "Train a model")
    page.locator("#training-status").get_by_role("button", name="Cancel").click()
    expect(page.locator("#train")).to_be_enabled()


def test_projects_are_chosen_by_keyboard_and_a_reload_keeps_the_place(page):
    pages.start_project(page, "Zulu aa", "Uno. Dous. Tres.", "Portuguese")
    expect(pages.start_form(page).get_by_role("combobox", name="Nearest relative")).to_have_value("")
    pages.start_project(page, "Zulu ab", "Other text.")
    expect(page.locator("#grid .source")).not_to_contain_text("Portuguese")
    enter(page, "l", "latest")
    settle(page)

    page.locator("#project").focus()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#grid .source")).to_contain_text("Portuguese")
    pages.open_sentence(page, 2)
    page.reload()
    expect(page.locator("#grid .text")).to_have_text("Dous.")
    expect(page.locator("#project option:checked")).to_have_text("Zulu aa")


def test_pasted_text_and_several_files_all_come_in(page):
    files = [attached("well.txt", TOOLBOX), attached("plain.txt", "From a file.")]
    pages.start_project(page, "Toyish", "From the box.", files=files)
    section(page, "Texts")
    expect(page.locator("#texts tbody td:first-child")).to_have_text(["From the box.", "The well", "plain"])
    expect(page.locator("#texts")).to_contain_text("Speaker A")

    page.get_by_role("row", name="plain").get_by_role("button", name="Remove").click()
    expect(page.locator("#annotate .top .counter")).to_contain_text("of 2 sentences")
    press(page, "Put back")
    expect(page.locator("#annotate .top .counter")).to_contain_text("of 3 sentences")

    section(page, "Export")
    assert pages.downloaded(page, "Download well.txt").read_text(encoding="utf-8") == TOOLBOX


def test_a_faulty_file_is_named_and_the_form_keeps_what_was_typed(page):
    form = pages.start_form(page)
    form.locator("[name=language]").fill("Toyish")
    form.get_by_label("Paste a text").fill("Kept.")
    form.locator("input[type=file]").set_input_files(attached("cut.flextext", "<?xml version='1.0'?><document><a>"))
    press(page, "Start the project")
    expect(form.locator("> .problem")).to_contain_text("cut.flextext")
    press(page, "Remove")
    press(page, "Start the project")
    expect(page.locator("#grid .text")).to_have_text("Kept.")


def test_a_text_is_read_and_its_recording_played(page):
    recording = io.BytesIO()
    with wave.open(recording, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    pages.start_project(page, "Toyish", "", files=[attached("well.txt", TOOLBOX)])
    page.evaluate(
        """() => { const play = Audio.prototype.play;
            Audio.prototype.play = function () {
                const from = this.currentTime;
                return play.call(this).then(() => { document.body.dataset.playedFrom = from; });
            }; }"""
    )
    page.keyboard.press("v")
    message(page).locator("input").set_input_files(attached("well.wav", recording.getvalue()))
    expect(page.locator("body")).to_have_attribute("data-played-from", "0.2")

    section(page, "Texts")
    press(page, "The well")
    expect(page.locator("#reading")).to_contain_text("balat mina‘The houses are seen.’")
    page.get_by_label("Show the analyses").check()
    expect(page.locator("#reading .tier-morpheme-gloss")).to_have_text(["house", "-PL", "see"])
    press(page, "1")
    expect(word(page, 0)).to_be_focused()


def test_a_search_begun_while_another_runs_is_answered(page):
    pages.start_project(page, "Toyish", "Can mira can.")
    section(page, "Search")
    page.get_by_label("Search for").evaluate(
        """input => { for (const text of ["can", "mira"]) { input.value = text; input.form.requestSubmit(); } }"""
    )
    expect(page.locator("#search .summary")).to_contain_text("1 hit")


def test_search_and_a_change_to_all_hits(page):
    pages.start_project(page, "Toyish", "Can mira can.")
    enter(page, "f", "noun masc sg")
    word(page, 1).click()
    enter(page, "f", "verb")
    page.keyboard.press("a")
    section(page, "Search")
    summary = page.locator("#search .summary")
    for wanted, expected in (("noun", "2 hits"), ("Sing", "2 hits"), ("mira", "1 hit"), ("zzz", "Nothing matches")):
        page.get_by_label("Search for").fill(wanted)
        page.keyboard.press("Enter")
        expect(summary).to_contain_text(expected)

    page.get_by_label("Search for").fill("can")
    page.keyboard.press("Enter")
    page.get_by_label("Change to").fill("pl -gender")
    press(page, "Preview")
    expect(page.locator("#search tbody td:last-child")).to_have_text(["can noun pl"] * 2)
    page.get_by_role("button", name="Change all 2").dblclick()
    expect(summary).to_contain_text("Changed 2 words")
    expect(page.locator("#search .problem")).to_be_hidden()
    press(page, "Undo")
    expect(summary).not_to_contain_text("Changed")
    expect(page.locator("#search tbody td:nth-child(2)")).to_have_text(["can noun m sg"] * 2)
    page.locator("#search .context").last.click()
    expect(word(page, 2)).to_be_focused()


def test_search_finds_contractions_and_decomposed_lemmas_and_marks_left_out_sentences(page):
    rows = ["1-2 do _ _", "1 de de ADP", "2 o o DET", "3 león león NOUN"]
    treebank = "".join("\t".join([*row.split(), *"______"]) + "\n" for row in rows)
    pages.start_project(page, "Toyish", treebank)
    press(page, "Leave out")
    section(page, "Search")
    for wanted, expected in (("do", "2 hits, 2 of them in left-out"), ("leo\u0301n", "1 hit, 1 of them in left-out")):
        page.get_by_label("Search for").fill(wanted)
        page.keyboard.press("Enter")
        expect(page.locator("#search .summary")).to_contain_text(expected)
    expect(page.locator("#search .hits")).to_contain_text("(left out)")


def test_many_imported_sentences_are_counted_truly(page):
    pages.start_project(
        page, "Toyish", "1\tbala\tbala\tNOUN\t_\t_\t_\t_\t_\t_\n\n" * 120, tiers="Morphemes and glosses"
    )
    expect(page.locator("#annotate .counter")).to_have_text("0 of 120 sentences reviewed")
    section(page, "Settings")
    page.get_by_label("Morphemes and their glosses").uncheck()
    page.get_by_label("Lemmas").check()
    page.locator("#annotate").get_by_label("Language").fill("Faroese")
    pages.choose_relative(page, "Icelandic")
    press(page, "Save the settings")
    expect(page.locator("#annotate .counter")).to_have_text("120 of 120 sentences reviewed")
    section(page, "Overview")
    expect(page.locator("#overview")).to_contain_text("Faroese · nearest relative: Icelandic")


def test_a_project_is_exported_archived_and_imported(page):
    pages.start_project(page, "Roundtrip", "Bala.")
    enter(page, "l", "kept")
    section(page, "Export")
    archive = pages.downloaded(page, "Download the project")
    section(page, "Settings")
    press(page, "Archive this project")
    expect(page.locator("#project")).not_to_contain_text("Roundtrip")
    pages.start_form(page)
    page.locator("input[accept='.zip']").set_input_files(attached("project.zip", archive.read_bytes()))
    expect(page.locator("#overview h2")).to_contain_text("Roundtrip")
    assert conllu.parse(pages.exported(page))[0].words[0].lemma == "kept"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_annotate_passes_the_serious_accessibility_rules(shared_app, page, theme):
    page.goto(f"{shared_app.url}?__theme={theme}")
    page.get_by_role("button", name="Open the sample project").click()
    expect(page.locator("#grid .word.current")).to_be_focused()
    violations = pages.serious_violations(page)
    for name in page.locator("#annotate .sections button").all_inner_texts():
        section(page, name)
        expect(page.locator("#annotate .view > *")).to_be_visible()
        violations += pages.serious_violations(page)
    pages.start_form(page)
    violations += pages.serious_violations(page)
    assert not violations, "\n".join(violations)
