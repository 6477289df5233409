"""Two people edit a project at random. After each step, it must agree with a plain model of what they did."""

import os
import random
from contextlib import suppress

import pytest
from projects import add_text, desk_of, edit, export, exported, label, report, settle, step, training, view
from samples import TREEBANK

from annotate import archive, texts
from annotate.store import Conflict
from annotate.tiers import NOTHING, Tier, Values, values_of
from morphdemo import UserError
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import from_forms
from morphdemo.core.tags import Tag
from morphdemo.formats import conllu

PEOPLE = ("ana", "bea")
CHOICES = {
    Tier.LEMMA: [Values(lemma) for lemma in ("ir", "ser", "ver")],
    Tier.TAG: [Values(tag=Tag(*tag)) for tag in (["NOUN"], ["NOUN", "Case=Gen"], ["VERB"])],
    Tier.GLOSS: [Values(gloss=gloss) for gloss in ("go", "be|see")],
    Tier.MORPHEMES: [Values(morphemes=(Morpheme("i", "go"), Morpheme("r", gloss, "-"))) for gloss in ("INF", "3-SG")],
}


class Model:
    """A project as a heap of facts. Every word of the text has a spelling of its own, `w7`, which is also its name.

    A person may respell it `w7z`, or divide it into `w7` and `x`, which are named `w7/1` and `w7/2`.
    """

    def __init__(self):
        self.texts = {}  # words, by the text's id
        self.imported = {}  # by word and tier
        self.facts = {}
        self.done = {person: [] for person in PEOPLE}
        self.undone = {person: [] for person in PEOPLE}

    def change(self, person, facts):
        self.done[person].append({fact: (self.facts.get(fact), value) for fact, value in facts.items()})
        self.undone[person].clear()
        self.facts |= facts

    def retrace(self, person, forwards):
        source, target = (self.undone, self.done) if forwards else (self.done, self.undone)
        target[person].append(source[person].pop())
        self.facts |= {fact: values[forwards] for fact, values in target[person][-1].items()}

    def sentences(self):
        sentences = []
        for text, words in self.texts.items():
            for word in [] if self.facts.get(("removed", text)) else words:
                if self.facts.get(("starts", word)):
                    sentences.append([])
                sentences[-1].append(word)
        return sentences

    def parts(self, word, divided, respelt):
        """The name and form of each word that it has become."""
        return [(f"{word}/1", word), (f"{word}/2", "x")] if divided else [(word, f"{word}x" + "z" * bool(respelt))]

    def own_words(self, person, sentence):
        spelling = {word: [self.facts.get((how, person, word)) for how in ("divided", "respelt")] for word in sentence}
        return [part for word in sentence for part in self.parts(word, *spelling[word])]

    def own_value(self, person, name, tier):
        return self.facts.get(("value", person, name, tier)) or self.imported.get((name, tier), NOTHING)

    def opinions(self, name, tier):
        given = {person: self.facts.get(("value", person, name, tier)) for person in PEOPLE}
        return {
            person: value
            for person, value in given.items()
            if value and (value.filled or (name, tier) in self.imported)
        }

    def reviews(self, person, names):
        return sum(bool(self.opinions(name, tier).get(person, NOTHING).filled) for name in names for tier in Tier)

    def joint_words(self, viewer, sentence):
        def rank(person):
            return person != viewer, -self.reviews(person, dict(self.own_words(person, sentence))), person

        main, other = sorted(PEOPLE, key=rank)
        parts = []
        for word in sentence:
            theirs = self.facts.get(("divided", other, word)) and not self.reviews(main, [word])
            respelt = any(self.facts.get(("respelt", person, word)) for person in PEOPLE)
            parts += self.parts(word, self.facts.get(("divided", main, word)) or theirs, respelt)
        return parts

    def is_disputed(self, name, tier):
        values = set(self.opinions(name, tier).values())
        return len(values) > 1 and values != (self.facts.get(("settled", name, tier)) or [None])[0]

    def joint_value(self, viewer, name, tier):
        opinions = self.opinions(name, tier)
        if self.is_disputed(name, tier):
            return opinions.get(viewer, NOTHING)
        if len(set(opinions.values())) > 1:
            return self.facts["settled", name, tier][1]
        return next(iter(opinions.values()), self.imported.get((name, tier), NOTHING))

    def sentence(self, person, words, value):
        result = []
        for name, form in words:
            values = NOTHING
            for tier in Tier:
                values = values.taking(value(person, name, tier), [tier])
            result.append((form, values))
        return result

    def seen(self, person):
        return [self.sentence(person, self.own_words(person, words), self.own_value) for words in self.sentences()]

    def joint(self, viewer):
        return [self.sentence(viewer, self.joint_words(viewer, words), self.joint_value) for words in self.sentences()]


