r"""Toolbox dictionaries in MDF's markers, where the order of the fields carries the structure.

\lx gato
\ps n
\ge cat
\pdl Pl
\pdv -s
"""

from collections.abc import Iterable, Iterator

from morphdemo.formats.backslash import MarkedText
from morphdemo.formats.dictionary_entries import Article, Sense, alternatives
from morphdemo.formats.glossed.records import Source, one_line

HEADWORDS = ("lx", "lex")
# A gloss if there is one, else a reversal or a definition: in English, or else in the national or regional language.
_MEANINGS = ("ge", "gl", "g", "re", "de", "d", "gn", "rn", "dn", "gr", "dr")
_CATEGORIES = ("ps", "pos", "p", "pn")
_VARIANTS = ("va", "a")
_PARADIGM_FIELDS = (
    {"sg": "singular", "pl": "plural"}
    | {
        f"{person}{letter}": f"{person} {number}"
        for person in "1234"
        for letter, number in (("s", "singular"), ("d", "dual"), ("p", "plural"))
    }
    | {"1e": "1 plural exclusive", "1i": "1 plural inclusive"}
)
_READ = {*HEADWORDS, *_MEANINGS, *_CATEGORIES, *_VARIANTS, *_PARADIGM_FIELDS, "se", "lc", "hm", "sn", "pdl", "pdv"}


def _senses(fields: Iterable[tuple[str, str]]) -> Iterator[Sense]:
    """A part of speech holds until the next. It comes before its sense numbers, or in some files after each."""
    category = ""
    meanings: dict[str, list[str]] = {}
    for marker, value in [*fields, ("sn", "end")]:
        late = marker in _CATEGORIES and (not category or marker == "pn")
        if meanings and (marker == "sn" or marker in _CATEGORIES and not late):
            best = next(meanings[name] for name in _MEANINGS if name in meanings)
            yield Sense(category, "; ".join(best))
            meanings = {}
        if marker in _CATEGORIES and (marker != "pn" or not category):
            category = value
        elif marker in _MEANINGS and value != "*":  # a star keeps a sense out of the reversed index
            meanings.setdefault(marker, []).append(value)


def _article(fields: list[tuple[str, str]]) -> Article:
    article = Article(fields[0][1], senses=list(_senses(fields)))
    label = ""
    for marker, value in fields:
        if marker == "hm":
            article.homograph = value
        elif marker == "lc":
            article.variants.append(article.headword)
            article.headword = value
        elif marker in _VARIANTS:
            article.variants += alternatives(value)
        elif marker == "pdl":
            label = value
        elif marker == "pdv" and label:
            article.forms.append((label, value))
        elif marker in _PARADIGM_FIELDS:
            article.forms.append((_PARADIGM_FIELDS[marker], value))
    if not article.senses:
        article.senses = [Sense(value) for marker, value in fields if marker in _CATEGORIES][:1]
    return article


def read(source: Source, encoding: str | None) -> list[Article]:
    file = MarkedText(source, encoding)
    records: list[list[tuple[str, str]]] = []
    for field in file.fields():
        if field.marker in (*HEADWORDS, "se"):  # a subentry is a headword too
            records.append([(field.marker, one_line(file.readable(field)))])
        elif records and field.value and field.marker in _READ:
            records[-1].append((field.marker, one_line(file.readable(field))))
    return [_article(fields) for fields in records if fields[0][1]]
