"""The glosser: a lexicon that can change at any time, and learnt weights that choose among its parses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from morphdemo.core.collector import paused_collector
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.morphemes import Morpheme
from morphdemo.glossing import features, guessing
from morphdemo.glossing.alignment import GlossAligner
from morphdemo.glossing.confidence import Calibration, confidence
from morphdemo.glossing.decisions import (
    BLIND_GUESS_WORTH_SHOWING,
    GUESS_WORTH_SHOWING,
    NEGLIGIBLE,
    Guessed,
    Ranked,
    Verdict,
    corrected,
    decide,
    likeliest_gap,
    ranked,
)
from morphdemo.glossing.features import Asked, Describer, Questions
from morphdemo.glossing.guessing import Gap, Guesser, Guesses, as_written
from morphdemo.glossing.lexicon import Lexicon, Parse
from morphdemo.glossing.ranker import Floats, Ranker
from morphdemo.glossing.records import Alternative, GlossedMorpheme, GlossedWord, Reading, Utterance
from morphdemo.glossing.spelling import Written, spoken, written
from morphdemo.glossing.translations import Bilingual, Translation

RUNNERS_UP = 4
SUREST_GUESS = 0.75  # no word of a translation is surer to be the gloss that the linguist would choose
_BATCH_WORDS = 2_000
_MOST_WORDS_KEPT = 20_000  # different words whose parses are kept between sentences


def rank_words(questions: Questions, chances: Floats) -> list[Ranked]:
    listed = chances.tolist()
    starts = questions.choices.starts.tolist()
    return [
        ranked(parses, listed[start : start + len(parses)])
        for start, parses in zip(starts, questions.parses, strict=True)
    ]


def find_gaps(words: Sequence[Ranked]) -> list[Gap]:
    return [Gap(number, parse) for number, parses in enumerate(words) if (parse := likeliest_gap(parses))]


def rank_guesses(guesses: Guesses, chances: Floats) -> Iterator[Guessed]:
    listed = chances.tolist()
    for start, glosses in zip(guesses.choices.starts.tolist(), guesses.glosses, strict=True):
        totals: dict[str, float] = {}
        for gloss, chance in zip(glosses[:-1], listed[start : start + len(glosses)], strict=False):
            totals[gloss] = totals.get(gloss, 0.0) + chance
        best = sorted(((chance, gloss) for gloss, chance in totals.items()), reverse=True)
        yield [(chance, gloss) for chance, gloss in best[:RUNNERS_UP] if chance > 0.005]


@dataclass(eq=False)
class Glosser:
    """Suggests morphemes and glosses. One that was never trained works too, from its lexicon and general weights."""

    lexicon: Lexicon = field(default_factory=Lexicon)
    bilingual: Bilingual = field(default_factory=Bilingual)
    parse_ranker: Ranker = field(default_factory=lambda: Ranker.untrained(features.PRIOR))
    guess_ranker: Ranker = field(default_factory=lambda: Ranker.untrained(guessing.PRIOR))
    calibration: Calibration = field(default_factory=Calibration)

    def __post_init__(self) -> None:
        self._corrections: dict[str, Parse] = {}  # by word
        self._forget_parses()

    def _forget_parses(self) -> None:
        self._describer = Describer(self.lexicon, self.bilingual)
        self._guesser = Guesser(self.lexicon, self.bilingual)

    def _catch_up(self) -> None:
        stale = self._describer.revision != self.lexicon.revision
        if stale or self._describer.word.cache_info().currsize > _MOST_WORDS_KEPT:
            self._forget_parses()

    def with_dictionary(self, dictionary: Iterable[Lexeme]) -> "Glosser":
        """A glosser with the same weights, and a lexicon of its own that has these entries and no others."""
        glosser = replace(self, lexicon=self.lexicon.copy())
        glosser.set_dictionary(dictionary)
        return glosser

    @paused_collector()
    def set_dictionary(self, dictionary: Iterable[Lexeme]) -> None:
        wanted = dict.fromkeys(dictionary)
        for lexeme in [lexeme for lexeme in self.lexicon.entries.row(None) if lexeme not in wanted]:
            self.lexicon.add_entry(lexeme, -1)
        for lexeme in wanted:
            if not self.lexicon.entries.count(None, lexeme):
                self.lexicon.add_entry(lexeme)

    def parse(self, word: str, morphemes: Sequence[Morpheme]) -> Parse | None:
        """An analysis as a stem and its affixes. None if there is no analysis, or no word."""
        key = written(word).key
        given = self._given(key, morphemes) if key else ()
        return self.lexicon.parse(word, given) if given else None

    def learn(self, word: str, morphemes: Sequence[Morpheme]) -> None:
        """Add a word's analysis to the lexicon, so that its morphemes are known in other words too."""
        if (parse := self.parse(word, morphemes)) and parse.stem.gloss:
            self.lexicon.add(word, parse)

    def correct(self, word: str, morphemes: Sequence[Morpheme]) -> None:
        """Learn an analysis, and put it first for this word, whatever the weights say."""
        self.learn(word, morphemes)
        self.prefer(word, morphemes)

    def prefer(self, word: str, morphemes: Sequence[Morpheme]) -> None:
        """Put an analysis first for a word. With no morphemes, leave the choice to the weights again."""
        if parse := self.parse(word, morphemes):
            self._corrections[written(word).key] = parse
        else:
            self._corrections.pop(written(word).key, None)

    def gloss(self, utterances: Iterable[Utterance]) -> Iterator[list[GlossedWord | None]]:
        """A suggestion for each word, and None for punctuation. It keeps whatever analysis a word already has."""
        batch: list[Utterance] = []
        words = 0
        for utterance in utterances:
            batch.append(utterance)
            words += len(utterance.words) + 1
            if words >= _BATCH_WORDS:
                yield from self._gloss_batch(batch)
                batch = []
                words = 0
        yield from self._gloss_batch(batch)

    @paused_collector()
    def _gloss_batch(self, utterances: Sequence[Utterance]) -> list[list[GlossedWord | None]]:
        self._catch_up()
        sentences = [spoken(utterance.words) for utterance in utterances]
        asked = list(map(self._asked, utterances, sentences))
        answers = iter(self._answers(asked) if any(sentences) else ())
        return [
            [next(answers) if place in words else None for place in range(len(utterance.words))]
            for utterance, words in zip(utterances, sentences, strict=True)
        ]

    def _asked(self, utterance: Utterance, words: dict[int, Written]) -> Asked:
        analyses = utterance.analyses
        given = [self._given(word.key, analyses[place]) if analyses else () for place, word in words.items()]
        return Asked(list(words.values()), given, Translation(utterance.translation))

    def _given(self, word: str, morphemes: Sequence[Morpheme]) -> tuple[Morpheme, ...]:
        """What is there of a word's analysis. Glosses with no morphemes are matched with its letters."""
        if any(morpheme.form for morpheme in morphemes):
            return tuple(morphemes)
        glosses = tuple(morpheme.gloss for morpheme in morphemes)
        if not any(glosses):
            return ()
        self._catch_up()
        for parse in self._describer.word(word, ()).parses:
            if len(parse.glosses) == len(glosses) and all(
                gloss in ("", wanted) for gloss, wanted in zip(parse.glosses, glosses, strict=True)
            ):
                forms: Sequence[str] = [morph.form for morph in parse.morphs]
                break
        else:
            forms = GlossAligner(known=self.lexicon.spellings_of(glosses)).cut(word, glosses)
        return tuple(morpheme._replace(form=form) for morpheme, form in zip(morphemes, forms, strict=True))

    def _answers(self, asked: Sequence[Asked]) -> list[GlossedWord]:
        questions = self._describer.questions(asked)
        words = rank_words(questions, self.parse_ranker.chances(questions.choices))
        given = [morphemes for sentence in asked for morphemes in sentence.given]
        if self._corrections:
            for number, spelling in enumerate(questions.spellings):
                if spelling.key in self._corrections and not given[number]:
                    words[number] = corrected(words[number], self._corrections[spelling.key])
        guessed: dict[int, Guessed] = {}
        if gaps := find_gaps(words):
            guesses = self._guesser.guesses(questions, [parses[0][1] for parses in words], gaps)
            ranked_guesses = rank_guesses(guesses, self.guess_ranker.chances(guesses.choices))
            guessed = dict(zip((gap.word for gap in gaps), ranked_guesses, strict=True))
        # Without counts from translations, `the` looks as good a guess as any other word.
        least = GUESS_WORTH_SHOWING if self.bilingual.words else BLIND_GUESS_WORTH_SHOWING
        return [
            self._answer(decide(parses, guessed.get(number, []), new, least), spelling.word, morphemes)
            for number, (parses, new, spelling, morphemes) in enumerate(
                zip(words, questions.new, questions.spellings, given, strict=True)
            )
        ]

    def _answer(self, verdict: Verdict, word: str, given: Sequence[Morpheme]) -> GlossedWord:
        parse = verdict.parse
        analysis = parse.morphemes
        if given:  # forms and boundaries stay exactly as they were written
            analysis = tuple(old._replace(gloss=new.gloss) for old, new in zip(given, analysis, strict=True))
        morphemes = []
        for morpheme, rivals in zip(analysis, verdict.rivals, strict=True):
            chance, morph = rivals[0]
            unknown = verdict.unknown and morph is parse.stem
            weights = self.calibration.guess if unknown else self.calibration.morpheme
            sureness = confidence(weights, verdict.signs(chance, morph is not parse.stem)) if morph.gloss else 0.0
            if unknown and not given and morph.gloss[:1].isupper():  # a name keeps its capital
                morpheme = morpheme._replace(form=as_written(word, parse))
            if unknown and morph.gloss != morpheme.form:
                sureness = min(sureness, SUREST_GUESS)
            runners_up: tuple[Alternative, ...] = ()
            if len(rivals) > 1:
                scale = min(1.0, (1 - sureness) / max(1 - chance, NEGLIGIBLE))
                others = rivals[1 : RUNNERS_UP + 1]
                runners_up = tuple([Alternative(other.form, other.gloss, share * scale) for share, other in others])
            morphemes.append(GlossedMorpheme(*morpheme, sureness, runners_up, unknown))
        least = min([morpheme.confidence for morpheme in morphemes])
        sureness = min(confidence(self.calibration.word, verdict.signs(verdict.chance)), least)
        scale = min(1.0, (1 - sureness) / max(1 - verdict.chance, NEGLIGIBLE))
        readings = [Reading(other.morphemes, share * scale) for share, other in verdict.runners_up[:RUNNERS_UP]]
        return GlossedWord(tuple(morphemes), sureness, tuple(readings))
