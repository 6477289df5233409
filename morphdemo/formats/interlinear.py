"""A sentence's words and glosses in columns, in the style of the Leipzig rules."""

from typing import NamedTuple

import regex

from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK
from morphdemo.formats.glossed.alignment import is_punctuation

# UD values whose Leipzig abbreviation is not just their upper case; some go unglossed.
_RENAMED = (
    "Number=Sing:SG Number=Plur:PL Number=Dual:DU Gender=Masc:M Gender=Fem:F Gender=Neut:N Gender=Com:C "
    "Tense=Pres:PRS Tense=Past:PST Tense=Imp:PST.IPFV Tense=Pqp:PST.PRF Aspect=Imp:IPFV Aspect=Perf:PFV "
    "Mood=Sub:SBJV Mood=Cnd:COND Definite=Ind:INDF VerbForm=Part:PTCP VerbForm=Conv:CVB Degree=Cmp:CMPR "
    "Degree=Sup:SUPL Voice=Cau:CAUS Reflex=Yes:REFL Poss=Yes:POSS Case=Par:PART Case=Tra:TRANSL "
    "VerbForm=Fin: Degree=Pos: Polarity=Pos: Voice=Act:"
)
_ABBREVIATIONS = dict(pair.split(":") for pair in _RENAMED.split())
_FIRST = ("Polarity", "Voice", "VerbForm", "Tense", "Aspect", "Mood", "Degree", "Definite", "Gender", "Case")
_UNGLOSSED = regex.compile(r"\w*Type|NumForm|Abbr|Foreign|Typo|Style|PunctSide|PrepCase|Clitic")
_UNKNOWN = "?"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "|": r"\textbar{}",
}


class Column(NamedTuple):
    form: str
    gloss: str


def latex(text: str) -> str:
    return regex.sub(r"[\\~^<>\[\]|&%$#_{}]", lambda match: _LATEX.get(match[0], "\\" + match[0]), text)


def _abbreviate(name: str, values: str) -> str:
    parts = (
        _ABBREVIATIONS.get(f"{name}={value}", (name if value == "Yes" else value).upper())
        for value in values.split(",")
    )
    return "/".join(filter(None, parts))


def _categories(word: Row) -> list[str]:
    """A word's UD features as Leipzig labels, in their usual order."""
    features = {
        name: value for name, value in (word.tag.features if word.tag else {}).items() if not _UNGLOSSED.fullmatch(name)
    }

    def agreement(layer: str) -> str:
        return "".join(_abbreviate(name, features.pop(name + layer, "")) for name in ("Person", "Number"))

    subject = agreement("")
    possessor = agreement("[psor]")
    names = sorted(features, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))
    labels = [*(_abbreviate(name, features[name]) for name in names), subject, possessor and f"{possessor}.POSS"]
    return list(filter(None, labels))


def _column(word: Row) -> Column:
    """The linguist's own morphemes and glosses if the word has any; else its meaning with its features."""
    morphemes = word.morphemes
    if any(morpheme.gloss for morpheme in morphemes):
        glosses = [morpheme._replace(gloss=_joined(morpheme.gloss) or _UNKNOWN) for morpheme in morphemes]
        return Column(morpheme_line(morphemes) or word.form, gloss_line(glosses))
    meaning = word.gloss or (word.lemma if word.lemma != BLANK else word.form if word.tag else _UNKNOWN)
    categories = [label for label in _categories(word) if label not in regex.split(r"[-.=]", meaning)]
    return Column(word.form, ".".join([meaning.replace(" ", "."), *categories]))


def _joined(gloss: str) -> str:
    """The words of one gloss are joined by full stops, since a hyphen would stand for a boundary.

    >>> _joined("son-in-law"), _joined("do, make")
    ('son.in.law', 'do/make')
    """
    return regex.sub(r"(?<=\w)[\s=-]+(?=\w)", ".", regex.sub(r"[,;] ", "/", gloss))


def _is_mark(word: Row) -> bool:
    unglossed = all(morpheme.gloss in ("", morpheme.form) for morpheme in word.morphemes)
    return word.upos == "PUNCT" or is_punctuation(word.form) and unglossed


def columns_of(sentence: Sentence) -> list[Column]:
    """A column for each written token. Punctuation joins its neighbour."""
    columns: list[Column] = []
    opening = ""
    for token, words in sentence.tokens():
        if not all(map(_is_mark, words)):
            forms, glosses = zip(*map(_column, words), strict=True)
            columns.append(Column(opening + "=".join(forms), "=".join(glosses)))
            opening = ""
        elif columns and (token.space_after or token.form[0] in ".,;:!?") and not opening:
            columns[-1] = Column(columns[-1].form + token.form, columns[-1].gloss)
        else:
            opening += token.form
    if opening:
        form, gloss = columns.pop() if columns else ("", "")
        columns.append(Column(form + opening, gloss))
    return columns
