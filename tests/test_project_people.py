"""Several people in one project: nobody's work drops out, and settlements follow their words."""

import pytest
from projects import (
    NOUN,
    VERB,
    accept,
    add_text,
    change_all,
    draft,
    edit,
    export,
    exported,
    label,
    report,
    settle,
    step,
    training,
    view,
)  # fmt: skip

from annotate import editing
from annotate.edits import Annotate, WordChange
from annotate.store import Conflict
from annotate.tiers import LABEL, NOTHING, Tier, Values
from morphdemo.core.morphemes import parse_morphemes
from morphdemo.core.tags import Tag

TREEBANK = """\
1\tO\to\tDET\t_\t_\t_\t_\t_\t_
2\tneno\tneno\tNOUN\t_\tNumber=Sing\t_\t_\t_\t_
3\tri\trir\tVERB\t_\t_\t_\t_\t_\t_
"""


@pytest.fixture
def project(workspace):
    project = workspace.create("Toyish")
    add_text(project, "Vou ao mar co neno hoxe. Ela tamén vai.")
    return project


@pytest.fixture
def imported(workspace):
    project = workspace.create("Toyish")
    add_text(project, TREEBANK)
    return project


def word(sentences, form):
    return next(row for sentence in sentences for row in sentence.words if row.form == form)


def dispute_over_neno(project):
    for person, values in (("ana", NOUN), ("bea", VERB)):
        label(project, 1, draft(project, 1, person)[1].forms.index("neno"), values, person)


def test_two_people_agree_differ_and_settle(project):
    for person in ("ana", "bea"):
        label(project, 1, 0, Values("ir", Tag("VERB")), person)
    dispute_over_neno(project)
    shares = {feature.name: feature.agreement for feature in report(project).features}
    assert shares == {"lemma": 0.5, "POS": 0.5, "Number": 0, "Person": 0}
    assert [feature.kappa for feature in report(project).features if feature.name == "lemma"] == [pytest.approx(1 / 3)]
    assert word(training(project), "neno").tag is None
    settle(project, report(project).disputes[0], VERB)
    assert report(project).disputes == []
    assert "nenar" in export(project)
    assert "nenar" not in export(project, only_mine=True)
    assert [(word.form, word.settled) for word in view(project, 1).overruled] == [("neno", VERB)]
    assert view(project, 1, "bea").overruled == []
    label(project, 1, 4, Values("nena"))
    assert [dispute.tiers for dispute in report(project).disputes] == [[Tier.LEMMA]]


@pytest.mark.parametrize(
    "changes",
    [
        [("ana", 2, {"type": "split"})],
        [("bea", 1, {"type": "respell", "value": "ao = a o"})],
        [("ana", 1, {"type": "respell", "value": "a o"}), ("bea", 1, {"type": "respell", "value": "ao = a o"})],
        [("ana", 4, {"type": "respell", "value": "neno"}), ("bea", 0, {"type": "merge_words"})],
        [("bea", 2, {"type": "split"}), ("ana", 0, {"type": "join"}), ("ana", 0, {"type": "join"})],
    ],
)
@pytest.mark.parametrize("settled_first", [True, False])
def test_a_settlement_holds_for_everyone_however_the_words_are_divided(project, changes, settled_first):
    dispute_over_neno(project)
    if settled_first:
        settle(project, report(project).disputes[0], VERB)
    for person, place, change in changes:
        edit(project, 1, person, place, **change)
    if not settled_first:
        settle(project, report(project).disputes[0], VERB)
    for person in ("ana", "bea", "carla"):
        assert report(project, person).disputes == []
        assert word(exported(project, person), "neno").lemma == "nenar"
    assert word(training(project), "neno").lemma == "nenar"


def test_words_that_two_people_divide_alike_are_compared(project):
    for person, values in (("ana", NOUN), ("bea", VERB)):
        edit(project, 1, person, 1, type="respell", value="ao = a o")
        label(project, 1, 2, values, person)
    assert [dispute.forms[dispute.place] for dispute in report(project).disputes] == ["o"]


def test_words_that_two_people_have_annotated_in_different_divisions_are_listed(project):
    label(project, 1, 1, NOUN, "ana")
    edit(project, 1, "bea", 1, type="respell", value="ao = a o")
    assert report(project).divisions == []
    label(project, 1, 2, VERB, "bea")
    for viewer, expected in (("ana", ("ao", "bea", ["a", "o"])), ("bea", ("a", "ana", ["ao"]))):
        (division,) = report(project, viewer).divisions
        assert (division.forms[division.place], division.person, division.theirs) == expected


def test_accepting_an_imported_label_is_an_opinion_and_leaving_it_is_not(imported):
    label(imported, 1, 0, VERB, "ana")
    label(imported, 1, 1, VERB, "bea")
    assert report(imported).disputes == []
    assert [row.lemma for row in training(imported)[0].words] == ["nenar", "nenar", "rir"]
    for person in ("ana", "bea"):
        accept(imported, 1, person)
    assert [dispute.place for dispute in report(imported).disputes] == [0, 1]


