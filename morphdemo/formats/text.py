"""Plain text into sentences."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise

import regex
import sentencex

from morphdemo.core.spelling import compose

_ENDS = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"']*$")
_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")
_BREAK = regex.compile(r"([\p{Sentence_Terminal}…]++)(?:[\p{Pe}\p{Pf}\p{Pi}\"']| »(?= ))*+(?: |(?<=[。！？]))")
_OPENERS = "([{«»“”„‘\"'"
_INVISIBLE = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\ufeff\u200b]")
_BLOCK_LINES = 200


class Layout(StrEnum):
    PROSE = "prose"  # paragraphs, wrapped or not
    WRAPPED = "wrapped"  # only a blank line ends a paragraph
    LINES = "lines"  # one sentence a line
    TOKENS = "tokens"  # one sentence a line, a space between every two words


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines between blank lines; a very long run is cut at a sentence's end."""
    block: list[str] = []
    for raw in lines:
        if line := compose(" ".join(_INVISIBLE.sub("", raw).split())):
            block.append(line)
        if block and (not line or len(block) >= _BLOCK_LINES and (len(block) > 5 * _BLOCK_LINES or _ends(line))):
            yield block
            block = []
    if block:
        yield block


def _ends(line: str) -> bool:
    return bool(_ENDS.search(line[-8:]))


def _unwrap(block: list[str]) -> Iterator[str]:
    """Join the lines that were only wrapped; keep headings and lists of sentences apart."""
    if not any(map(_TERMINAL.search, block)):
        yield from block
        return
    width, listed = max(map(len, block)), sum(map(_ends, block)) > 0.7 * len(block)
    start = 0
    for i, (line, following) in enumerate(pairwise(block), 1):
        full = 30 < width < 135 and len(line) + len(following.split()[0]) > 0.85 * width
        runs_on = not _ends(line) and (line[-1] == "," or following[0].isalpha() and not following[0].isupper())
        if not runs_on and (listed or not full):
            yield " ".join(block[start:i])
            start = i
    yield " ".join(block[start:])


def paragraphs(lines: Iterable[str], layout: Layout) -> Iterator[str]:
    for block in _blocks(lines):
        yield from (
            _unwrap(block) if layout == Layout.PROSE else [" ".join(block)] if layout == Layout.WRAPPED else block
        )


def split_sentences(paragraph: str, lang: str | None, layout: Layout) -> list[str]:
    if layout in (Layout.LINES, Layout.TOKENS):
        return [paragraph]
    cuts = [0]
    cased = paragraph != paragraph.lower()  # transcriptions often have no capitals at all
    for match in _BREAK.finditer(paragraph):
        before = paragraph[max(cuts[-1], match.start() - 40) : match.start()].rpartition(" ")[2]
        after = regex.search(r"\w+", paragraph[match.end() : match.end() + 40])
        if after and not (cased and after[0][0].islower()) and _ends_sentence(lang or "en", before, match[1], after[0]):
            cuts.append(match.end())
    return [paragraph[start:end].strip() for start, end in pairwise([*cuts, len(paragraph)])]


def _ends_sentence(lang: str, word: str, sign: str, following: str) -> bool:
    if sign != ".":
        return True
    if len(word) == 1 and word.isupper():  # an initial
        return False
    # sentencex knows abbreviations. It gets two words only: an unpaired quotation mark would hide every later end.
    return len(sentencex.segment(lang, f"xxx {word.lstrip(_OPENERS)}. {following} xxx")) > 1