def plain(sentences):
    return [[(word.form, values_of(word)) for word in sentence.words] for sentence in sentences]


class Session:
    """Does each thing both to the project and to the model."""

    def __init__(self, workspace, seed):
        self.random = random.Random(seed)
        self.workspace = workspace
        self.project = workspace.create("Toyish")
        self.model = Model()
        self.actors = []
        self.add("ana")

    def somewhere(self, person):
        """A sentence's number, its words, and a place with the name of the word there."""
        sentences = self.model.sentences()
        number = self.random.randrange(len(sentences))
        names = [name for name, _ in self.model.own_words(person, sentences[number])]
        place = self.random.randrange(len(names))
        return number + 1, place, names[place]

    def add(self, person):
        if len(self.model.texts) == 3:
            return
        words = [f"w{len(self.model.texts)}{number}" for number in range(5)]
        sentences = [from_forms([f"{word}x" for word in part]) for part in (words[:3], words[3:])]
        for word, row in zip(words, (row for sentence in sentences for row in sentence.rows), strict=True):
            if self.random.random() < 0.4:
                row.lemma, row.upos = "ir", "VERB"
                if self.random.random() < 0.3:
                    row.misc = "Suggested=Yes"
                else:
                    self.model.imported |= {(word, Tier.LEMMA): Values("ir"), (word, Tier.TAG): Values(tag=Tag("VERB"))}
        (text,) = add_text(self.project, conllu.format_all(sentences)).texts
        self.model.texts[text] = words
        self.model.facts |= {("starts", words[0]): True, ("starts", words[3]): True}

    def annotate(self, person):
        number, place, name = self.somewhere(person)
        tier = self.random.choice([*Tier, Tier.TAG, Tier.TAG])
        own = self.model.opinions(name, tier).get(person)
        blank = [NOTHING] if self.model.own_value(person, name, tier).filled else []
        values = self.random.choice([values for values in CHOICES[tier] + blank if values != own])
        label(self.project, number, place, values, person, tiers=[tier])
        self.model.change(person, {("value", person, name, tier): values})

    def reword(self, person):
        number, place, name = self.somewhere(person)
        if "/" in name or self.model.facts.get(("respelt", person, name)):
            return
        if name[-1] in "03":
            edit(self.project, number, person, place, type="respell", value=f"{name}xz")
            self.model.change(person, {("respelt", person, name): True})
        else:
            edit(self.project, number, person, place, type="respell", value=f"{name} x")
            lost = {("value", person, name, tier): None for tier in Tier}
            self.model.change(person, {("divided", person, name): True} | lost)

    def split(self, person):
        number, place, name = self.somewhere(person)
        if place and not name.endswith("/2"):
            edit(self.project, number, person, place, type="split")
            self.model.change(person, {("starts", name.removesuffix("/1")): True})

    def join(self, person):
        number, _, _ = self.somewhere(person)
        following = [sentence[0] for sentence in self.model.sentences()[number : number + 1]]
        if following and not following[0].endswith("0"):
            edit(self.project, number, person, type="join")
            self.model.change(person, {("starts", following[0]): False})
        else:
            with pytest.raises(UserError, match="last sentence"):
                edit(self.project, number, person, type="join")

    def settle(self, person):
        for dispute, name in self.disputes(person)[:1]:
            chosen = dispute.opinions[self.random.choice(PEOPLE)]
            settle(self.project, dispute, chosen, person)
            among = {tier: set(self.model.opinions(name, tier).values()) for tier in dispute.tiers}
            self.model.change(person, {("settled", name, tier): (among[tier], chosen.only(tier)) for tier in among})

    def remove(self, person):
        for text in list(self.model.texts)[1:2]:
            removed = not self.model.facts.get(("removed", text))
            with self.project.writing() as db:
                texts.set_removed(db, person, text, removed)
            self.model.change(person, {("removed", text): removed})

    def undo(self, person, forwards=False):
        steps = (self.model.undone if forwards else self.model.done)[person]
        try:
            assert bool(step(self.project, person, forwards)) == bool(steps)
        except Conflict:
            assert set(self.actors) - {person}
        else:
            if steps:
                self.model.retrace(person, forwards)

    def redo(self, person):
        self.undo(person, forwards=True)

    def travel(self, person):
        archive.export(self.project, self.workspace.folder / "p.zip")
        self.project = archive.restore(self.workspace, self.workspace.folder / "p.zip")

    def disputes(self, viewer):
        keys = {view(self.project, number).key: words for number, words in enumerate(self.model.sentences(), 1)}
        return [
            (dispute, self.model.joint_words(viewer, keys[dispute.sentence])[dispute.place][0])
            for dispute in report(self.project, viewer).disputes
        ]

    def check(self, person):
        model = self.model
        views = [view(self.project, number, person) for number in range(1, len(model.sentences()) + 1)]
        assert [[(word.form, word.values) for word in seen.words] for seen in views] == model.seen(person)
        assert plain(exported(self.project, person, only_mine=True)) == model.seen(person)
        for viewer in PEOPLE:
            assert plain(exported(self.project, viewer)) == model.joint(viewer)
        for tier in (Tier.TAG, Tier.MORPHEMES):
            learnt = [words for words in model.joint("") if any(tier in values.filled for _, values in words)]
            assert sorted(plain(training(self.project, tier=tier)), key=str) == sorted(learnt, key=str)
        names = [name for words in model.sentences() for name, _ in model.joint_words(person, words)]
        assert [(name, tier) for dispute, name in self.disputes(person) for tier in dispute.tiers] == [
            (name, tier) for name in names for tier in Tier if model.is_disputed(name, tier)
        ]
        finished = sum(all({Tier.TAG} <= {*values.filled} for _, values in words) for words in model.seen(person))
        with self.project.reading() as db:
            assert sum(count.done for count in db.sentences.counts(person, [Tier.TAG]).values()) == finished


