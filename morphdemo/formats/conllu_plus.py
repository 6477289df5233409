"""CoNLL-U Plus: a file that declares its columns in a first line, `# global.columns = ID FORM …`.

While a sentence is in the app, the file's own columns ride in MISC (`PARSEME:MWE=1:VID`), so they stay with
their words through any edit. Writing puts them back.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
KEY = "global.columns"
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")


def declared(comment: str) -> tuple[str, ...] | None:
    match = _DECLARATION.match(comment)
    return tuple(match[1].split()) if match else None


def check(columns: Sequence[str]) -> None:
    if "FORM" not in columns or len(set(columns)) < len(columns) or re.search("[|=]", "".join(columns)):
        raise UserError("the columns of CoNLL-U Plus must include FORM, and each needs a plain name of its own.")


def columns_of(sentence: Sentence) -> tuple[str, ...] | None:
    return next(filter(None, map(declared, sentence.comments)), None)


def standardised(values: Sequence[str], columns: Sequence[str], next_id: int) -> list[str]:
    """A row's values in the ten standard columns.

    >>> standardised(["Oslo", "B|LOC"], ["FORM", "X:NE"], 1)
    ['1', 'Oslo', '_', '_', '_', '_', '_', '_', '_', 'X:NE=B%7CLOC']
    """
    by_name = {"ID": str(next_id), **dict(zip(columns, values, strict=True))}
    *standard, misc = (by_name.pop(name, BLANK) for name in STANDARD)
    items = [
        f"{name}={value.replace('%', '%25').replace('|', '%7C')}" for name, value in by_name.items() if value != BLANK
    ]
    return [*standard, "|".join([misc] * (misc != BLANK) + items) or BLANK]


def values_of(row: Row, columns: Sequence[str]) -> list[str]:
    """The reverse of `standardised`."""
    row = replace(row)
    extras = {name: unquote(row.note(name) or BLANK) for name in columns if name not in STANDARD}
    for name in extras:
        row.set_note(name, None)
    return [extras[name] if name in extras else getattr(row, name.lower()) for name in columns]


def columns_for(sentences: Sequence[Sentence]) -> tuple[str, ...] | None:
    """Every column that the sentences declare, then the standard ones that they have come to need."""
    columns = tuple(dict.fromkeys(name for sentence in sentences for name in columns_of(sentence) or ()))
    if not columns:
        return None
    missing = [name for name in STANDARD if name not in columns]
    needed: set[str] = set()
    for sentence in sentences if missing else ():
        for number, row in enumerate(sentence.rows, 1):
            values = values_of(row, [*missing, *columns])
            pairs = zip(missing, values, strict=False)
            needed.update(name for name, value in pairs if value != (str(number) if name == "ID" else BLANK))
    return (*columns, *(name for name in missing if name in needed))


def make_room(sentence: Sentence, needed: Iterable[str]) -> None:
    """Where a sentence declares its file's columns, add these to them."""
    if columns := columns_of(sentence):
        sentence.set_comment(KEY, " ".join(dict.fromkeys([*columns, *needed])))
