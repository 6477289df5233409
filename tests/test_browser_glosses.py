"""Glossing in Chromium, from an imported text to tags and paradigm forms."""

import pages
from glossed import backslash_text, utterances
from playwright.sync_api import expect


def test_a_gap_is_filled_and_the_labels_become_features_and_forms(shared_app, visit):
    page = visit(shared_app)
    text = "\\t Zuvizage zuvizana.\n\\l Lizards.\n\n" + backslash_text(utterances(2))
    pages.start_project(page, "Toyish", text, tiers="Morphemes and glosses")
    pages.open_sentence(page, 1)
    expect(pages.word(page, 0).locator(".tier-morpheme")).to_have_text(["zuviza", "-ge"])
    page.get_by_label("Gloss 1").fill("lizard")
    page.keyboard.press("Enter")
    expect(pages.word(page, 1).locator(".tier-morpheme-gloss")).to_contain_text(["lizard", "-LOC"])

    pages.section(page, "Glosses")
    features = page.get_by_label("Features for ACC")
    expect(features).to_have_value("Case=Acc")
    features.fill("ergative")
    page.keyboard.press("Enter")
    expect(features).to_have_value("Case=Erg")
    expect(features).to_be_focused()
    expect(page.locator("#gloss-table tr", has_text="zuvizage")).to_contain_text("ergative")
    features.fill("zzz")
    page.keyboard.press("Tab")
    expect(page.locator("#gloss-table .problem", has_text="Not saved")).to_be_visible()
    assert pages.serious_violations(page) == []
    page.get_by_role("button", name="forms to the tables").click()
    expect(pages.message(page)).to_contain_text("to the project’s paradigm tables")
    expect(page.locator("#gloss-table")).to_contain_text("no form that the paradigm tables lack")


def test_the_labels_get_their_meanings_by_keyboard_alone(shared_app, visit):
    page = visit(shared_app)
    pages.start_project(page, "Toyish", backslash_text(utterances(2)), tiers="Morphemes and glosses")
    pages.settle(page)
    pages.tab_to(page, page.locator("#annotate").get_by_role("button", name="Glosses", exact=True).first, "Shift+Tab")
    page.keyboard.press("Enter")
    view = page.locator("#gloss-table")
    features = view.get_by_label("Features for ACC")
    pages.tab_to(page, features)
    page.keyboard.type("ergative\n")
    expect(features).to_have_value("Case=Erg")
    pages.activate(page, view.get_by_role("button", name="Use the usual meaning"))
    expect(features).to_have_value("Case=Acc")
    expect(features).to_be_focused()
    pages.tab_to(page, view.get_by_label("Another label"))
    page.keyboard.type("IN.ESS")
    page.keyboard.press("Tab")
    page.keyboard.type("inessive\n")
    expect(view.get_by_label("Features for IN.ESS")).to_have_value("Case=Ine")
    pages.activate(page, view.get_by_role("button", name="forms to the tables"))
    expect(view).to_contain_text("no form that the paradigm tables lack")
