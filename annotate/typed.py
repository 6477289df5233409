"""What people type, made fit to store."""

import re

from annotate.tiers import Values
from morphdemo import limits
from morphdemo.core.morphemes import BOUNDARIES, Morpheme
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK, make_tag
from morphdemo.errors import UserError
from morphdemo.formats import conllu

_LINE_LETTERS = 10 * limits.WORD_LETTERS
_MOST_MORPHEMES = 100


def one_line(text: str) -> str:
    r"""Typed text, fit for a CoNLL-U column or comment.

    >>> one_line(" two\n lines ")
    'two lines'
    """
    limits.check(len(text), _LINE_LETTERS, "The text", "letters")
    return compose(re.sub(r"[\s\x00-\x1f]+", " ", text).strip())


def checked_name(name: str) -> str:
    name = one_line(name)
    limits.check(len(name), limits.NAME_LETTERS, "The name", "letters")
    if not name:
        raise UserError("Give a name.")
    return name


def _checked_morphemes(typed: tuple[Morpheme, ...]) -> tuple[Morpheme, ...]:
    limits.check(len(typed), _MOST_MORPHEMES, "The word", "morphemes")
    morphemes: list[Morpheme] = []
    for form, gloss, boundary in typed:
        if boundary not in ("", *BOUNDARIES):
            raise UserError(f"A boundary between morphemes is one of {' '.join(BOUNDARIES)}.")
        if one_line(form) or one_line(gloss):
            morphemes.append(Morpheme(one_line(form), one_line(gloss), (boundary or "-") if morphemes else ""))
    return tuple(morphemes)


def checked_values(typed: Values) -> Values:
    lemma, upos, feats = (one_line(part) or BLANK for part in (typed.lemma, *typed.tag))
    limits.check(len(lemma), limits.WORD_LETTERS, "The lemma", "letters")
    if " " in upos:
        raise UserError("A part of speech cannot hold a space.")
    conllu.check_feats(feats)
    return Values(lemma, make_tag(upos, feats), one_line(typed.gloss), _checked_morphemes(typed.morphemes))
