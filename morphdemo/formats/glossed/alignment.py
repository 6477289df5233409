"""Which items of one line stand under which items of another."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Indel

from morphdemo.formats.glossed.morphs import MARKS

Cell = tuple[str, ...]  # a line's items under one word
_ITEM = re.compile(r"\S+")
_MOST_MERGED = 4
_MERGE_COST = 0.05
_SLACK = 4  # how far two lines may drift apart, beyond the difference of their lengths
_MOST_DRIFT = 40


def byte_width(text: str) -> int:
    return len(text.encode(errors="replace"))


def letter_width(text: str) -> int:
    """The width in a fixed-pitch font, where accents take no room."""
    return sum(unicodedata.category(letter) not in ("Mn", "Cf") for letter in text)


# Toolbox pads columns by bytes of UTF-8, other programs by code points, and people by eye.
MEASURES: tuple[Callable[[str], int], ...] = (byte_width, len, letter_width)


def is_punctuation(item: str) -> bool:
    return all(unicodedata.category(letter)[0] == "P" for letter in item)


def group_by_marks(items: Sequence[str]) -> list[Cell]:
    """Bind affixes to their stems.

    >>> group_by_marks("e- pök aw - isi ma".split())
    [('e-', 'pök'), ('aw', '-', 'isi'), ('ma',)]
    """
    groups: list[Cell] = []
    bound = False
    for item in items:
        if groups and item and (bound or item[0] in MARKS):
            groups[-1] += (item,)
        else:
            groups.append((item,))
        bound = bool(item) and item[-1] in MARKS
    return groups


def _spans(line: str, measure: Callable[[str], int]) -> list[tuple[int, int, str]]:
    spans = []
    extra = 0
    for match in _ITEM.finditer(line):
        start = match.start() + extra
        width = measure(match[0])
        extra += width - len(match[0])
        spans.append((start, start + width, match[0]))
    return spans


def by_columns(upper: str, lower: str, measures: Sequence[Callable[[str], int]] = MEASURES) -> list[Cell] | None:
    """The items under each item of the upper line, if the two are padded to columns.

    >>> by_columns("u        -n  ox", "do, make     go")
    [('do,', 'make'), (), ('go',)]
    >>> by_columns("u -n ox", "do, make go") is None
    True
    """
    for measure in measures:
        starts = [start for start, _, _ in _spans(upper, measure)]
        cells: list[Cell] = [()] * len(starts)
        for start, end, item in _spans(lower, measure):
            column = bisect_right(starts, start) - 1
            overruns = column + 1 < len(starts) and end >= starts[column + 1]
            if column < 0 or overruns or not cells[column] and start != starts[column]:
                break
            cells[column] += (item,)
        else:
            return cells
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold()))) or text


def spelling_likeness(first: str, second: str) -> float:
    """From 0 to 1, without regard to case, accents, spaces and punctuation."""
    return Indel.normalized_similarity(_letters(first), _letters(second))


def shape_likeness(first: str, second: str) -> float:
    """Whether a morpheme item and a gloss item have the same marks in the same places."""
    shapes = {(is_punctuation(item), re.sub(rf"[^{re.escape(MARKS)}]+", "x", item)) for item in (first, second)}
    return 1.0 if len(shapes) == 1 else 0.1


def by_likeness(
    upper: Sequence[str], lower: Sequence[str], likeness: Callable[[str, str], float]
) -> list[tuple[range, range]]:
    """Cut two lines into the stretches that are most alike. One side of a stretch may be empty.

    >>> by_likeness(["uh", "doghouse."], ["dog", "house", "."], spelling_likeness)[:2]
    [(range(0, 1), range(0, 0)), (range(1, 2), range(0, 2))]
    """
    steps = [(1, 1), (1, 0), (0, 1), (2, 1), *((1, merged) for merged in range(2, _MOST_MERGED + 1))]
    drift = min(abs(len(upper) - len(lower)), _MOST_DRIFT) + _SLACK
    best = {(0, 0): (0.0, 0, 0)}
    for row in range(len(upper) + 1):
        # Only a band around the diagonal is searched, so that time grows with the length and not its square.
        first = (row - 1) * len(lower) // max(len(upper), 1) - drift
        last = (row + 1) * len(lower) // max(len(upper), 1) + drift
        for column in range(max(first, 0), min(last, len(lower)) + 1):
            for down, across in steps:
                if (before := best.get((row - down, column - across))) is None:
                    continue
                score = before[0]
                if down and across:
                    score += likeness("".join(upper[row - down : row]), "".join(lower[column - across : column]))
                    score -= _MERGE_COST * (down + across - 2)
                if score > best.get((row, column), (-1.0,))[0]:
                    best[row, column] = (score, down, across)
    stretches = []
    row = len(upper)
    column = len(lower)
    while row or column:
        _, down, across = best[row, column]
        stretches.append((range(row - down, row), range(column - across, column)))
        row -= down
        column -= across
    return stretches[::-1]
