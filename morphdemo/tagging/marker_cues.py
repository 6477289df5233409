"""What in a word's spelling may mark its features. A cue is a name with a strength; stored weights depend on both."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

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


def lemma_cues(word: str, lemma: str) -> Cues:
    """What a lemma adds: its inherent features, such as gender, and where the word's affixes begin."""
    identity = fold(lemma)
    word = bare(word)
    lemma = bare(lemma)
    cues = {
        f"lemma {identity}": 1.8,
        f"lemma end {lemma[-1:]}": 1.0,
        f"lemma end2 {lemma[-2:]}": 1.0,
        f"lemma end3 {lemma[-3:]}": 0.75,
        f"lemma start {lemma[:2]}": 0.75,
    }
    if aligned := align(word, lemma):
        cues[f"same {word == lemma}"] = 1.5
        cues[f"changed inside {min(aligned.changed_inside, 2)}"] = 0.75
        sides = (
            ("prefix", f"^{aligned.form_prefix}|", aligned.lemma_prefix),
            ("suffix", f"|{aligned.form_suffix}$", aligned.lemma_suffix),
        )
        for side, affix, replaced in sides:
            cues |= {f"{side} {affix}": 1.5, f"{side} {affix} for {replaced}": 1.5}
            cues |= {f"in {side} {stretch}": 0.75 for stretch in stretches(affix, (1, 2, 3))}
    return cues
