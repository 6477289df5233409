"""What in a word's spelling may mark its features. A cue is a name with a strength; stored weights depend on both."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from morphdemo.core.morphemes import is_grammatical, parse_morphemes
from morphdemo.core.sentences import SEGMENTS, Row
from morphdemo.core.spelling import fold, stretches, word_key
from morphdemo.tagging.dictionary import align, bare
from morphdemo.tokenizing.perceptron import hash_of

Cues = dict[str, float]
Affixes = Mapping[int, Sequence[int]]  # the glosses that a spelling has had, all as hashes
EDGE = "#"  # stands before and after a sentence
_LONGEST_AFFIX = 6


def find_affixes(words: Iterable[Row]) -> Affixes:
    """From the words that are cut into morphemes. Treebanks keep the morphemes' glosses under the word's."""
    glosses = defaultdict(set)
    for word in words:
        morphemes = word.morphemes
        if morphemes and not any(morpheme.gloss for morpheme in morphemes):
            morphemes = parse_morphemes(word.note(SEGMENTS) or "", word.gloss)
        longest = max((len(morpheme.form) for morpheme in morphemes), default=0)
        for form, gloss, _ in morphemes if len(morphemes) > 1 else ():
            if is_grammatical(gloss) if gloss else len(form) < longest:
                glosses[hash_of(word_key(form))].add(hash_of(gloss or form))
    return {spelling: sorted(its_glosses) for spelling, its_glosses in glosses.items()}


def _affix_cues(word: str, affixes: Affixes) -> Cues:
    """Allomorphs share a cue, since they share a gloss."""
    cues = {}
    for stretch in stretches(word, range(1, _LONGEST_AFFIX + 1)):
        place = "first" if word.startswith(stretch) else "last" if word.endswith(stretch) else "inner"
        for gloss in affixes.get(hash_of(stretch), ()):
            # A single letter is in many words by chance.
            cues[f"gloss {gloss} {place}"] = 0.3 if len(stretch) == 1 else 0.8
    return cues


def word_cues(word: str, affixes: Affixes) -> Cues:
    """
    >>> [cue for cue in word_cues("Ab", {}) if cue.startswith(("end", "inner"))]
    ['end b$', 'end ab$', 'end ^ab$', 'inner ab']
    """
    low = fold(word)
    bounded = f"^{low}$"
    reaches = range(2, _LONGEST_AFFIX + 1)
    return {
        "always": 1.0,
        f"word {low}": 1.0,
        f"shape {word[:1].isupper()} {word.isalpha()} {word[:1].isdigit()}": 1.0,
        f"length {min(len(word) // 2, 6)}": 0.5,
        **{f"end {bounded[-reach:]}": 1.0 for reach in reaches},
        **{f"start {bounded[:reach]}": 0.8 for reach in reaches},
        **{f"inner {stretch}": 0.4 for stretch in stretches(low, (2, 3, 4))},
        **(_affix_cues(low, affixes) if affixes else {}),
    }


def neighbour_cues(side: str, neighbour: str) -> Cues:
    """Agreement shows in a neighbour's prefix or suffix."""
    low = fold(neighbour)
    return {f"{side} word {low}": 0.5, f"{side} end {low[-2:]}": 0.5, f"{side} start {low[:2]}": 0.3}


class _Lemma(NamedTuple):
    """It has inherent features, such as gender."""

    spelling: str

    def cues(self) -> Cues:
        letters = bare(self.spelling)
        return {
            f"lemma {fold(self.spelling)}": 1.8,
            f"lemma end {letters[-1:]}": 1.0,
            f"lemma end2 {letters[-2:]}": 1.0,
            f"lemma end3 {letters[-3:]}": 0.75,
            f"lemma start {letters[:2]}": 0.75,
        }


class _Stem(NamedTuple):
    is_lemma: bool
    changed_inside: int

    def cues(self) -> Cues:
        return {f"same {self.is_lemma}": 1.5, f"changed inside {self.changed_inside}": 0.75}


class _Affix(NamedTuple):
    side: str
    spelling: str
    replaced: str  # what the lemma has there

    def cues(self) -> Cues:
        return {
            f"{self.side} {self.spelling}": 1.5,
            f"{self.side} {self.spelling} for {self.replaced}": 1.5,
            **{f"in {self.side} {stretch}": 0.75 for stretch in stretches(self.spelling, (1, 2, 3))},
        }


Piece = _Lemma | _Stem | _Affix


def pieces(word: str, lemma: str) -> list[Piece]:
    """A word as its lemma cuts it. Pieces recur in many words, so their cues need be read only once."""
    letters = bare(word)
    if not (aligned := align(letters, bare(lemma))):
        return [_Lemma(lemma)]
    return [
        _Lemma(lemma),
        _Stem(letters == bare(lemma), min(aligned.changed_inside, 2)),
        _Affix("prefix", f"^{aligned.form_prefix}|", aligned.lemma_prefix),
        _Affix("suffix", f"|{aligned.form_suffix}$", aligned.lemma_suffix),
    ]


def lemma_cues(word: str, lemma: str) -> Cues:
    return {cue: strength for piece in pieces(word, lemma) for cue, strength in piece.cues().items()}
