"""Turning glossed sentences into parses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from morphdemo.core.morphemes import Morpheme
from morphdemo.glossing.alignment import GlossAligner, surface_morphs
from morphdemo.glossing.features import Asked
from morphdemo.glossing.lexicon import Lexicon, Parse
from morphdemo.glossing.records import Utterance
from morphdemo.glossing.spelling import spoken
from morphdemo.glossing.translations import Translation


class Example(NamedTuple):
    """A sentence without its punctuation, and the parse of each word whose stem is glossed."""

    asked: Asked
    parses: list[Parse | None]

    @property
    def stem_glosses(self) -> list[str]:
        return [parse.stem.gloss for parse in self.parses if parse]


class Analysed(NamedTuple):
    """A word in lower case, with a person's analysis."""

    word: str
    morphemes: tuple[Morpheme, ...]

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(morpheme.form for morpheme in self.morphemes)

    @property
    def glosses(self) -> tuple[str, ...]:
        return tuple(morpheme.gloss for morpheme in self.morphemes)


def _with_forms(words: Sequence[Analysed]) -> dict[Analysed, tuple[Morpheme, ...]]:
    """Each word's morphemes. Where only glosses are given, the word is cut to match them."""
    morphemes = {analysed: analysed.morphemes for analysed in words}
    if uncut := [analysed for analysed in words if not any(analysed.forms)]:
        known = [
            pair
            for analysed in words
            if any(analysed.forms)
            for pair in zip(analysed.glosses, surface_morphs(analysed.word, analysed.forms), strict=True)
        ]
        aligner = GlossAligner([(analysed.word, analysed.glosses) for analysed in uncut], known)
        for analysed in uncut:
            pairs = zip(analysed.morphemes, aligner.cut(analysed.word, analysed.glosses), strict=True)
            morphemes[analysed] = tuple(morpheme._replace(form=form) for morpheme, form in pairs)
    return morphemes


def parse_all(words: Iterable[Analysed]) -> dict[Analysed, Parse]:
    """The parses of those words whose stems are glossed."""
    morphemes = _with_forms([analysed for analysed in dict.fromkeys(words) if analysed.word and any(analysed.glosses)])
    # Which morpheme is a word's stem depends on how widespread each one is, so they are all counted first.
    counted = Lexicon()
    for analysis in morphemes.values():
        for morpheme in analysis:
            counted.spread.add(morpheme.gloss, morpheme.form, 1)
    parses = {analysed: counted.parse(analysed.word, analysis) for analysed, analysis in morphemes.items()}
    return {analysed: parse for analysed, parse in parses.items() if parse.stem.gloss}


def to_examples(utterances: Sequence[Utterance]) -> list[Example]:
    """The sentences that have something to teach."""
    sentences = [spoken(utterance.words) for utterance in utterances]
    analyses = [
        [Analysed(spelling.key, tuple(utterance.analyses[place])) for place, spelling in words.items()]
        for utterance, words in zip(utterances, sentences, strict=True)
    ]
    glossed = parse_all(analysed for sentence in analyses for analysed in sentence)
    return [
        Example(
            Asked(list(words.values()), [()] * len(words), Translation(utterance.translation)),
            [glossed.get(analysed) for analysed in sentence],
        )
        for utterance, words, sentence in zip(utterances, sentences, analyses, strict=True)
        if any(analysed in glossed for analysed in sentence)
    ]
