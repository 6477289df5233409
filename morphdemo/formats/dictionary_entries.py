"""Dictionary entries as files give them, before their labels are mapped to parts of speech and cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from morphdemo import limits
from morphdemo.core.categories import guess_upos
from morphdemo.core.cells import OTHER, Entry, dimension
from morphdemo.core.dictionary import Lexeme, MorphType, unmarked
from morphdemo.core.mapping import PART_OF_SPEECH
from morphdemo.core.spelling import compose, decompose, is_vowel, letters_of
from morphdemo.core.terms import name_cell, read_terms
from morphdemo.errors import UserError

_ALTERNATIVES = re.compile(r"\s*[,;/]\s*|\s+~\s+")
_ACUTE = "\u0301"


@dataclass(slots=True)
class Sense:
    category: str = ""
    gloss: str = ""


@dataclass(slots=True)
class Article:
    """One headword with all that a file says of it."""

    headword: str  # with its marks, if it is an affix
    homograph: str = ""
    morph_type: MorphType | None = None  # where the file names it
    senses: list[Sense] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    forms: list[tuple[str, str]] = field(default_factory=list)  # a label, and the form or forms under it


def alternatives(written: str) -> list[str]:
    return [form for form in _ALTERNATIVES.split(written.strip()) if form]


def whole_form(headword: str, written: str) -> str | None:
    """An inflected form, which a dictionary may give as an affix alone. None where the join cannot be foretold.

    >>> whole_form("záxum", "-a"), whole_form("casa", "-s"), whole_form("gato", "-a"), whole_form("záxum", "-í")
    ('záxuma', 'casas', None, None)
    """
    affix, kind = unmarked(written.replace("~", "-", 1) if written.startswith("~") else written)
    if kind == MorphType.STEM:
        return written if any(map(str.isalpha, written)) else None
    first, second = (affix, headword) if kind in (MorphType.PREFIX, MorphType.PROCLITIC) else (headword, affix)
    vowels_meet = is_vowel(letters_of(first)[-1][0]) and is_vowel(second[0])  # one may replace the other
    stress_moves = _ACUTE in decompose(first) and _ACUTE in decompose(second)
    return None if kind == MorphType.INFIX or vowels_meet or stress_moves else first + second


@dataclass
class DictionaryFile:
    """What was read from one file."""

    format: str
    articles: list[Article]
    upos: dict[str, str] = field(default_factory=dict)  # the UD names that the file itself gives its labels
    unjoined: int = 0  # forms left out by the last call of `lexemes`, because only their affix is given

    def categories(self) -> Counter[str]:
        """How many senses each part-of-speech label has."""
        return Counter(sense.category for article in self.articles for sense in article.senses if sense.category)

    def lexemes(self, upos: Mapping[str, str] | None = None) -> list[Lexeme]:
        """One for each sense. `upos` maps the file's labels to UD's; the ones that it lacks are guessed."""
        labels = {label.casefold() for article in self.articles for label, _ in article.forms}
        upos = {**self.upos, **(upos or {})}
        lexemes = []
        self.unjoined = 0
        for article in self.articles:
            headword, marked_type = unmarked(compose(article.headword))
            variants = tuple(
                dict.fromkeys(form for v in article.variants if (form := unmarked(compose(v))[0]) != headword)
            )
            senses = [(sense.category, sense.gloss) for sense in article.senses] or [("", "")]
            for place, (category, gloss) in enumerate(dict.fromkeys(senses)):
                tag = upos[category] if category in upos else guess_upos(category)
                forms = () if place else tuple(dict.fromkeys(self._forms(headword, article, tag, labels)))
                kind = marked_type if article.morph_type in (None, MorphType.STEM) else article.morph_type
                lexemes.append(
                    Lexeme(headword, category, tag, compose(gloss), kind, article.homograph, variants, forms)
                )
        return lexemes

    def _forms(self, headword: str, article: Article, upos: str, labels: set[str]) -> Iterator[Entry]:
        if upos not in PART_OF_SPEECH or len(headword) > limits.LEMMA_LETTERS:
            return
        for label, written in article.forms:
            for form in alternatives(written):
                whole = whole_form(headword, compose(form))
                self.unjoined += whole is None
                if whole and len(whole) <= limits.LEMMA_LETTERS:
                    yield from (Entry(headword, whole, cell) for cell in _cells(label, PART_OF_SPEECH[upos], labels))


def _cells(label: str, pos: str, labels: set[str]) -> list[str]:
    """`Obl, pl` names two cells where each part is also a label by itself, and so does `Nom, acc`."""
    parts = [part.strip() for part in re.split("[,;]", label) if part.strip()]
    if pos == "N" and label[:1].isdigit():  # a noun's persons are those of its possessor
        parts = [f"possessor {part}" for part in parts]
    try:
        several = all(part.casefold() in labels for part in parts) or _share_dimension(parts)
        terms = [read_terms(part, own_tags=True) for part in (parts if several else [" ".join(parts)])]
        return [name_cell(tags if pos in tags else [pos, *tags]) for tags in terms if tags]
    except UserError:  # no cell can have such a name
        return []


def _share_dimension(parts: Sequence[str]) -> bool:
    dimensions = [{dimension(tag) for tag in read_terms(part) or ()} - {OTHER} for part in parts]
    return len(set().union(*dimensions)) < sum(map(len, dimensions))