WEIGHTS = dict(annotate=30, reword=4, split=4, join=4, settle=6, undo=8, redo=4, add=1, remove=1, travel=1)  # noqa: C408


@pytest.mark.parametrize("seed", range(int(os.environ.get("MORPHDEMO_SEEDS", 2))))
def test_the_view_the_exports_and_the_training_data_agree_with_the_model(workspace, seed):
    session = Session(workspace, seed)
    for action in session.random.choices(list(WEIGHTS), WEIGHTS.values(), k=120):
        person = session.random.choice(PEOPLE)
        getattr(session, action)(person)
        session.actors.append(person)
        session.check(person)


def letters(project, person, **choices):
    return "".join(
        token.form for sentence in exported(project, person, **choices) for token, _ in sentence.tokens()
    ).replace(" ", "")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MORPHDEMO_SEEDS", 6))))
def test_no_reshaping_loses_a_letter_and_undo_retraces_it_all(workspace, seed):
    chance = random.Random(seed)
    project = workspace.create("Toyish", sentences=conllu.parse(TREEBANK.replace("a\u2028b", "ab")))
    original = export(project)
    spelt = letters(project, "ana")
    history = []
    for _ in range(40):
        person = chance.choice(PEOPLE)
        number = chance.randint(1, len(exported(project)))
        words = view(project, number, person).words
        place = chance.randrange(len(words))
        token = words[place].token.form if words[place].token else words[place].form
        kind = chance.choice(["split", "join", "merge_words", "respell", "respell", "annotate"])
        value = chance.choice([f"{token[0]} {token[1:]}", f"{token} = {token} o", token])
        before = [export(project, name, only_mine=True) for name in PEOPLE]
        with suppress(UserError):  # a refusal must change nothing, which the retracing shows
            if kind == "annotate":
                label(project, number, place, Values(f"l{len(history)}"), person)
            else:
                edit(project, number, person, place, type=kind, value=value)
        if before != [export(project, name, only_mine=True) for name in PEOPLE]:
            history.append((person, before))
        for name in PEOPLE:
            assert letters(project, name) == letters(project, name, only_mine=True) == spelt
    assert len(history) > 10
    for person, before in reversed(history):
        assert step(project, person)
        assert [export(project, name, only_mine=True) for name in PEOPLE] == before
    assert export(project) == original
    assert desk_of(project).numbered(3) is None
