"""Made-up sentences for what treebanks of news lack: I and you, questions, commands, and common words' other forms."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import Tag
from morphdemo.tagging.table_words import TableWord
from morphdemo.tagging.training import Example

QUESTION_MARKS = ("?", "؟", ";", "？")
_SUBSTITUTED = 0.08  # of the words that have a table's tag
_ANY_TAG = 0.2  # how often a lemma is learnt under a wrong tag, so that a tagging error does not spoil it
_LONGEST_PREDICATE = 5
_UNDOUBTED = 0.05  # how often a word that is right is drawn, against one that is wrong


class _Word(NamedTuple):
    form: str
    tag: Tag | None
    lemma: str | None


def _word_at(example: Example, place: int) -> _Word:
    return _Word(example.forms[place], example.tags[place], example.lemmas[place])


def _capitalised(form: str) -> str:
    first = form[0].upper()
    return first + form[1:] if first.lower() == form[0] else form


def _addresses(tag: Tag | None) -> bool:
    return tag is not None and tag.upos in ("VERB", "AUX") and ("Person=1" in tag.feats or "Person=2" in tag.feats)


def is_everyday(example: Example) -> bool:
    return example.forms[-1] in QUESTION_MARKS or any(map(_addresses, example.tags))


def _subject_pronouns(sentences: Sequence[Sentence]) -> dict[tuple[str, str], list[_Word]]:
    """By person and number."""
    pronouns = defaultdict(list)
    for word in (word for sentence in sentences for word in sentence.words):
        # Polite pronouns often take the third person.
        if word.deprel == "nsubj" and word.upos == "PRON" and "Polite=Form" not in word.feats and (tag := word.tag):
            form = word.form.lower() if word.lemma.islower() else word.form
            if form.isalpha() and "Case=Acc" not in word.feats:
                person = tag.features.get("Person", ""), tag.features.get("Number", "")
                pronouns[person].append(_Word(form, tag, word.lemma))
    return pronouns


class _Pool:
    """Table words to draw by their weights."""

    def __init__(self, words: Sequence[TableWord], weights: Iterable[float] = ()) -> None:
        self.words = words
        self.cumulative = list(accumulate(weights or (word.weight for word in words)))

    def draw(self, rng: random.Random) -> TableWord:
        return rng.choices(self.words, cum_weights=self.cumulative)[0]


class Everyday:
    """Puts a language's table words into its treebank's sentences, into short ones of their own, and alone."""

    def __init__(self, sentences: Sequence[Sentence], examples: Sequence[Example], words: Sequence[TableWord]) -> None:
        self.examples = examples
        self.words = _Pool(words)
        by_tag = defaultdict(list)
        personal = defaultdict(list)
        for word in words:
            for tag in word.readings if word.lemma else ():
                if word.settled:
                    by_tag[tag].append(word)
                if _addresses(tag):
                    personal[tag].append(word)
        self.by_tag = {tag: _Pool(alike) for tag, alike in by_tag.items()}
        self.personal = {tag: _Pool(alike) for tag, alike in personal.items()}
        # The present is commonest, and a sentence seldom opens with a subjunctive.
        self.personal_weights = list(
            accumulate(
                len(alike) * (0.3 if "Mood=Sub" in tag.feats else 3 if "Tense=Pres" in tag.feats else 1)
                for tag, alike in personal.items()
            )
        )
        self.pronouns = _subject_pronouns(sentences)
        self.predicates = [
            (example, place)
            for example in examples
            for place, tag in enumerate(example.tags)
            if tag and tag.upos in ("VERB", "AUX") and "Person=" in tag.feats
        ]
        self.signs = {example.forms[-1]: _word_at(example, -1) for example in examples}
        self.tags_of: dict[str, list[Tag]] = defaultdict(list)
        for tag in Counter(tag for example in examples for tag in example.tags if tag).elements():
            self.tags_of[tag.upos].append(tag)

    @property
    def common(self) -> list[TableWord]:
        """The words whose lemmas are to be learnt by heart."""
        return [word for word in self.words.words if word.common and word.lemma]

    def dwell_on(self, doubts: Mapping[TableWord, float]) -> None:
        """Draw words that stand alone the more often, the more their lemmas are in doubt."""
        words = self.words.words
        self.words = _Pool(words, [word.weight**0.5 * (_UNDOUBTED + doubts.get(word, 0)) for word in words])

    def substitute(self, example: Example, rng: random.Random) -> Example:
        """The sentence with a few words replaced by others that can have the same tag."""
        forms = list(example.forms)
        lemmas = list(example.lemmas)
        readings: dict[int, Sequence[Tag]] = {}
        for place, tag in enumerate(example.tags):
            if tag and tag.upos != "AUX" and rng.random() < _SUBSTITUTED and tag in self.by_tag:
                word = self.by_tag[tag].draw(rng)
                forms[place] = _capitalised(word.form) if forms[place][0].isupper() else word.form
                lemmas[place] = word.lemma
                # A treebank may leave out a feature that this word does not mark, as gender in `grande`.
                readings[place] = [other for other in word.readings if _within(other, tag)]
        return replace(example, forms=forms, lemmas=lemmas, readings=readings)

    def alone(self, rng: random.Random) -> Example:
        """One word as a sentence: mostly a table's, else any of the treebank's, as people try those too."""
        if rng.random() < 0.1:
            example = rng.choice(self.examples)
            form, tag, lemma = _word_at(example, rng.randrange(len(example.forms)))
            return Example([form], [tag], [lemma])
        word = self.words.draw(rng)
        fitting = word.readings[:3] if word.readings and rng.random() > _ANY_TAG else self.tags_of.get(word.upos)
        form = _capitalised(word.form) if rng.random() < 0.1 else word.form
        return Example([form], [rng.choice(fitting) if fitting else None], [word.lemma], readings={0: word.readings})

    @property
    def can_address(self) -> bool:
        return bool(self.personal and self.predicates)

    def address(self, rng: random.Random) -> Example:
        """A statement, question or command: a first- or second-person verb, then the rest of some real predicate."""
        (tag,) = rng.choices(list(self.personal), cum_weights=self.personal_weights)
        word = self.personal[tag].draw(rng)
        verb = _Word(word.form, tag, word.lemma)
        features = tag.features
        command = features.get("Mood") == "Imp"
        question = not command and "?" in self.signs and rng.random() < 0.3
        opening = [verb]
        pronouns = self.pronouns.get((features["Person"], features.get("Number", "")))
        if pronouns and not command and rng.random() < 0.6:
            opening.insert(int(question and rng.random() < 0.5), rng.choice(pronouns))
        source, place = rng.choice(self.predicates)
        rest = range(place + 1, len(source.forms) - 1)[: rng.randint(0, _LONGEST_PREDICATE)]
        sign = "?" if question else "!" if command and rng.random() < 0.5 else "."
        words = [*opening, *(_word_at(source, i) for i in rest), self.signs.get(sign) or _word_at(source, -1)]
        forms = [_capitalised(words[0].form), *(other.form for other in words[1:])]
        readings: dict[int, Sequence[Tag]] = {
            opening.index(verb): [other for other in word.readings if _same_cell(other, tag)]
        }
        return Example(forms, [other.tag for other in words], [other.lemma for other in words], readings=readings)


def _within(smaller: Tag, larger: Tag) -> bool:
    return smaller.upos == larger.upos and set(smaller.feats.split("|")) <= set(larger.feats.split("|"))


def _same_cell(tag: Tag, other: Tag) -> bool:
    """Whether two verbs' tags differ only in what a made-up sentence cannot show."""
    features = tag.features
    others = other.features
    return all(features.get(name) == others.get(name) for name in ("Person", "Number", "Mood"))
