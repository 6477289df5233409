"""A table's cells in words. The line `noun; nominative, genitive; singular, plural` gives four."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from morphdemo import limits
from morphdemo.core.cell_labels import own_terms
from morphdemo.core.cells import DIMENSIONS, OTHER, dimension, make_cell, meaning, parse_groups, part_of_speech, rank
from morphdemo.core.terms import read_terms
from morphdemo.errors import UserError

Line = tuple[tuple[str, ...], ...]  # groups of tags, of which a cell takes one each


def _alternatives(group: str, own: dict[str, str]) -> list[str]:
    """
    >>> [_alternatives(group, {}) for group in ("NOM OBV", "past perfective, present", "1st person 2nd person")]
    [['NOM', 'OBV'], ['PST;PFV', 'PRS'], ['1', '2']]
    """
    choices = []
    for part in filter(None, map(str.strip, _split_outside_brackets(group))):
        if part.lower() in own:
            choices.append(own[part.lower()])
        elif part == part.upper():
            choices += map(str, parse_groups(part.replace(" ", ";")))
        else:
            tags = read_terms(part, own_tags=True)
            if not tags:
                raise UserError(f"“{part}” does not name a value, such as “genitive” or “1st person”.")
            dimensions = list(map(dimension, tags))
            is_a_list = len(set(dimensions)) < len(tags) and OTHER not in dimensions
            choices += tags if is_a_list else [";".join(tags)]
    return choices


def _split_outside_brackets(group: str) -> list[str]:
    parts = [""]
    for letter in group:
        if letter == "," and parts[-1].count("(") <= parts[-1].count(")"):
            parts.append("")
        else:
            parts[-1] += letter
    return parts


def expand(definition: str, lang: str = "") -> list[str]:
    """Every combination of one value from each group of a line. `lang` adds its own terms, such as "prepositional".

    >>> expand("noun; nominative, essive; singular\\nV; 1 2")
    ['N;NOM;SG', 'N;ESS;SG', 'V;1', 'V;2']
    """
    own = {name.lower(): tag for tag, name in reversed(own_terms(lang).items())}
    cells: dict[str, None] = {}
    for number, line in enumerate(definition.splitlines(), 1):
        limits.check(len(line), limits.WORD_LETTERS, f"Line {number}", "letters")
        first, *others = line.split(";")
        groups = [_alternatives("N" if first.strip() == "n" else first, own), *(_alternatives(g, own) for g in others)]
        if not (groups := list(filter(None, groups))):
            continue
        limits.check(len(cells) + math.prod(map(len, groups)), limits.TABLE_CELLS, "The table", "cells")
        named = [make_cell(";".join(tags)) for tags in product(*groups)]
        if "X" in map(part_of_speech, named):
            raise UserError(f"Begin line {number} with a part of speech, as in: noun; nominative, genitive; singular")
        cells |= dict.fromkeys(named)
    return list(cells)


def _merged(lines: set[Line], place: int) -> set[Line]:
    """Lines that differ only in one group become one."""
    alike: dict[Line, set[str]] = defaultdict(set)
    for line in lines:
        alike[line[:place] + line[place + 1 :]].update(line[place])
    return {(*rest[:place], tuple(sorted(tags, key=rank)), *rest[place:]) for rest, tags in alike.items()}


def word_for(tag: str, lang: str = "") -> str:
    """A tag's name, if `expand` would read that as the same tag."""
    own = own_terms(lang)
    by_name = {name.lower(): other for other, name in reversed(own.items())}
    name = own.get(tag) or DIMENSIONS.get(dimension(tag), {}).get(tag, tag)
    return name if _alternatives(name, by_name) == [tag] else tag


def in_words(cells: Iterable[str], lang: str = "") -> str:
    """The reverse of `expand`, in few lines.

    >>> print(in_words(["N;NOM;SG", "N;NOM;PL", "N;ESS;SG", "N;ESS;PL", "V;NFIN"], "ru"))
    verb; infinitive
    noun; nominative, prepositional; singular, plural
    """
    by_dimensions: dict[tuple[str, ...], set[Line]] = defaultdict(set)
    for cell in cells:
        tags = cell.split(";")
        by_dimensions[(tags[0], *map(dimension, tags[1:]))].add(tuple((tag,) for tag in tags))
    lines: list[Line] = []
    for dimensions, alike in by_dimensions.items():
        for place in range(len(dimensions) - 1, 0, -1):
            alike = _merged(alike, place)
        lines += alike
    lines.sort(key=lambda line: (rank(part_of_speech(line[0][0])), [rank(group[0]) for group in line]))
    return "\n".join("; ".join(", ".join(word_for(tag, lang) for tag in group) for group in line) for line in lines)


def own_tags(cells: Iterable[str]) -> list[str]:
    """Tags that are words of the user's own."""
    tags = dict.fromkeys(feature for cell in cells for feature in meaning(cell))
    return [tag for tag in tags if dimension(tag) == OTHER and tag.isalpha() and not tag.startswith("ARG")]
