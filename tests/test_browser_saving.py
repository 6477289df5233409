"""No edit is lost: to a dropped connection, a killed server, a second tab, a wiped disk or a collaborator."""

import shutil

import pages
from pages import enter, press, settle, word
from playwright.sync_api import expect
from samples import GALICIAN

from morphdemo.formats import conllu


def first_sentence(app, visit, text=GALICIAN):
    page = visit(app)
    pages.start_project(page, "Toyish", text)
    pages.open_sentence(page, 1)
    return page


def lemmas(page):
    return [row.lemma for row in conllu.parse(pages.exported(page))[0].words]


def test_fast_typing_a_dropped_connection_a_reload_and_a_killed_server(start_app, visit):
    app = start_app()
    page = first_sentence(app, visit, " ".join(f"w{i}" for i in range(24)))
    state = page.locator("#annotate .save-state")

    def label(places):
        for place in places:
            enter(page, "l", f"lemma{place}")
            page.keyboard.press("ArrowRight")

    label(range(8))
    page.route("**/morphdemo/save", lambda route: route.abort())
    label(range(8, 15))
    page.keyboard.type("llemma15")  # still in its field when the page goes
    expect(state).to_contain_text("Not saved yet")
    page.reload()
    page.unroute("**/morphdemo/save")
    expect(word(page, 15)).to_contain_text("lemma15")
    word(page, 16).click()
    label(range(16, 20))
    app.kill()
    label(range(20, 24))
    expect(state).to_contain_text("Not saved yet")
    app.start()
    settle(page)
    assert lemmas(page) == [f"lemma{i}" for i in range(24)]


def test_two_tabs_do_not_overwrite_each_other(shared_app, visit):
    first = first_sentence(shared_app, visit)
    second = visit(shared_app, first.context)
    pages.tab(second, "Annotate")
    word(second, 0).click()
    enter(first, "l", "one")
    settle(first)
    enter(second, "l", "two")
    expect(second.locator("#annotate .refused")).to_contain_text("changed in another tab, to “one")
    expect(word(second, 0)).to_contain_text("one")
    press(second, "Save mine over it")
    expect(word(second, 0)).to_contain_text("two")


def test_the_grid_works_where_the_browser_denies_its_storage(shared_app, visit):
    page = visit(shared_app)
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});"""
    )
    page.reload()
    pages.start_project(page, "Toyish", "Bala.")
    enter(page, "l", "kept")
    assert lemmas(page)[0] == "kept"


def test_a_space_keeps_visitors_apart_and_the_browser_restores_a_wiped_disk(start_app, visit):
    app = start_app(SPACE_ID="owner/demo", GRADIO_SERVER_NAME="127.0.0.1")
    page = first_sentence(app, visit)
    enter(page, "l", "segredo")
    settle(page)

    stranger = visit(app)
    expect(stranger.locator("#welcome")).to_contain_text("disk is temporary")
    pages.tab(stranger, "Annotate")
    expect(stranger.locator("#start")).to_be_visible()
    expect(stranger.locator("#project")).to_be_hidden()

    context = page.context
    page.close()
    app.kill()
    shutil.rmtree(app.folder)
    app.start()
    page = visit(app, context)
    pages.tab(page, "Annotate")
    expect(word(page, 0)).to_be_visible()
    assert lemmas(page)[0] == "segredo"


def test_collaborators_work_under_their_own_names(start_app, visit):
    app = start_app("--share")

    def log_in(name):
        page = visit(app)
        page.get_by_label("username").fill(name)
        page.get_by_label("password").fill(app.password)
        page.get_by_role("button", name="Login").click()
        expect(page.locator("#masthead .visitor")).to_contain_text(name)
        return page

    first = log_in("first")
    pages.start_project(first, "Toyish", "O can durme.")
    enter(first, "l", "one")
    settle(first)
    second = log_in("second")
    pages.tab(second, "Annotate")
    expect(word(second, 0)).to_have_attribute("data-state", "suggested")
    word(second, 0).click()
    enter(second, "l", "two")

    pages.section(first, "Settings")
    first.get_by_label("Project name").fill("Renamed")
    press(first, "Save the settings")
    expect(first.locator("#project")).to_have_text("Renamed")

    pages.section(second, "Checks")
    second.get_by_role("button", name="first: one").click()
    expect(second.get_by_text("Unsettled")).to_be_hidden()
    assert lemmas(second)[0] == "one"
    second.get_by_role("link", name="Log out").click()
    expect(second.get_by_label("password")).to_be_visible()
