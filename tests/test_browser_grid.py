"""The grid by keyboard and by mouse: what it shows is what is stored."""

import re

import pages
import pytest
from pages import enter, message, press, settle, word
from playwright.sync_api import expect

from morphdemo.formats import conllu


@pytest.fixture
def grid(shared_app, visit):
    """The first sentence of a new project. With no relative, no model has a say in what is suggested."""

    def open_grid(text, language="Toyish", **choices):
        page = visit(shared_app)
        pages.start_project(page, language, text, **choices)
        page.get_by_label("Order").select_option("text")
        pages.open_sentence(page, 1)
        return page

    return open_grid


def tier(page, place, name):
    return word(page, place).locator(f".tier-{name}")


def features(page, place):
    return tier(page, place, "features").locator("bdi")


def tab_through(page, *fields):
    for typed in fields:
        page.keyboard.type(typed)
        page.keyboard.press("Tab")


def stored(page):
    return conllu.parse(pages.exported(page))


def test_keys(grid):
    page = grid("O can mira o can vello. Ela durme.", "Galician", relative="Portuguese")
    key = page.keyboard.press
    key("Enter")
    expect(word(page, 0)).to_have_attribute("data-state", "accepted")
    enter(page, "f", "noun - masc pl")
    expect(features(page, 1)).to_have_text(["m", "pl"])
    expect(features(page, 4)).to_have_text(["m", "pl"])  # the same form, offered at once
    expect(word(page, 4)).to_have_attribute("data-state", "suggested")
    enter(page, "l", "cadelo")
    enter(page, "p", "prop")
    expect(word(page, 1)).to_contain_text("cadeloproper noun")
    before = word(page, 1).inner_text()
    key("1")
    expect(word(page, 1)).not_to_have_text(before, use_inner_text=True)
    key("u")
    expect(message(page)).to_contain_text(re.compile("Undone: .*“can”"))
    settle(page)
    expect(word(page, 1)).to_have_text(before, use_inner_text=True)
    enter(page, "g", "dog")
    enter(page, "t", "The dog looks at the old dog.")

    # Inside an input method's sequence, `a` is a letter.
    word(page, 1).dispatch_event("keydown", {"key": "a", "isComposing": True})
    expect(word(page, 2)).to_have_attribute("data-state", "suggested")

    word(page, 5).click()
    enter(page, "e", "vello = ve llo")
    expect(page.locator("#grid .word")).to_have_count(8)
    settle(page)
    key("j")
    expect(page.locator("#grid .text")).to_have_text("O can mira o can vello. Ela durme.")

    (sentence,) = stored(page)
    assert sentence.translation == "The dog looks at the old dog."
    assert [row.upos != "_" for row in sentence.words[:3]] == [True, True, False]
    assert sentence.words[1].gloss == "dog"


def test_a_mouse_alone_labels_a_language_with_no_relative(grid):
    page = grid("Bala dorebi 12. Mina kel.")
    expect(tier(page, 2, "pos")).to_have_text("numeral")
    expect(tier(page, 3, "pos")).to_have_text("punct")
    press(page, "Accept sentence")
    expect(message(page)).to_contain_text("“Bala” needs a part of speech")
    press(page, "noun")
    press(page, "plural")
    press(page, "Another case")
    page.get_by_role("menuitem", name="ergative").click()
    press(page, "Accept word")
    press(page, "verb")
    press(page, "Add a feature…")
    page.get_by_role("menuitem", name="Your own…").click()
    page.get_by_label("Its name").fill("tone")
    page.get_by_label("Its value in this word").fill("high falling")
    press(page, "Add")
    press(page, "past")
    press(page, "past")  # a second click takes it off
    press(page, "Accept sentence")
    expect(page.locator("#grid .text")).to_have_text("Mina kel.")
    press(page, "‹ Previous")
    expect(page.locator("#grid .text")).to_have_text("Bala dorebi 12.")
    assert [(row.lemma, row.upos, row.feats) for row in stored(page)[0].words] == [
        ("bala", "NOUN", "Case=Erg|Number=Plur"),
        ("dorebi", "VERB", "Tone=HighFalling"),
        ("12", "NUM", "_"),
        (".", "PUNCT", "_"),
    ]


def test_a_guessed_meaning_is_stored_only_when_it_is_accepted(grid):
    page = grid("Nena. Nena. Nena. Nena.")
    enter(page, "f", "noun")
    page.keyboard.press("a")
    settle(page)
    page.keyboard.press("a")
    settle(page)
    pages.open_sentence(page, 1)
    enter(page, "g", "girl")

    pages.open_sentence(page, 2)
    expect(tier(page, 0, "gloss").locator(".guess")).to_have_text("‘girl’")
    expect(word(page, 0)).to_have_attribute("data-state", "suggested")  # no tick beside a guess
    enter(page, "g", "girl")
    expect(word(page, 0)).to_have_attribute("data-state", "accepted")
    pages.open_sentence(page, 3)
    enter(page, "f", "fem")
    pages.open_sentence(page, 4)
    page.keyboard.press("Enter")
    assert [sentence.words[0].gloss for sentence in stored(page)] == ["girl", "girl", "", "girl"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("noun masc sg", ("NOUN", "Gender=Masc|Number=Sing")),
        ("pl n genitive", ("NOUN", "Case=Gen|Number=Plur")),
        ("verb pst.3sg Tone=High -tense", ("VERB", "Number=Sing|Person=3|Tone=High")),
    ],
)
def test_a_typed_line_counts_when_the_sentence_is_accepted_by_mouse(grid, line, expected):
    page = grid("Bala.")
    page.keyboard.press("f")
    page.keyboard.type(line)
    press(page, "Accept sentence")
    row = stored(page)[0].words[0]
    assert (row.upos, row.feats) == expected


