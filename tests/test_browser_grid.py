"""The grid's keys, and that no edit is lost."""

import re
import shutil

import pages
from pages import enter, settle, word
from playwright.sync_api import expect
from projects import exported
from samples import GALICIAN

from annotate.project import Workspace
from morphdemo.formats import conllu


def first_sentence(app, visit, text=GALICIAN, language="Galician"):
    page = visit(app)
    pages.start_project(page, language, text, "Portuguese")
    pages.open_sentence(page, 1)
    return page


def test_keys(start_app, visit):
    page = first_sentence(start_app(), visit, "O can mira o can vello. Ela durme.")
    press = page.keyboard.press
    press("Enter")
    expect(word(page, 0)).to_have_class(re.compile("accepted"))
    enter(page, "f", "noun - masc pl")
    expect(word(page, 1)).to_contain_text("NOUNGender=MascNumber=Plur")
    expect(word(page, 4)).to_contain_text("Number=Plur")  # the same form, offered at once
    expect(word(page, 4)).to_have_class(re.compile("suggested"))
    enter(page, "l", "cadelo")
    press("p")
    page.keyboard.type("prop")
    press("Enter")
    expect(word(page, 1)).to_contain_text("cadeloPROPN")
    offered = page.locator("#grid .runners button").first.inner_text().split()[2]
    press("1")
    expect(word(page, 1).locator(".upos")).to_have_text(offered)
    press("u")
    expect(word(page, 1)).to_contain_text("PROPN")
    settle(page)
    enter(page, "g", "dog")
    enter(page, "t", "The dog looks at the old dog.")

    # Inside an input method's sequence, `a` is a letter.
    word(page, 1).dispatch_event("keydown", {"key": "a", "isComposing": True})
    expect(word(page, 2)).to_have_class(re.compile("suggested"))

    word(page, 5).click()
    enter(page, "e", "vello = ve llo")
    expect(page.locator("#grid .word")).to_have_count(8)
    settle(page)
    press("j")
    expect(page.locator("#grid .text")).to_have_text("O can mira o can vello. Ela durme.")
    settle(page)
    page.get_by_role("button", name="Copy example").click()
    expect(page.locator("#grid pre")).to_contain_text("dog.")

    (sentence,) = conllu.parse(pages.exported(page))
    assert sentence.comment("text_en") == "The dog looks at the old dog."
    assert [row.upos != "_" for row in sentence.words[:3]] == [True, True, False]
    assert sentence.words[1].misc == "Gloss=dog"


def test_right_to_left_text(start_app, visit):
    page = first_sentence(start_app(), visit, "הילד קורא ספר", "Hebrew")
    assert word(page, 0).bounding_box()["x"] > word(page, 1).bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    expect(word(page, 1)).to_be_focused()


def test_fast_typing_a_dropped_connection_a_reload_and_a_killed_server(start_app, visit):
    app = start_app()
    page = first_sentence(app, visit, " ".join(f"w{i}" for i in range(24)))

    def label(places):
        for place in places:
            enter(page, "l", f"lemma{place}")
            page.keyboard.press("ArrowRight")

    label(range(8))
    page.route("**/morphdemo/save", lambda route: route.abort())
    label(range(8, 16))
    expect(page.locator("#grid .save-state")).to_contain_text("Not saved yet")
    page.reload()
    page.unroute("**/morphdemo/save")
    pages.tab(page, "Annotate")
    expect(word(page, 15)).to_contain_text("lemma15")
    word(page, 16).click()
    label(range(16, 20))
    app.kill()
    label(range(20, 24))
    expect(page.locator("#grid .save-state")).to_contain_text("Not saved yet")
    app.start()
    settle(page)
    (project,) = Workspace(app.folder).projects()
    assert [word.lemma for word in exported(project)[0].words] == [f"lemma{i}" for i in range(24)]


def test_two_tabs_do_not_overwrite_each_other(start_app, visit):
    app = start_app()
    first = first_sentence(app, visit)
    second = visit(app, first.context)
    pages.tab(second, "Annotate")
    expect(word(second, 0)).to_be_visible()
    pages.open_sentence(second, 1)
    enter(first, "l", "one")
    settle(first)
    enter(second, "l", "two")
    expect(second.locator("#grid .refused")).to_contain_text("changed in another tab, to “one")
    expect(word(second, 0)).to_contain_text("one")
    second.get_by_role("button", name="Save mine over it").click()
    expect(word(second, 0)).to_contain_text("two")


def test_a_change_to_all_hits_is_previewed_and_undone(start_app, visit):
    page = first_sentence(start_app(), visit, "O can mira o can vello.")
    page.keyboard.press("a")
    settle(page)
    page.get_by_text("Concordance, and changes to all hits").click()
    page.get_by_label("Search for").fill("can")
    page.get_by_label("Change to").fill("Tone=Low")
    page.get_by_role("button", name="Preview the change").click()
    expect(word(page, 1)).not_to_contain_text("Tone")
    page.get_by_role("button", name="Change all 2").click()
    expect(word(page, 4)).to_contain_text("Tone=Low")
    settle(page)
    page.get_by_role("button", name="u Undo").click()
    expect(page.locator("#grid .words")).not_to_contain_text("Tone")


def test_a_space_keeps_visitors_apart_and_the_browser_restores_a_wiped_disk(start_app, visit):
    app = start_app(SPACE_ID="owner/demo", GRADIO_SERVER_NAME="127.0.0.1")
    page = first_sentence(app, visit)
    enter(page, "l", "segredo")
    settle(page)

    stranger = visit(app)
    pages.tag(stranger, "Tú sueñas con el mar.")
    expect(stranger.locator("#tagged .word")).to_have_count(6)
    pages.tab(stranger, "Annotate")
    expect(stranger.locator("#new-language")).to_be_visible()
    expect(stranger.locator("#project")).to_be_hidden()

    context = page.context
    page.close()
    app.kill()
    shutil.rmtree(app.folder)
    app.start()
    page = visit(app, context)
    pages.tab(page, "Annotate")
    expect(word(page, 0)).to_be_visible()
    assert "segredo" in pages.exported(page)


def test_collaborators_work_under_their_own_names(start_app, visit):
    app = start_app("--share")

    def log_in(name):
        page = visit(app)
        page.get_by_label("username").fill(name)
        page.get_by_label("password").fill(app.password)
        page.get_by_role("button", name="Login").click()
        return page

    first = log_in("first")
    pages.start_project(first, "Galician", "O can durme.", "Portuguese")
    enter(first, "l", "one")
    settle(first)
    second = log_in("second")
    pages.tab(second, "Annotate")
    expect(word(second, 0)).to_have_class(re.compile("suggested"))
    word(second, 0).click()
    enter(second, "l", "two")
    second.get_by_text("Agreement between people").click()
    second.get_by_role("button", name="first: one").click()
    expect(second.get_by_text("unsettled")).to_be_hidden()
    assert conllu.parse(pages.exported(second))[0].words[0].lemma == "one"
