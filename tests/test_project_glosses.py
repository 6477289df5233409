"""Morphemes in a project: suggestions that follow each edit, and the lemmas, tags and forms that glosses give."""

import pytest
from glossed import STEMS, backslash_text, utterances
from projects import add_text, change_all, desk_of, edit, label, step, view

from annotate import dictionary, forms, gloss_features, live_glosser
from annotate.tiers import Tier, Values
from morphdemo import UserError, limits
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.gloss_labels import GlossTable
from morphdemo.core.morphemes import gloss_line, parse_morphemes
from morphdemo.core.tags import Tag


def start(workspace, text, tiers=(Tier.MORPHEMES,)):
    project = workspace.create("Toyish")
    add_text(project, text)
    project.configure(tiers=tiers)
    return project


@pytest.fixture
def project(workspace):
    return start(workspace, "Zuvage tikona. Zuvana tikoge zuvage. Zuvage balage.")


def gloss(project, number, place, segmented, glossed, **options):
    label(project, number, place, Values(morphemes=tuple(parse_morphemes(segmented, glossed))), **options)


def suggested(project, number, author="ana"):
    return [gloss_line(word.suggestion.values.morphemes) for word in view(project, number, author).words[:-1]]


def labels(project, number):
    return [str(word.suggestion.values.only(Tier.LEMMA, Tier.TAG)) for word in view(project, number).words[:-1]]


def test_morphemes_serve_other_words_and_other_people_at_once_and_go_with_an_undo(project):
    assert suggested(project, 2) == ["", "", ""]
    gloss(project, 1, 0, "zuva-ge", "drum-ACC")
    gloss(project, 1, 1, "tiko-na", "hill-LOC")
    assert suggested(project, 2) == suggested(project, 2, "bea") == ["drum-LOC", "hill-ACC", "drum-ACC"]
    step(project)
    assert "hill-ACC" not in suggested(project, 2)
    change_all(project, "morpheme", "ge", "gloss=OBJ")
    assert suggested(project, 2)[2] == "drum-OBJ"


def test_a_sentence_that_is_left_out_teaches_nothing(project):
    gloss(project, 1, 0, "zuva-ge", "drum-ACC")
    edit(project, 1, type="flag", name="left_out", value=True, before=False)
    assert suggested(project, 2, "bea") == ["", "", ""]


def test_a_correction_comes_before_many_earlier_uses(workspace):
    analysis = "\\m zuva-ge\n\\g drum-ACC\n"
    records = (f"\\t zuvage{'!' * number}\n{analysis * (number < 10)}" for number in range(1, 13))
    project = start(workspace, "\n".join(records))
    assert suggested(project, 10) == ["drum-ACC"]
    gloss(project, 10, 0, "zuva-ge", "gong-ACC")
    assert suggested(project, 11) == ["gong-ACC"]
    assert gloss_line(view(project, 11).words[0].suggestion.morpheme_runners_up[0].morphemes) == "drum-ACC"
    gloss(project, 11, 0, "zuva-ge", "gong-ACC", corrected=False)
    assert suggested(project, 12) == ["gong-ACC"]


def test_an_unknown_stem_is_a_gap_with_guesses_until_the_dictionary_has_it(workspace):
    project = start(workspace, backslash_text(utterances(30)) + "\n\\t zuvizage.\n\\l Lizards.\n")
    suggestion = view(project, 31).words[0].suggestion
    assert (suggested(project, 31), suggestion.unknown_stem) == (["-ACC"], 0)
    assert "lizards" in [guess.gloss for guess in suggestion.morpheme_alternatives[0]]
    with project.writing() as db:
        dictionary.add(db, "ana", [Lexeme("zuviza", gloss="gecko")])
    assert suggested(project, 31) == ["gecko-ACC"]
    with live_glosser.current(project, desk_of(project).library) as live:
        assert [option.gloss for option in live.completer.forms("zuvi")] == ["gecko"]


def test_a_very_large_project_draws_on_its_commonest_words_and_on_peoples_own(workspace, monkeypatch):
    monkeypatch.setattr(limits, "GLOSSED_READINGS", 2)
    project = start(workspace, "\\t tiko zuva zuva bala\n\\m tiko zuva zuva bala\n\\g pot drum drum hat\n\n\\t nemi\n")
    gloss(project, 2, 0, "nemi", "salt")
    with live_glosser.current(project, desk_of(project).library) as live:
        assert {learnt.form for learnt in live.learnt.values()} == {"zuva", "nemi"}


def test_a_files_own_cuts_are_glossed(workspace):
    project = start(workspace, "\\t zuvage.\n\\m zuva-ge\n\\g drum-ACC\n\n\\t zuvge.\n\\m zuva=ge\n")
    assert suggested(project, 2) == ["drum=ACC"]


