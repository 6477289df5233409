"""One form as a file gives it, whatever the file's layout."""

import re
from functools import lru_cache
from typing import NamedTuple

from morphdemo import limits
from morphdemo.core.cells import NO_FORM, Entry
from morphdemo.core.spelling import compose
from morphdemo.core.terms import read_cell
from morphdemo.errors import UserError
from morphdemo.formats.spreadsheets import check_intact

GUESS_MARK = " (?)"  # follows a guessed form in a grid, so that retyping the form removes it
LEMMA_HEADINGS = (
    *("lemma", "lemmas", "lemmata", "lexeme", "headword", "citation form", "dictionary form", "base form"),
    *("lema", "lemme", "лемма", "stem", "root", "base"),
)
_CONTROL = re.compile("[\x00-\x1f\ufeff]")
_cell_named = lru_cache(maxsize=50_000)(read_cell)


class Line(NamedTuple):
    entry: Entry
    tags: str  # as the file spells them
    guessed: bool = False  # a model's form, in a table that was downloaded


def heading_key(field: str) -> str:
    """
    >>> heading_key("Word_Form (IPA):")
    'word form'
    """
    return re.sub(r"[\s_-]+", " ", re.sub(r"\(.*\)|[#:*]", "", field.lower())).strip()


@lru_cache(maxsize=1024)  # a lemma comes many times in a row
def clean(spelling: str) -> str:
    """A lemma or form as typed, without stray spaces or control characters."""
    spelling = compose(" ".join(_CONTROL.sub(" ", spelling).split()))
    limits.check(len(spelling), limits.LEMMA_LETTERS, "A lemma or form", "letters")
    return spelling


def clean_lemma(spelling: str) -> str:
    if not (lemma := clean(spelling)):
        raise UserError("Give a lemma to inflect.")
    return lemma


def clean_form(spelling: str) -> str:
    form = clean(spelling)
    return NO_FORM if form in ("-", "--", "---", "–") else form


def make_entry(lemma: str, form: str, tags: str) -> Entry:
    return Entry(clean_lemma(lemma), clean_form(form), _cell_named(tags.strip()))


def make_line(lemma: str, form: str, tags: str, guessed: bool = False) -> Line:
    for field in (lemma, form, tags):
        if field[:1] in "#E12":
            check_intact(field)
    guessed = guessed or form.endswith(GUESS_MARK)
    return Line(make_entry(lemma, form.removesuffix(GUESS_MARK), tags), tags, guessed and bool(form))
