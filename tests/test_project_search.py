"""The concordance, changes to all hits, and consistency."""

import unicodedata

import pytest
from projects import NOUN, add_text, change_all, desk_of, edit, export, exported, label, step, view

from annotate import bulk, search
from annotate.search import By
from annotate.store import Conflict
from annotate.tiers import Tier, Values
from morphdemo import UserError
from morphdemo.core.tags import Tag

ROWS = """\
# text_en = The lions of the king.
1-2 do
1 de de ADP
2 o o DET Gender=Masc|Number=Sing
3 Leóns león NOUN Gender=Masc|Number=Plur MSeg=león-s|MGloss=lion-PL

# text_en = A dandelion sings.
1 leoa león NOUN Gender=Fem|Number=Sing Gloss=lioness
2 cantan cantar VERB Number=Plur|Person=3 MSeg=cant-an|MGloss=sing-3PL
3 nenas
"""


def conllu_line(line):
    if not line[:1].isdigit():
        return line
    number, form, lemma, upos, feats, misc = [*line.split(), *"____"][:6]
    return "\t".join([number, form, lemma, upos, "_", feats, "_", "_", "_", misc])


@pytest.fixture
def project(workspace):
    project = workspace.create("Toyish")
    add_text(project, unicodedata.normalize("NFD", "\n".join(map(conllu_line, ROWS.split("\n")))))
    return project


def hits(project, text, by="any"):
    lines = search.concordance(desk_of(project), By(by), text).lines
    return unicodedata.normalize("NFC", " ".join(line.forms[max(line.place, 0)] for line in lines))


@pytest.mark.parametrize(
    ("by", "text", "expected"),
    [
        ("form", "do", "de o"),
        ("any", "LEÓNS", "Leóns"),
        ("lemma", "león", "Leóns leoa"),
        ("lemma", "Leo\u0301n", "Leóns leoa"),
        ("any", "noun", "Leóns leoa"),
        ("any", "Plur", "Leóns cantan"),
        ("feature", "noun plural", "Leóns"),
        ("feature", "NOUN|Number=Sing", "leoa"),
        ("feature", "gender=f", "leoa"),
        ("feature", "sg", "o leoa"),
        ("feature", "Person", "cantan"),
        ("morpheme", "-an", "cantan"),
        ("gloss", "PL", "Leóns cantan"),
        ("any", "lioness", "leoa"),
        ("translation", "lion", "de"),
        ("translation", "elion", "leoa"),
    ],
)
def test_words_are_found_as_people_type_them(project, by, text, expected):
    assert hits(project, text, by) == expected


def test_an_empty_search_says_where_to_look_and_left_out_hits_are_marked(project):
    assert "by lemma" in search.concordance(desk_of(project), By.FORM, "cantar").hint
    assert "reviewed" in search.concordance(desk_of(project), By.LEMMA, "%").hint
    edit(project, 2, type="flag", name="left_out", value=True, before=False)
    result = search.concordance(desk_of(project), By.ANY, "noun")
    assert (result.total, result.left_out, [line.left_out for line in result.lines]) == (2, 1, [False, True])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("pl", "león NOUN Gender=Fem|Number=Plur ‘lioness’"),
        ("-gender", "león NOUN Number=Sing ‘lioness’"),
        ("adj - case=gen", "león ADJ Case=Gen ‘lioness’"),
        ("IDEO Tone=High Gender=", "león IDEO Number=Sing|Tone=High ‘lioness’"),
        ('lemma=leoa gloss="she lion"', "leoa NOUN Gender=Fem|Number=Sing ‘she lion’"),
        ("morphemes=leo-a glosses=lion-F", "león NOUN Gender=Fem|Number=Sing ‘lioness’ leo-a lion-F"),
    ],
)
def test_a_change_takes_the_grids_shorthand(project, typed, expected):
    assert change_all(project, "form", "leoa", typed) == 1
    assert str(view(project, 2).words[0].values) == expected


def test_a_word_that_means_nothing_changes_nothing(project):
    with pytest.raises(UserError, match="“plurl” is no known value"):
        change_all(project, "form", "leoa", "plurl")


def test_unreviewed_hits_keep_what_was_suggested(workspace):
    project = workspace.create("es")
    add_text(project, "Los gatos duermen.")
    suggested = view(project, 1).words[1].suggestion.values
    assert change_all(project, "form", "gatos", "Tone=High") == 1
    word = view(project, 1).words[1]
    assert word.values == Values("gato", Tag("NOUN", f"{suggested.tag.feats}|Tone=High"))
    assert (word.reviews[Tier.LEMMA], word.reviews[Tier.TAG]) == ("accepted", "corrected")


def test_features_alone_do_not_make_a_word_reviewed(project):
    assert change_all(project, "form", "nenas", "pl") == 0
    assert change_all(project, "form", "nenas", "lemma=nena") == 1
    assert view(project, 2).words[2].reviews[Tier.TAG] == ""


def test_a_morpheme_is_reglossed_and_a_gloss_renamed_wherever_it_is(project):
    before = export(project)
    assert change_all(project, "morpheme", "s", "gloss=PLUR") == 1
    assert change_all(project, "gloss", "PL", rename="P") == 2  # the text as it was added has both
    assert [row.note("MGloss") for s in exported(project) for row in s.words if row.morphemes] == [
        "lion-PLUR",
        "sing-3P",
    ]
    assert [step(project).title, step(project).title] == ["Renaming of PL to P", "Change to 1 word"]
    assert export(project) == before


def test_a_change_is_made_once_and_only_as_previewed(project):
    desk = desk_of(project)
    plan = bulk.plan_change(desk, By.ANY, "noun", "Tone=High")
    label(project, 2, 0, NOUN)
    for stale in (plan, bulk.plan_change(desk, By.ANY, "noun", "Tone=High")):
        with pytest.raises(Conflict):
            bulk.carry_out(desk, stale, plan.fingerprint)
    plan = bulk.plan_change(desk, By.ANY, "noun", "Tone=High")
    assert bulk.carry_out(desk, plan, plan.fingerprint, "click") == 2
    assert bulk.carry_out(desk, bulk.plan_change(desk, By.ANY, "noun", "Tone=High"), plan.fingerprint, "click") is None
    step(project)
    assert "Tone" not in export(project)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Number=Sing", "Count=One", "NOUN Count=One|Number=Plur"),
        ("singular", "Sg", "NOUN Number=Plur,Sg"),
        ("Number", "Count", "NOUN Count=Plur,Sing"),
        ("NOUN", "N", "N Number=Plur,Sing"),
    ],
)
def test_renaming_is_undone_and_redone(project, old, new, expected):
    label(project, 2, 2, Values("nena", Tag("NOUN", "Number=Plur,Sing")))
    before = export(project)
    change_all(project, "feature", old, rename=new)
    assert str(view(project, 2).words[2].values.tag) == expected
    renamed = export(project)
    step(project)
    assert export(project) == before
    step(project, forwards=True)
    assert export(project) == renamed


def test_a_rare_analysis_is_listed_but_an_unfinished_one_is_not(project):
    add_text(project, "Nenas nenas nenas.")
    label(project, 2, 2, NOUN)
    label(project, 3, 0, NOUN)
    label(project, 3, 1, Values(NOUN.lemma))
    assert search.inconsistent_forms(desk_of(project)) == []
    label(project, 3, 2, Values("nena", NOUN.tag))
    (mixed,) = search.inconsistent_forms(desk_of(project))
    assert (mixed.form, [(one.values.lemma, one.count) for one in mixed.analyses]) == (
        "nenas",
        [("neno", 2), ("nena", 1)],
    )