def test_a_line_that_cannot_be_read_holds_the_sentence_back(grid):
    page = grid("Bala. Mina.")
    enter(page, "f", "verb")
    page.keyboard.press("f")
    page.keyboard.type("noun qqq")
    press(page, "Accept sentence")
    expect(page.get_by_text("“qqq” is no known value")).to_be_visible()
    expect(page.get_by_label("Quick edit")).to_be_focused()
    expect(page.locator("#grid .text")).to_have_text("Bala.")
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.locator("#grid .text")).to_have_text("Mina.")


def test_a_click_after_typing_counts(grid):
    page = grid("A nena come pan fresco cada día.", "Galician", relative="Portuguese")
    for place in range(4):
        page.get_by_label("Lemma", exact=True).fill("a-much-longer-lemma")
        word(page, place + 1).click(delay=60)
        expect(word(page, place + 1)).to_be_focused()
        expect(tier(page, place, "lemma")).to_contain_text("a-much-longer")
    page.get_by_label("Lemma", exact=True).fill("typed")
    page.locator("#grid .readings button").first.click(delay=60)
    expect(word(page, 4)).to_have_attribute("data-state", "corrected")
    expect(tier(page, 4, "pos").locator(".guess")).to_have_count(0)


def test_morphemes_are_cut_and_glossed_and_serve_the_next_word(grid):
    page = grid("Balat mina balat. Minat.", tiers="Morphemes and glosses")
    page.keyboard.press("-")
    tab_through(page, "bala-t", "house", "PL")
    expect(tier(page, 0, "morpheme-gloss")).to_have_text(["house", "-PL"])
    expect(tier(page, 2, "morpheme-gloss").locator(".guess")).to_have_text(["house", "-PL"])
    expect(word(page, 1)).to_have_class(re.compile("current"))
    settle(page)
    tab_through(page, "mi=na", "see", "1SG")
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.locator("#grid .text")).to_have_text("Minat.")
    settle(page)

    page.get_by_label("Morphemes", exact=True).fill("minat")
    page.get_by_title("Cut after mina").click()
    page.get_by_label("Gloss 2").fill("PL")
    page.get_by_label("Gloss 1").fill("eye")
    press(page, "Accept sentence")
    first, second = stored(page)
    assert [tuple(morpheme) for morpheme in first.words[1].morphemes] == [("mi", "see", ""), ("na", "1SG", "=")]
    assert [morpheme.gloss for morpheme in first.words[2].morphemes] == ["house", "PL"]
    assert [morpheme[:2] for morpheme in second.words[0].morphemes] == [("mina", "eye"), ("t", "PL")]


def test_hints_are_gentle_and_true(grid):
    page = grid("Bala dorebi. Mina kel.")
    page.keyboard.press("b")
    expect(message(page)).not_to_be_empty()
    settle(page)
    expect(page.locator("#annotate .refused")).to_have_count(0)
    page.get_by_label("Order").select_option("flagged")
    expect(message(page)).to_have_text("No other sentence is flagged.")

    page.get_by_label("Order").select_option("text")
    page.route("**/morphdemo/sentence", lambda route: route.abort())
    press(page, "Next ›")
    expect(message(page)).to_contain_text("does not answer")
    page.unroute("**/morphdemo/sentence")
    expect(page.locator("#grid .text")).to_have_text("Mina kel.")
    expect(message(page)).to_be_empty()


def test_a_double_click_accepts_only_the_sentence_that_was_seen(grid):
    page = grid("Ela durme. El canta. Eu vivo.", "Galician", relative="Portuguese")
    page.get_by_role("button", name="Accept sentence").hover()
    for click_count in (1, 2):
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        expect(page.locator("#grid .text")).to_have_text("El canta.")
        settle(page)
    expect(page.locator("#annotate .counter")).to_contain_text("1 of 3")


def test_undo_names_a_form_that_was_typed_in_paradigms(grid):
    page = grid("Ela durme.", "Undoish", relative="Portuguese")
    pages.inflect(page, "cantar", "Project: Undoish")
    pages.cell(page, "V;IND;PRS;1;SG").fill("cantu")
    page.keyboard.press("Enter")
    pages.tab(page, "Annotate")
    settle(page)
    word(page, 0).click()
    page.keyboard.press("u")
    expect(message(page)).to_contain_text(re.compile("Undone: .*cantu.*cantar"))


def test_right_to_left_text(grid):
    page = grid("הילד קורא ספר", "Hebrew")
    assert word(page, 0).bounding_box()["x"] > word(page, 1).bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    expect(word(page, 1)).to_be_focused()


def test_a_long_sentence_its_editor_and_the_toolbar_share_one_screen(grid):
    long = " ".join(["A nena pequena come pan fresco"] * 12)
    page = grid(f"Ela durme. {long}. El canta.", "Galician", relative="Portuguese", tiers="Both")
    pages.open_sentence(page, 2)
    for _ in range(70):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("v")
    expect(message(page)).to_contain_text("no times")
    assert page.evaluate("scrollY") == 0
    for part in (".word.current", ".editor", ".toolbar", ".neighbour >> nth=0", ".neighbour >> nth=1"):
        expect(page.locator(f"#grid {part}")).to_be_in_viewport(ratio=0.98)
    expect(message(page)).to_be_in_viewport(ratio=0.98)
    tops = [tier(page, place, "pos").bounding_box()["y"] for place in range(3)]
    assert len(set(tops)) == 1