def test_the_most_useful_sentence_has_the_new_morphemes(workspace):
    dog, fish = STEMS["dog"], STEMS["fish"]
    known = f"\\t {dog}ge {fish}na.\n\\m {dog}-ge {fish}-na\n\\g dog-ACC fish-LOC\n\n"
    project = start(workspace, known + f"\\t {dog}na {fish}ge.\n\n\\t zuvage {dog}ge.\n")
    desk = desk_of(project)
    with live_glosser.current(project, desk.library) as live:
        trained = live.glosser.with_dictionary(())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(live_glosser, "trained_glosser", lambda *_: trained)
        assert desk.following(None, "useful") == desk.numbered(3)


@pytest.mark.parametrize(
    ("stem", "affixes", "tag"),
    [
        ("house", ["PL", "ERG"], "_ Case=Erg|Number=Plur"),
        ("house", ["pl", "erg"], "_ Case=Erg|Number=Plur"),
        ("house", ["ERG", "DAT"], "_ Case=Dat"),
        ("house", ["IN.ESS"], "_ Case=Ine"),
        ("go.PST", ["3SG.SBJ"], "_ Number=Sing|Person=3|Tense=Past"),
        ("see", ["1PL.EXCL.OBJ"], "_ Clusivity[obj]=Ex|Number[obj]=Plur|Person[obj]=1"),
        ("1sg.abs", [], "_ Case=Abs|Number=Sing|Person=1"),
        ("COP", ["PST"], "AUX Tense=Past"),
        ("top", ["COP"], "_"),
        ("all", [], "_"),
    ],
)
def test_the_usual_labels_become_features(stem, affixes, tag):
    assert str(GlossTable({}).analyse(stem, affixes).tag) == tag


GLOSSED = """\\t Zuvimge nitolana zuva tikofa tikogesa.
\\m zuva-im-ge ni-tola-na zuva tiko-fa tiko-ge=sa
\\g drum-PL-ACC 1SG-sing-PST drum hill-FRUS hill-ACC=Q

\\t Zuvage.
"""


@pytest.fixture
def glossed(workspace):
    return start(workspace, GLOSSED, (Tier.LEMMA, Tier.TAG, Tier.MORPHEMES))


def test_glosses_suggest_lemmas_and_tags_and_store_nothing(glossed):
    assert labels(glossed, 1) == [
        "zuva NOUN Case=Acc|Number=Plur",
        "tola VERB Number=Sing|Person=1|Tense=Past",
        "zuva NOUN",
        "tiko NOUN",
        "tiko NOUN Case=Acc",
    ]
    assert labels(glossed, 2) == ["zuva NOUN Case=Acc"]
    assert not any(word.reviews[Tier.TAG] for word in view(glossed, 1).words)


def test_a_stem_keeps_the_lemma_and_part_of_speech_that_a_person_or_the_dictionary_gave_it(glossed):
    label(glossed, 1, 2, Values("zuvar", Tag("PROPN")))
    with glossed.writing() as db:
        dictionary.add(db, "ana", [Lexeme("tikol", upos="ADJ", gloss="hill", variants=("tiko",))])
    assert labels(glossed, 1)[0] == "zuvar PROPN Case=Acc|Number=Plur"
    assert labels(glossed, 1)[4] == "tikol ADJ Case=Acc"


def test_the_table_can_be_edited_and_undone(glossed):
    desk = desk_of(glossed)
    lines = {line.label: line for line in gloss_features.lines(desk)}
    assert (lines["ACC"].uses, lines["ACC"].meaning.feats, lines["FRUS"].meaning) == (2, "Case=Acc", Tag("_"))
    gloss_features.set_meaning(desk, "frus", "Mood=Frus|Polarity=Neg")
    gloss_features.set_meaning(desk, "ACC", "ergative")
    assert labels(glossed, 1)[3:] == ["tiko VERB Mood=Frus|Polarity=Neg", "tiko NOUN Case=Erg"]
    step(glossed)
    assert labels(glossed, 1)[4] == "tiko NOUN Case=Acc"
    with pytest.raises(UserError, match="no known value"):
        gloss_features.set_meaning(desk, "ACC", "zzz")


def test_glosses_give_forms_only_where_every_label_is_accounted_for(glossed):
    desk = desk_of(glossed)
    entries = gloss_features.implied_forms(desk)
    assert set(entries) == {Entry("zuva", "zuvimge", "N;ACC;PL"), Entry("tola", "nitolana", "V;PST;1;SG")}
    with glossed.writing() as db:
        forms.add(db, "ana", entries)
    gloss_features.set_meaning(desk, "FRUS", "dative")
    assert gloss_features.implied_forms(desk) == [Entry("tiko", "tikofa", "N;DAT")]


def test_forms_that_differ_only_in_aspect_fill_different_cells(workspace):
    project = start(workspace, "\\t Tolan tolax.\n\\m tola-n tola-x\n\\g sing-PFV.PST sing-IPFV.PST\n")
    entries = gloss_features.implied_forms(desk_of(project))
    assert {entry.form: entry.cell for entry in entries} == {"tolan": "V;PST;PFV", "tolax": "V;PST;IPFV"}
