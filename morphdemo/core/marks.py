"""Marks of stress, tone or length, which dictionaries write and running text does not."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from morphdemo.core.spelling import decompose

_RAREST = 5e-4  # as a share of the tables' letters
_TIMES_COMMONER = 10  # in the tables than in running text


def dictionary_marks(running_words: Iterable[str], table_forms: Iterable[str]) -> str:
    """The marks that a language's tables write and its running text leaves out.

    >>> dictionary_marks(["rosa", "amat"], ["rosā", "amās"]) == "\\N{COMBINING MACRON}"
    True
    """
    in_text = Counter(decompose("".join(running_words)))
    in_tables = Counter(decompose("".join(table_forms)))
    if not in_text:
        return ""

    def optional(mark: str) -> bool:
        share = in_tables[mark] / in_tables.total()
        return share > max(_RAREST, _TIMES_COMMONER * in_text[mark] / in_text.total())

    return "".join(sorted(mark for mark in in_tables if unicodedata.combining(mark) and optional(mark)))
