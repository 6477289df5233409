"""The inventories that a tagger's weights are indexed by."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from morphdemo.core.tags import POS, Tag, format_feats

# Features that share an ending, so that their pairs say more than each alone.
_FUSED = ("Case", "Gender", "Mood", "Number", "Person", "Tense")


@lru_cache(maxsize=50_000)
def parts_of(tag: Tag) -> tuple[str, ...]:
    """What a tag's score is the sum of: its values, each value with its part of speech, and fused pairs."""
    pos, *values = (f"{name}={value}" for name, value in tag.values.items())
    fused = [value for value in values if value.partition("=")[0] in _FUSED]
    return (pos, *values, *(f"{pos}|{value}" for value in values), *map("|".join, combinations(fused, 2)))


@dataclass
class Scheme:
    """The labels that one treebank or project uses, with how often it uses each."""

    lang: str
    tags: dict[Tag, float]
    edits: dict[str, float]
    temperature: float = 1.0
    lemma_temperature: float = 1.0


@dataclass
class Vocabulary:
    letters: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    treebanks: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)

    @cached_property
    def letter_ids(self) -> dict[str, int]:
        return {letter: i for i, letter in enumerate(self.letters)}

    @cached_property
    def part_ids(self) -> dict[str, int]:
        return {part: i for i, part in enumerate(self.parts)}

    @cached_property
    def edit_ids(self) -> dict[str, int]:
        return {edit: i for i, edit in enumerate(self.edits)}


def build_vocabulary(schemes: Mapping[str, Scheme], letters: Iterable[str], rare: float) -> Vocabulary:
    """Combinations of values seen under `rare` times get no weights of their own."""
    parts: Counter[str] = Counter()
    for scheme in schemes.values():
        for tag, count in scheme.tags.items():
            parts.update(dict.fromkeys(parts_of(tag), count))
    return Vocabulary(
        letters=["", *sorted(set(letters) - {""})],  # the first row is for unknown letters
        parts=sorted(part for part, count in parts.items() if "|" not in part or count >= rare),
        edits=sorted({edit for scheme in schemes.values() for edit in scheme.edits}),
        treebanks=list(schemes),
        languages=list(dict.fromkeys(scheme.lang for scheme in schemes.values())),
    )


def scheme_to_json(scheme: Scheme, vocabulary: Vocabulary) -> dict[str, Any]:
    """Tags are stored as numbers into the parts: written out, 42 languages' would take 2 MB."""
    tags = {
        " ".join(str(vocabulary.part_ids[f"{name}={value}"]) for name, value in tag.values.items()): round(count, 4)
        for tag, count in scheme.tags.items()
    }
    return {**vars(scheme), "tags": tags}


def scheme_from_json(data: dict[str, Any], vocabulary: Vocabulary) -> Scheme:
    tags = {}
    for numbers, count in data["tags"].items():
        pos, *values = (vocabulary.parts[int(number)] for number in numbers.split())
        tags[Tag(pos.removeprefix(f"{POS}="), "|".join(values) or format_feats({}))] = count
    return Scheme(**{**data, "tags": tags})
