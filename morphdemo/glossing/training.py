"""Learning a glosser from glossed sentences.

The rankers must learn how far to trust the lexicon on sentences that it has not seen. So each block of sentences is
taken out of the lexicon in turn, parsed as if it were new, and put back.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from morphdemo.core.collector import paused_collector
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.spelling import checksum
from morphdemo.glossing import features, guessing
from morphdemo.glossing.confidence import Calibration, fitted
from morphdemo.glossing.decisions import Guessed, Ranked, decide
from morphdemo.glossing.examples import Example, to_examples
from morphdemo.glossing.features import Describer, Questions
from morphdemo.glossing.glosser import Glosser, find_gaps, rank_guesses, rank_words
from morphdemo.glossing.guessing import Gap, Guesser, Guesses
from morphdemo.glossing.lexicon import Lexicon, Parse, Stem, as_stem
from morphdemo.glossing.ranker import MEMBERS, Lesson, Schedule, learn
from morphdemo.glossing.records import Utterance
from morphdemo.glossing.translations import Bilingual

PARSING = Schedule()
GUESSING = Schedule(hidden=8, decay=2.0)
BLOCKS = 20
LESSON_WORDS = 200
MOST_WORDS = 80_000  # that the rankers learn from; the lexicon learns from all
STEPS = 2 * BLOCKS + 2 * MEMBERS + 1  # that progress is reported in


class _Knowledge:
    """The lexicon and the counts from the translations, from which sentences can be taken out for a while."""

    def __init__(self, examples: Sequence[Example], dictionary: Sequence[Lexeme]) -> None:
        self.lexicon = Lexicon()
        self.bilingual = Bilingual()
        self._entries: dict[Stem, list[Lexeme]] = defaultdict(list)
        for lexeme in dict.fromkeys(dictionary):
            self.lexicon.add_entry(lexeme)
            self._entries[as_stem(lexeme)].append(lexeme)
        self._count(examples, 1)
        self.bilingual.learn_endings(
            (gloss, example.asked.translation) for example in examples for gloss in example.stem_glosses
        )

    def _count(self, examples: Sequence[Example], sign: int) -> None:
        for example in examples:
            self.bilingual.add(example.stem_glosses, example.asked.translation, sign)
            for spelling, parse in zip(example.asked.spellings, example.parses, strict=True):
                if parse:
                    self.lexicon.add(spelling.word, parse, sign)

    @contextmanager
    def without(self, block: Sequence[Example]) -> Iterator[None]:
        """A dictionary is made from the very texts that are glossed, and so lacks none of their stems.

        Half of the stems that only this block has leave it too, or the rankers would learn that no stem is unknown.
        """
        self._count(block, -1)
        stems = {Stem(parse.stem.form, parse.stem.gloss) for example in block for parse in example.parses if parse}
        hidden = [
            lexeme
            for stem in sorted(stems & self._entries.keys())
            if stem not in self.lexicon.allomorphs.rows and checksum(stem.form) % 2
            for lexeme in self._entries[stem]
        ]
        for lexeme in hidden:
            self.lexicon.add_entry(lexeme, -1)
        yield
        for lexeme in hidden:
            self.lexicon.add_entry(lexeme)
        self._count(block, 1)


def _parts(examples: Sequence[Example], parts: int) -> list[Sequence[Example]]:
    ends = np.linspace(0, len(examples), min(parts, len(examples)) + 1).astype(int).tolist()
    return [examples[start:end] for start, end in pairwise(ends)]


def _gap_gloss(gap: Parse, gold: Parse) -> str | None:
    """The gloss that would make a parse with a gap right, if there is one."""
    place = len(gap.prefixes)
    glosses = gold.glosses
    fits = place < len(glosses) and gap.glosses == (*glosses[:place], "", *glosses[place + 1 :])
    return glosses[place] if fits else None


def _right(parses: Sequence[Parse], gold: Parse | None) -> list[bool]:
    """Which candidates are nearest the truth. The last stands for none of them."""
    if not gold:
        return [False] * (len(parses) + 1)
    if gold in parses:
        return [*(parse == gold for parse in parses), False]
    glosses = gold.glosses
    right = [parse.glosses == glosses for parse in parses]
    if not any(right):
        gaps = [not parse.stem.gloss and bool(_gap_gloss(parse, gold)) for parse in parses]
        exact = [gap and parse.stem.surface == gold.stem.surface for gap, parse in zip(gaps, parses, strict=True)]
        right = exact if any(exact) else gaps
    return [*right, not any(right)]


@dataclass
class _Rehearsal:
    """Some sentences, glossed by a lexicon and rankers that have not seen them."""

    questions: Questions
    gold: list[Parse | None]
    words: list[Ranked] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    guesses: Guesses | None = None
    guessed: dict[int, Guessed] = field(default_factory=dict)

    def parsing_lesson(self) -> Lesson:
        pairs = zip(self.questions.parses, self.gold, strict=True)
        return Lesson(self.questions.choices, np.array([right for pair in pairs for right in _right(*pair)]))

    def guessing_lesson(self, guesser: Guesser) -> Lesson:
        self.guesses = guesser.guesses(self.questions, [parses[0][1] for parses in self.words], self.gaps)
        right = []
        for gap, glosses in zip(self.gaps, self.guesses.glosses, strict=True):
            gold = self.gold[gap.word]
            hits = [gold is not None and gloss == gold.stem.gloss for gloss in glosses[:-1]]
            right += [*hits, gold is not None and not any(hits)]
        return Lesson(self.guesses.choices, np.array(right))


def _rehearsals(block: Sequence[Example], knowledge: _Knowledge) -> list[_Rehearsal]:
    describer = Describer(knowledge.lexicon, knowledge.bilingual)
    words = sum(len(example.parses) for example in block)
    return [
        _Rehearsal(
            describer.questions([example.asked for example in part]),
            [parse for example in part for parse in example.parses],
        )
        for part in _parts(block, max(round(words / LESSON_WORDS), 1))[: MOST_WORDS // (BLOCKS * LESSON_WORDS)]
    ]


def _calibration(rehearsals: Iterable[_Rehearsal]) -> Calibration:
    words = []
    morphemes: list[tuple[Sequence[float], bool]] = []
    guesses: list[tuple[Sequence[float], bool]] = []
    for rehearsal in rehearsals:
        for number, (parses, gold) in enumerate(zip(rehearsal.words, rehearsal.gold, strict=True)):
            if not gold:
                continue
            verdict = decide(parses, rehearsal.guessed.get(number, []), rehearsal.questions.new[number])
            glosses = gold.glosses
            if verdict.parse.stem.gloss:
                words.append((verdict.signs(verdict.chance), verdict.parse.glosses == glosses))
            for (chance, morph), *_ in verdict.rivals:
                affix = morph is not verdict.parse.stem
                if morph.gloss:
                    cases = guesses if verdict.unknown and not affix else morphemes
                    cases.append((verdict.signs(chance, affix), morph.gloss in glosses))
    usual = Calibration()
    return Calibration(fitted(usual.word, words), fitted(usual.morpheme, morphemes), fitted(usual.guess, guesses))


@paused_collector()
def train(
    utterances: Sequence[Utterance],
    dictionary: Sequence[Lexeme] = (),
    seed: int = 0,
    report: Callable[[int], None] = lambda step: None,
) -> Glosser:
    """The glosser has the dictionary in its lexicon. `report` is told of each of the STEPS."""
    steps = count(1)

    def advance() -> None:
        report(next(steps))

    examples = to_examples(utterances)
    knowledge = _Knowledge(examples, dictionary)
    blocks = _parts(examples, BLOCKS)
    by_block = []
    for block in blocks:
        with knowledge.without(block):
            by_block.append(_rehearsals(block, knowledge))
        advance()
    rehearsals = [rehearsal for group in by_block for rehearsal in group]
    lessons = [rehearsal.parsing_lesson() for rehearsal in rehearsals]
    parse_ranker, held_out = learn(lessons, features.PRIOR, PARSING, seed, advance)
    for rehearsal, chances in zip(rehearsals, held_out, strict=True):
        rehearsal.words = rank_words(rehearsal.questions, chances)
        rehearsal.gaps = find_gaps(rehearsal.words)

    lessons = []
    for block, group in zip(blocks, by_block, strict=True):
        with knowledge.without(block):
            guesser = Guesser(knowledge.lexicon, knowledge.bilingual)
            lessons += [rehearsal.guessing_lesson(guesser) for rehearsal in group if rehearsal.gaps]
        advance()
    guess_ranker, held_out = learn(lessons, guessing.PRIOR, GUESSING, seed, advance)
    for rehearsal, chances in zip((each for each in rehearsals if each.gaps), held_out, strict=True):
        assert rehearsal.guesses
        words = (gap.word for gap in rehearsal.gaps)
        rehearsal.guessed = dict(zip(words, rank_guesses(rehearsal.guesses, chances), strict=True))

    knowledge.bilingual.prune()
    calibration = _calibration(rehearsals)
    for step in range(next(steps), STEPS + 1):  # few sentences make fewer blocks
        report(step)
    return Glosser(knowledge.lexicon, knowledge.bilingual, parse_ranker, guess_ranker, calibration)
