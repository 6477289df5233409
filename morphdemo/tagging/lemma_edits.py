"""A lemma as one edit for each letter of its form.

`=x` keeps the letter and adds x after it, `-x` drops it and adds x. The word's opening boundary
carries any prefix, and its closing boundary the lemma's capitalisation.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from morphdemo.core.spelling import fold, shared_stretches

KEEP, DROP = "=", "-"
CASINGS: dict[str, Callable[[str], str]] = {
    "^same": str,
    "^lower": lambda lemma: lemma.replace("İ", "i").lower(),
    "^title": str.capitalize,
    "^upper": str.upper,
}
BASIC_EDITS = [KEEP, DROP, *CASINGS]


def respelt(form: str, edits: Sequence[str]) -> str:
    """The letters that the edits make, before capitalisation."""
    pairs = zip(form, edits[1:], strict=False)
    return edits[0][1:] + "".join([letter + edit[1:] if edit[0] == KEEP else edit[1:] for letter, edit in pairs])


def apply_edits(form: str, edits: Sequence[str]) -> str:
    return CASINGS[edits[-1]](respelt(form, edits)) or form


@lru_cache(maxsize=500_000)
def find_edits(form: str, lemma: str) -> tuple[str, ...]:
    source, target = fold(form), fold(lemma)
    edits = [KEEP] + [DROP] * len(form)
    read = written = 0
    for i, j, length in [*shared_stretches(source, target), (len(source), len(target), 0)]:
        # New letters ride on the first letter that they replace, else on the one before them.
        edits[read + (i > read)] += lemma[written:j].lower()
        edits[i + 1 : i + 1 + length] = [KEEP] * length
        read, written = i + length, j + length
    casing = next((name for name in CASINGS if apply_edits(form, [*edits, name]) == lemma), "^same")
    return (*edits, casing)
