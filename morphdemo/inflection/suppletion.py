"""Spreading a known form's stem where it is too unlike the lemma for the network to line the two up."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Postfix

from morphdemo.inflection.encoding import Request

Forms = dict[str, float]  # with their log-probabilities
_LETTERS_LOST = 3  # at least; a smaller change is an alternation, which the network follows
_SHORTEST_ENDING = 2
_FOLLOWS = 0.8  # the chance that a form on the same regular stem takes the new one


class StemChange(NamedTuple):
    regular: str
    known: str


def stem_change(regular: str, known: str) -> StemChange | None:
    """The two stems, each with the first letter of the ending that they share: it tells which forms go together.

    >>> stem_change("allerai", "irai")
    StemChange(regular='aller', known='ir')
    >>> stem_change("soñas", "sueñas") is None
    True
    """
    ending = Postfix.similarity(regular, known)
    if ending < _SHORTEST_ENDING or len(regular) - LCSseq.similarity(regular, known) < _LETTERS_LOST:
        return None
    return StemChange(regular[: 1 - ending], known[: 1 - ending])


def _follow(request: Request, forms: Forms, changes: Sequence[StemChange]) -> None:
    best = max(forms, key=forms.__getitem__)
    for regular, known in changes:
        if best.startswith(regular) and best not in (regular, request.lemma):
            forms[known + best.removeprefix(regular)] = forms[best] + math.log(_FOLLOWS)
            forms[best] += math.log(1 - _FOLLOWS)
            return


def spread_stems(
    requests: Sequence[Request], found: Sequence[Forms], search: Callable[[list[Request]], list[Forms]]
) -> None:
    """In place. `search` gives the forms that the network expects where it is not shown the known ones."""
    hints = list(
        dict.fromkeys(
            (request.lang, hint)
            for request in requests
            for hint in request.hints
            if len(hint.lemma) - LCSseq.similarity(hint.lemma, hint.form) >= _LETTERS_LOST
        )
    )
    expected = search([Request(lang, hint.lemma, hint.cell) for lang, hint in hints])
    changes = {
        hint: stem_change(max(forms, key=forms.__getitem__), hint.form)
        for (_, hint), forms in zip(hints, expected, strict=True)
        if forms
    }
    for request, forms in zip(requests, found, strict=True):
        if forms and changes:
            _follow(request, forms, list(filter(None, map(changes.get, request.hints))))
