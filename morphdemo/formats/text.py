"""Plain text into paragraphs."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise

import regex

from morphdemo.core.spelling import INVISIBLE, compose
from morphdemo.formats.files import Unfinished

# A pattern for a sign that can end a sentence. Greek's question mark and Armenian's full stop are typed as ; and :.
STOP = (
    r"[\p{Sentence_Terminal}…׃︒]|;(?<=\p{Greek}[\p{Pe}\p{Pf}]? ?;)|:(?<=\p{Armenian}\P{L}{0,9}:)(?!\d)"
    r"|፡፡|::(?<=\p{Ethiopic}::)"
)
_CLOSING = r"[\p{Pe}\p{Pf}\p{Pi}\"']*(?:\[\w{1,9}\]|[⁰¹²³⁴-⁹])*"
_ENDS = regex.compile(rf"(?:{STOP}){_CLOSING}$")
_FULL_STOP = regex.compile(rf"(?<=\w\w\W?)(?![?!;…؟]|\.\.)(?:{STOP}){_CLOSING}(?: |$)")
# From the end of a text: a stop that no abbreviation explains, any stop, a space.
_PLACES_TO_CUT = [
    regex.compile(f"(?r){place}") for place in (r"\p{Ll}{6}[.?!] (?=\p{Lu})", rf"(?:{STOP}) ?(?=\w)", " ")
]
_INVISIBLE = regex.compile(f"[{INVISIBLE}]")
_SOFT_HYPHEN = "\u00ad"
_BLOCK_LINES = 200
_BLOCK_LETTERS = 100_000
_NARROWEST = 30  # of wrapped text, in letters
_WIDEST = 135  # of wrapped text, in letters
_FULL = 0.85  # of that width: a line that had no room for the next word


class Layout(StrEnum):
    PROSE = "prose"  # paragraphs, wrapped or not
    WRAPPED = "wrapped"  # only a blank line ends a paragraph
    LINES = "lines"  # one sentence a line
    TOKENS = "tokens"  # one sentence a line, a space between every two words


def _cleaned(line: str) -> str:
    """A line with single spaces, composed accents and nothing invisible. A space of no width is a space."""
    if not line.isprintable():
        line = _INVISIBLE.sub("", line).replace("\u200b", " ")
    return compose(" ".join(line.split()))


def _short_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The lines, with a very long one cut at the ends of sentences, and a word broken by a soft hyphen made whole."""
    line = ""
    for piece in pieces:
        line += piece
        while len(line) > _BLOCK_LETTERS:
            places = (place.search(line, _BLOCK_LETTERS // 2, _BLOCK_LETTERS) for place in _PLACES_TO_CUT)
            cut = next((place.end() for place in places if place), _BLOCK_LETTERS)
            yield from (line[:cut], "")
            line = line[cut:]
        if not isinstance(piece, Unfinished) and not piece.endswith(_SOFT_HYPHEN):
            yield line
            line = ""
    yield line


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines between blank lines; a very long run is cut at a sentence's end."""
    block: list[str] = []
    letters = 0
    for line in map(_cleaned, _short_lines(lines)):
        if line:
            block.append(line)
            letters += len(line)
        fullness = max(len(block) / _BLOCK_LINES, letters / _BLOCK_LETTERS)
        if block and (not line or fullness >= 1 and (fullness > 5 or _ends(line))):
            yield block
            block = []
            letters = 0
    if block:
        yield block


def _ends(line: str) -> bool:
    return bool(_ENDS.search(line[-24:]))


def _unwrap(block: list[str]) -> Iterator[str]:
    """Join the lines that were only wrapped; keep headings, utterances and lists of sentences apart."""
    width = max(map(len, block))
    ends = list(map(_ends, block))
    full = [
        _NARROWEST < width < _WIDEST and len(line) + len(following.partition(" ")[0]) > _FULL * width
        for line, following in pairwise(block)
    ]
    open_lines = [is_full for is_full, ended in zip(full, ends, strict=False) if not ended]
    stops = sum(len(_FULL_STOP.findall(line)) for line in block) if open_lines else len(block)
    capitals = not block[0].lstrip("\"“„«(¿¡'‘—–- ")[:1].islower()
    # A transcript has the odd question mark or stop too. Prose has them regularly, or one at its end.
    if 6 * stops < len(block) and not (ends[-1] and (all(open_lines) or capitals and len(block) <= 3)):
        yield from block
        return
    wrapped = sum(ends) <= 0.7 * len(block) and (stops > 1 or 2 * sum(open_lines) >= len(open_lines))
    start = 0
    for i, (line, following) in enumerate(pairwise(block), 1):
        small_letter = following[0].isalpha() and not following[0].isupper()
        runs_on = not ends[i - 1] and (line[-1] == "," or small_letter and (capitals or wrapped or ends[-1]))
        if not runs_on and not (wrapped and full[i - 1]):
            yield " ".join(block[start:i])
            start = i
    yield " ".join(block[start:])


def paragraphs(lines: Iterable[str], layout: Layout) -> Iterator[str]:
    """Stretches of text that no sentence crosses. A line may come in pieces, as `pieces_of` gives it.

    >>> list(paragraphs(["A title", "It ran on to", "the next line."], Layout.PROSE))
    ['A title', 'It ran on to the next line.']
    >>> list(paragraphs(["ka mi", "su la?", "ta ro", "ni ka"], Layout.PROSE))
    ['ka mi', 'su la?', 'ta ro', 'ni ka']
    """
    for block in _blocks(lines):
        if layout == Layout.WRAPPED:
            yield " ".join(block)
        else:
            yield from _unwrap(block) if layout == Layout.PROSE and len(block) > 1 else block
