"""Lemmas of several words, such as `look after`, `s'appeler` and `mother-in-law`."""

import re
from collections import Counter
from collections.abc import Iterable

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.inflection.shapes import Shapes

_JOINT = re.compile(r"(?<=\S)[ '’-](?=\S)")
_FEWEST_LEMMAS = 5
_LEAST_SHARE = 0.003
_LONGEST_PARTICLE = 2
_LEAST_CHANCE = 0.05  # that a word is of the lemma's part of speech


def kinds_of(lemma: str, pos: str) -> set[str]:
    """The part of speech with each way in which the lemma's words are joined.

    >>> sorted(kinds_of("s’en aller", "V")), kinds_of("-ka", "N")
    (['V ', "V'"], set())
    """
    return {pos + joint.replace("’", "'") for joint in _JOINT.findall(lemma)}


def learnable_kinds(entries: Iterable[Entry], fewest: int = _FEWEST_LEMMAS) -> list[str]:
    """The kinds that come often enough among training forms for a network to learn which word changes."""
    lemmas = {(entry.lemma, part_of_speech(entry.cell)) for entry in entries}
    totals = Counter(pos for _, pos in lemmas)
    counts = Counter(kind for lemma, pos in lemmas for kind in kinds_of(lemma, pos))
    return sorted(kind for kind, count in counts.items() if count >= max(fewest, _LEAST_SHARE * totals[kind[:-1]]))


def around_head(lemma: str, pos: str, shapes: Shapes) -> tuple[str, str, str]:
    """The word that is likeliest to inflect, with what stands before and after it: the first that can be a `pos`."""
    words = lemma.split(" ")
    content = [i for i, word in enumerate(words) if len(word) > _LONGEST_PARTICLE] or [0]
    head = next((i for i in content if shapes.guess(words[i])[0].get(pos, 0) > _LEAST_CHANCE), content[0])
    return " ".join([*words[:head], ""]), words[head], " ".join(["", *words[head + 1 :]])
