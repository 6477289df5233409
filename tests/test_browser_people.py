"""Two people in the page, at work on the same imported sentence."""

import pages
from pages import enter, settle, word
from playwright.sync_api import expect
from projects import exported

from annotate.project import Workspace
from morphdemo.core.sentences import Row, Sentence


def test_two_people_correct_different_words_and_settle_both(start_app, visit):
    app = start_app("--share")
    rows = [Row(str(number), form, form, "X") for number, form in enumerate(["vou", "ao", "mar", "hoxe"], 1)]
    project = Workspace(app.folder).create("Toyish", sentences=[Sentence(rows)])
    for name, place in (("ana", 0), ("bea", 2)):
        page = visit(app)
        page.get_by_label("username").fill(name)
        page.get_by_label("password").fill(app.password)
        page.get_by_role("button", name="Login").click()
        pages.tab(page, "Annotate")
        pages.open_sentence(page, 1)
        word(page, place).click()
        enter(page, "l", name)
        word(page, 0).click()
        page.keyboard.press("a")
        settle(page)
    word(page, 1).click()
    enter(page, "e", "ao = a o")
    expect(pages.message(page)).to_contain_text("“ao” was ao X")
    settle(page)

    pages.section(page, "Checks")
    expect(page.get_by_text("Divided into words differently")).to_be_visible()
    for name, left in (("ana", 1), ("bea", 0)):
        page.get_by_role("button", name=f"{name}: {name}").click()
        expect(page.get_by_role("button", name="ana: ")).to_have_count(left)
    pages.section(page, "Sentences")
    expect(page.get_by_text("vou is settled, and exported, as ana")).to_be_visible()
    assert [row.lemma for row in exported(project, "ana")[0].words] == ["ana", "ao", "bea", "hoxe"]
    assert [row.lemma for row in exported(project, "bea")[0].words] == ["ana", "_", "_", "bea", "hoxe"]
