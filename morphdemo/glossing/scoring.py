"""How well suggestions agree with a person's morphemes and glosses."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from morphdemo.core.morphemes import Morpheme, gloss_line
from morphdemo.glossing.records import GlossedMorpheme, GlossedWord, Utterance
from morphdemo.glossing.spelling import folded, written
from morphdemo.learning.calibration import calibration_error, interval
from morphdemo.learning.task import Tally

_CONFUSIONS = 10


@dataclass(frozen=True)
class GlossScores:
    """A glosser's figures on some sentences. Shares are from 0 to 1."""

    words: int
    accuracy: float  # of words whose whole gloss line is right
    morpheme_accuracy: float  # of the gold glosses that their word was given
    segmentation_f1: float | None  # of the morphemes' forms; None where the gold has no morpheme line
    unseen_words: int  # that were in no training sentence
    unseen_accuracy: float | None
    gaps: float  # of words with a morpheme left unglossed
    calibration_error: float  # of the morphemes' confidences
    word_calibration_error: float
    interval: tuple[float, float]
    # The commonest pairs of a gold gloss and a suggested one. They are grammatical labels only: cards are published.
    confusions: Sequence[tuple[str, str, int]] = ()


def _overlap(first: Iterable[str], second: Iterable[str]) -> int:
    return (Counter(first) & Counter(second)).total()


@dataclass
class Scorer:
    """Gathers the figures, sentence by sentence."""

    seen: Container[str]  # the training sentences' words, in lower case
    tallies: list[Tally] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)
    _words: list[tuple[float, bool]] = field(default_factory=list)
    _morphemes: list[tuple[float, bool]] = field(default_factory=list)
    _unseen: list[bool] = field(default_factory=list)
    _confusions: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, gold: Utterance, suggested: Sequence[GlossedWord | None]) -> None:
        right = []
        for form, morphemes, word in zip(gold.words, gold.analyses, suggested, strict=True):
            if any(morpheme.gloss for morpheme in morphemes):
                # Punctuation counts only where the gold glosses it, and is then glossed as itself.
                right.append(self._add_word(form, morphemes, word) if word else gloss_line(morphemes) == form)
        self.tallies.append(Tally(sum(right), len(right)))

    def _add_word(self, form: str, gold: Sequence[Morpheme], word: GlossedWord) -> bool:
        right = gloss_line(word.analysis) == gloss_line(gold)
        self._words.append((word.confidence, right))
        if written(form).key not in self.seen:
            self._unseen.append(right)
        wanted = [morpheme.gloss for morpheme in gold if morpheme.gloss]
        glossed = [morpheme for morpheme in word.morphemes if morpheme.gloss]
        self._morphemes += [(morpheme.confidence, morpheme.gloss in wanted) for morpheme in glossed]
        self._counts["gaps"] += len(glossed) < len(word.morphemes)
        self._counts["glosses"] += len(wanted)
        self._counts["right glosses"] += _overlap(wanted, (morpheme.gloss for morpheme in glossed))
        if any(morpheme.form for morpheme in gold):
            forms = [[folded(morpheme.form) for morpheme in side] for side in (gold, word.morphemes)]
            self._counts["forms"] += len(gold) + len(word.morphemes)
            self._counts["right forms"] += 2 * _overlap(*forms)
        if len(gold) == len(word.morphemes) > 1:
            for ours, theirs in zip(gold, word.morphemes, strict=True):
                if ours.gloss != theirs.gloss and ours.gloss.isupper() and theirs.gloss.isupper():
                    self._confusions[ours.gloss, theirs.gloss] += 1
        return right

    def scores(self) -> GlossScores:
        counts = self._counts
        words = sum(tally.total for tally in self.tallies)
        return GlossScores(
            words=words,
            accuracy=sum(tally.right for tally in self.tallies) / max(words, 1),
            morpheme_accuracy=counts["right glosses"] / max(counts["glosses"], 1),
            segmentation_f1=counts["right forms"] / counts["forms"] if counts["forms"] else None,
            unseen_words=len(self._unseen),
            unseen_accuracy=fmean(self._unseen) if self._unseen else None,
            gaps=counts["gaps"] / max(words, 1),
            calibration_error=_calibration_error(self._morphemes),
            word_calibration_error=_calibration_error(self._words),
            interval=interval(self.tallies),
            confusions=[(*pair, times) for pair, times in self._confusions.most_common(_CONFUSIONS) if times > 1],
        )


def _calibration_error(judged: Sequence[tuple[float, bool]]) -> float:
    return calibration_error([confidence for confidence, _ in judged], [right for _, right in judged])


class Lookup:
    """The baseline: each word gets the analysis that it has had most often, and a new word gets none."""

    def __init__(self, utterances: Iterable[Utterance]) -> None:
        self.analyses: dict[str, Counter[tuple[Morpheme, ...]]] = defaultdict(Counter)
        for utterance in utterances:
            for word, morphemes in zip(utterance.words, utterance.analyses, strict=True):
                if any(morpheme.gloss for morpheme in morphemes):
                    self.analyses[written(word).key][tuple(morphemes)] += 1

    def _word(self, word: str) -> GlossedWord | None:
        key = written(word).key
        if not key:
            return None
        if key not in self.analyses:
            return GlossedWord((GlossedMorpheme(key, "", "", 0.0, unknown=True),), 0.0)
        [(morphemes, times)] = self.analyses[key].most_common(1)
        share = times / self.analyses[key].total()
        return GlossedWord(tuple(GlossedMorpheme(*morpheme, share) for morpheme in morphemes), share)

    def gloss(self, utterances: Iterable[Utterance]) -> Iterator[list[GlossedWord | None]]:
        for utterance in utterances:
            yield [self._word(word) for word in utterance.words]