def test_changes_to_a_sentence_that_only_another_has_labelled_are_exported(project):
    edit(project, 1, "bea", 1, type="respell", value="ao = a o")
    label(project, 1, 1, Values("a", Tag("ADP")), "bea")
    label(project, 1, 3, NOUN, "bea")
    edit(project, 1, "bea", type="translation", value="Hers", before="")
    edit(project, 1, place=2, type="respell", value="már")
    edit(project, 1, type="translation", value="Mine", before="")
    edit(project, 1, type="flag", name="comment", value="Check", before="")
    sentence = exported(project)[0]
    assert (sentence.text, sentence.translation, sentence.comment("note")) == (
        "Vou ao már co neno hoxe.",
        "Mine",
        "Check",
    )
    assert [(row.form, row.upos) for row in sentence.words[1:4]] == [("a", "ADP"), ("o", "_"), ("már", "NOUN")]
    assert exported(project, "bea")[0].translation == "Hers"


def test_a_cleared_imported_label_is_not_learnt(imported):
    label(imported, 1, 0, VERB, "bea")
    label(imported, 1, 1, NOTHING, "ana", tiers=LABEL)
    for sentence in (training(imported)[0], exported(imported)[0], exported(imported, "bea")[0]):
        assert [row.upos for row in sentence.words] == ["VERB", "_", "VERB"]


def test_people_differ_on_morphemes_apart_from_labels(project):
    for person, gloss in (("ana", "boy-M"), ("bea", "child-M")):
        label(project, 1, 4, NOUN, person)
        label(project, 1, 4, Values(morphemes=tuple(parse_morphemes("nen-o", gloss))), person)
    shares = {feature.name: feature.agreement for feature in report(project).features}
    assert (shares["morphemes"], shares["morpheme glosses"], shares["POS"]) == (1, 0, 1)
    assert training(project, tier=Tier.MORPHEMES) == []
    (dispute,) = report(project).disputes
    settle(project, dispute, dispute.opinions["bea"])
    assert word(training(project, tier=Tier.MORPHEMES), "neno").morphemes[0].gloss == "child"


def test_a_value_is_renamed_for_everyone_and_in_settlements(imported):
    singular = Values("rir", Tag("VERB", "Number=Sing"))
    for person in ("ana", "bea"):
        accept(imported, 1, person)
    label(imported, 1, 2, singular, "bea")
    settle(imported, report(imported).disputes[0], singular)
    before = export(imported)
    assert change_all(imported, "feature", "Number=Sing", rename="Sg") == 2
    assert report(imported).disputes == []
    for person in ("ana", "bea", "carla"):
        assert export(imported, person) == before.replace("Sing", "Sg")
        assert view(imported, 1, person).words[1].values.tag.feats == "Number=Sg"
    assert view(imported, 1, "bea").words[1].reviews[Tier.TAG] == "accepted"
    step(imported)
    assert export(imported) == before


def test_an_edit_follows_its_word_into_a_sentence_that_another_has_split(project):
    key, sentence = draft(project, 1)
    edit(project, 1, "bea", 2, type="split")
    changes = [WordChange(sentence.words[place].key, {"lemma": "x"}, {}) for place in (0, 4)]
    with project.writing() as db:
        editing.apply(db, "ana", Annotate(id="late", sentence=key, words=changes))
    assert [row.form for sentence in exported(project) for row in sentence.words if row.lemma == "x"] == ["Vou", "neno"]


def test_a_split_inside_a_word_divides_it_for_those_who_have_not_annotated_it(project):
    label(project, 1, 0, VERB, "bea")
    edit(project, 1, place=1, type="respell", value="a o")
    edit(project, 1, place=2, type="split")
    assert [view(project, number, "bea").text for number in (1, 2)] == ["Vou a", "o mar co neno hoxe."]
    step(project)
    label(project, 1, 1, NOUN, "bea")
    with pytest.raises(Conflict, match="bea has annotated “ao”"):
        edit(project, 1, place=2, type="split")


def test_undo_and_redo_never_leave_half_a_sentence(project):
    label(project, 1, 0, VERB, "bea")
    step(project, "bea")
    edit(project, 1, place=2, type="split")
    with pytest.raises(Conflict):
        step(project, "bea", forwards=True)
    label(project, 1, 0, NOUN, "bea")
    with pytest.raises(Conflict):
        step(project)
    assert [sentence.text for sentence in exported(project, "bea")][:2] == ["Vou ao", "mar co neno hoxe."]


def test_each_person_is_told_who_has_left_a_sentence_out(project):
    edit(project, 1, "bea", type="flag", name="left_out", value=True, before=False)
    assert (view(project, 1).left_out_by, view(project, 1, "bea").left_out_by) == (["bea"], [])
    assert len(exported(project)) == 1
