"""Glossing the app's sentences: only what is blank is filled."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

from morphdemo.core.morphemes import Morpheme, parse_morphemes
from morphdemo.core.sentences import Row, Sentence, Tier
from morphdemo.formats.files import Json
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.records import GlossedMorpheme, GlossedWord, Utterance

_DIGITS = 4


def to_utterance(sentence: Sentence, with_analyses: bool = True) -> Utterance:
    analyses = [row.morphemes for row in sentence.words] if with_analyses else []
    return Utterance(sentence.forms, sentence.translation, analyses)


def has_glosses(sentence: Sentence) -> bool:
    return any(morpheme.gloss for row in sentence.words for morpheme in row.morphemes)


def reviewed_glosses(sentences: Iterable[Sentence]) -> list[Sentence]:
    """The sentences that a person has glossed, without any guesses.

    Where no word has morpheme glosses, as in many treebanks, the words' own glosses stand in for them.
    """
    reviewed = [sentence.without_guesses() for sentence in sentences]
    if not any(map(has_glosses, reviewed)):
        reviewed = [sentence.copy() for sentence in reviewed]
        for sentence in reviewed:
            for row in sentence.words:
                row.set_morphemes(parse_morphemes("", row.gloss))
    return list(filter(has_glosses, reviewed))


class GlossedSentence(NamedTuple):
    """A sentence with its blanks filled, and the suggestion for each word that had any."""

    sentence: Sentence
    words: Sequence[GlossedWord | None]

    def to_json(self) -> Json:
        words = [_word_json(row, word) for row, word in zip(self.sentence.words, self.words, strict=True)]
        return {"text": self.sentence.text, "translation": self.sentence.translation, "words": words}


def _morpheme_json(morpheme: GlossedMorpheme) -> Json:
    runners_up = [other._asdict() | {"confidence": round(other.confidence, _DIGITS)} for other in morpheme.runners_up]
    return morpheme._asdict() | {"confidence": round(morpheme.confidence, _DIGITS), "runners_up": runners_up}


def _word_json(row: Row, word: GlossedWord | None) -> Json:
    if not word:
        return {"form": row.form, "suggested": False, "morphemes": [morpheme._asdict() for morpheme in row.morphemes]}
    return {
        "form": row.form,
        "suggested": True,
        "morphemes": [_morpheme_json(morpheme) for morpheme in word.morphemes],
        "confidence": round(word.confidence, _DIGITS),
        "runners_up": [
            {"morphemes": [morpheme._asdict() for morpheme in morphemes], "confidence": round(confidence, _DIGITS)}
            for morphemes, confidence in word.runners_up
        ],
    }


def _fill(row: Row, given: Sequence[Morpheme], word: GlossedWord | None, mark: bool) -> GlossedWord | None:
    if not word:
        return None
    is_cut = any(morpheme.form for morpheme in given)
    # A word's glosses share one mark, so a guess among a person's glosses would make theirs guesses too.
    keeps_glosses = mark and any(morpheme.gloss for morpheme in given) and Tier.GLOSSES not in row.guessed
    if is_cut and (keeps_glosses or all(morpheme.gloss for morpheme in given)):
        return None
    filled = word.analysis
    if keeps_glosses:
        filled = [new._replace(gloss=old.gloss) for old, new in zip(given, filled, strict=True)]
    row.set_morphemes(filled)
    if mark:
        tiers = set() if is_cut else {Tier.MORPHEMES}
        if not keeps_glosses and any(morpheme.gloss for morpheme in filled):
            tiers.add(Tier.GLOSSES)
        row.set_guessed(row.guessed | tiers)
    return word


def gloss_sentences(glosser: Glosser, sentences: Iterable[Sentence], mark: bool = True) -> Iterator[GlossedSentence]:
    """Fill the sentences' blank morphemes and glosses in place. With `mark`, what is filled is marked as guessed."""
    asked, answered = tee((sentence, to_utterance(sentence)) for sentence in sentences)
    suggestions = glosser.gloss(utterance for _, utterance in asked)
    for words, (sentence, utterance) in zip(suggestions, answered, strict=True):
        columns = zip(sentence.words, utterance.analyses, words, strict=True)
        yield GlossedSentence(sentence, [_fill(row, given, word, mark) for row, given, word in columns])
