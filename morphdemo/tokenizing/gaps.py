"""The places where a run of text with no space might be cut, and the perceptron's features for each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from morphdemo.core.spelling import fold
from morphdemo.tokenizing.perceptron import Option, hashed

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# The smallest pieces: an address, a run of letters with their marks, a number, or one other sign.
_ATOM = regex.compile(
    r"(?:https?://|www\.)\S*[^\s.,;:!?)\]»”\"']|\b\w[\w.+-]{0,63}@\w[\w.-]*\w"
    r"|\b[A-Za-z][a-z\d-]{2,62}+(?:\.[a-z\d-]{2,63}+){0,3}?"  # a domain or a file; `dr.med.` is neither
    r"\.(?:com|org|net|edu|gov|info|pdf|txt|docx?|html?|[a-z]{2}(?!\.\s+\p{Ll}|['’-]))\b(?!\.\w)(?:/\S*[\w/])?"
    rf"|[\p{{L}}--ʼ][[\p{{L}}--ʼ]\p{{M}}\u200c\u200d\u00ad]*|\d+|[{_SUPERSCRIPTS}]+|(?=\S)\X",
    regex.VERSION1,
)
_INNER_SIGNS = "'-‐‑:·_‘`´"
_DEFAULT = 2.0  # the prior for what the hand-written rules say
Span = tuple[int, int]


def atoms_of(text: str) -> list[Span]:
    return [match.span() for match in _ATOM.finditer(text)]


@lru_cache(maxsize=100_000)
def shape(atom: str) -> str:
    """What the perceptron sees of an atom.

    >>> [shape(atom) for atom in ("Oslo", "by", "1984", "¹²", "’")]
    ['A..', 'a.', '9999', '²', "'"]
    """
    if atom[0] in _SUPERSCRIPTS:
        return "²"
    if atom.isdigit():
        return "9" * min(len(atom), 4)
    if not atom[:1].isalpha() or atom == "ʼ":
        return fold(atom)
    return ("A" if atom[0].isupper() else "a") + "." * (len(atom) > 1) + "." * (len(atom) > 3)


def _joined_by_default(far_left: str, left: str, right: str, far_right: str, quoted: bool) -> bool:
    """Shapes around a gap with no space. Apostrophes, hyphens and colons are letters in many languages."""

    def letter(shape: str) -> bool:
        return shape[:1] in ("a", "A")

    def word(shape: str) -> bool:
        return letter(shape) or shape[:1] == "9"

    def inner(a: str, sign: str, b: str) -> bool:
        return word(a) and word(b) and (sign in _INNER_SIGNS + "²" or sign in ".,/" and a[0] == b[0] == "9")

    if word(left) and word(right) or left == right and left in ".-":
        return True
    if not quoted and (letter(left) and right == "'" or left == "'" and letter(right)):
        return True
    return inner(far_left, left, right) or inner(left, right, far_right)


def _prior(before: str, left: str, right: str, joined: bool) -> float:
    """Treebanks have too few verse numbers and measures to teach them."""
    if before == " " and left.isdigit() and len(right) > 1 and right.istitle():
        return -4 * _DEFAULT
    return _DEFAULT if joined or right in ("²", "³") and len(left) <= 2 and left[-1] == "m" else -_DEFAULT


def gaps(text: str, atoms: Sequence[Span], following: str, quoted: bool) -> Iterator[Option]:
    """For the gap after each atom but the last, the option of joining. Only digits have spaces between them.

    `following` begins the shape of what comes after the text; `quoted` says that the sentence has single quotes.
    """
    pieces = [text[start:end] for start, end in atoms]
    tight = [a[1] == b[0] for a, b in pairwise(atoms)] + [False]
    for i, touching in enumerate(tight[:-1]):
        before = pieces[i - 1] if i and tight[i - 1] else " "
        after = pieces[i + 2] if tight[i + 1] else " "
        next_word = following if i + 2 == len(pieces) else shape(pieces[i + 2])[0]
        ll, left, right, rr = map(shape, (before, pieces[i], pieces[i + 1], after))
        a = fold(pieces[i])
        b = fold(pieces[i + 1])
        pair = f"{left[0]} {right[0]}"
        features = (
            *(f"0 {pair}", f"1 {left} {right}", f"2 {ll[0]} {pair}", f"3 {pair} {rr[0]}"),
            *(f"4 {ll} {left} {right} {rr}", f"5 {a} {right[0]} {rr[0]}", f"6 {ll[0]} {left[0]} {b}"),
            *(f"7 {left} {right} {rr[0]} {next_word}", f"8 {fold(before)} {a} {right[0]}"),
            *(f"9 {left[0]} {b} {fold(after)}", f"10 {a} {b}"),
        )
        joined = touching and _joined_by_default(ll, left, right, rr, quoted)
        prior = _prior(before, pieces[i], pieces[i + 1], joined) if touching else -_DEFAULT
        yield Option(prior, hashed(f"{touching}{feature}" for feature in features))
