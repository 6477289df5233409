"""Verbs whose prefix comes off and follows them, as in `aufstehen`, `stehe auf`.

The network works from left to right, so it can only write such a form from memory. It does know when a prefix comes
off, and the rest of the lemma is an ordinary verb.
"""

import math
from collections.abc import Callable, Sequence

from morphdemo.core.cells import Entry
from morphdemo.inflection.encoding import Request
from morphdemo.inflection.suppletion import Forms

_REMEMBERED = math.log(0.95)  # a form that is surer than this was learnt whole
_SHORTEST = 2


def _last_word(form: str) -> str:
    return form.rpartition(" ")[2] if " " in form else ""


def parted_prefix(lemma: str, forms: Forms) -> str:
    """The prefix that comes off in a cell for which the network is unsure; else nothing.

    >>> parted_prefix("aufwachen", {"wacht aus": -0.2, "wacht auf": -2.0})
    'auf'
    >>> parted_prefix("puhua", {"en puhu": -0.2})
    ''
    """

    def is_short(word: str) -> bool:
        return _SHORTEST <= len(word) <= len(lemma) / 2

    ranked = sorted(forms, key=forms.__getitem__, reverse=True)
    if not ranked or " " in lemma or not is_short(_last_word(ranked[0])):
        return ""
    prefix = next((word for word in map(_last_word, ranked) if is_short(word) and lemma.startswith(word)), "")
    is_remembered = forms[ranked[0]] > _REMEMBERED and _last_word(ranked[0]) == prefix
    return "" if is_remembered or ranked[0].startswith(lemma[: len(prefix) + 2]) else prefix


def _without(request: Request, prefix: str) -> Request:
    verb = request.lemma.removeprefix(prefix)
    hints = [
        Entry(verb, hint.form.removesuffix(f" {prefix}").removeprefix(prefix), hint.cell) for hint in request.hints
    ]
    return request._replace(lemma=verb, hints=hints)


def move_prefixes(
    requests: Sequence[Request], found: list[Forms], search: Callable[[list[Request]], list[Forms]]
) -> None:
    """In place, inflect such verbs without their prefix and put it after them."""
    prefixes = (parted_prefix(request.lemma, forms) for request, forms in zip(requests, found, strict=True))
    parted = {number: prefix for number, prefix in enumerate(prefixes) if prefix}
    verbs = search([_without(requests[number], prefix) for number, prefix in parted.items()])
    for (number, prefix), forms in zip(parted.items(), verbs, strict=True):
        chances = (math.exp(score) for form, score in found[number].items() if " " in form)
        comes_off = math.log(sum(chances))
        found[number] = {f"{form} {prefix}": score + comes_off for form, score in forms.items()} or found[number]
