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
