"""Guessing the UD part of speech behind a linguist's own label."""

import re
from functools import lru_cache

from morphdemo.core.spelling import decompose

# Names and abbreviations in the languages that dictionaries are most often written in, without their accents.
_NAMES = {
    "PROPN": "propn npr nprop prn pn propernoun proper name nompropre nombrepropio nomeproprio toponym",
    "PRON": "pron pro pr pronoun pronom pronombre pronome pronomen proform pers interrog wh мест местоимение",
    "AUX": "aux auxiliary auxiliar auxiliaire cop copula copule",
    "NOUN": "n noun nom nm nf nn s sb subst substantive sustantivo substantivo substantiv nombre nome nomen nomina "
    "nominal sm sf сущ существительное",
    "VERB": "v vb verb verbe verbo verba vt vi vtr vintr vitr vd vdt vs vst vr tv iv гл глаг глагол",
    "ADJ": "adj a adjective adjectif adjetivo adjektiv adjektiva прил прилагательное",
    "ADV": "adv adverb adverbe adverbio adverbia ideo ideophone нар наречие",
    "ADP": "adp adposition prep preposition preposicion preposicao post postp postposition posposicion предл "
    "предлог послелог",
    "DET": "det determiner determinant determinante art article articulo artigo dem demonstrative demonstratif "
    "demostrativo quant quantifier qu",
    "NUM": "num numeral number numero card cardnum cardinal ordinal ordnum числ числительное",
    "SCONJ": "sconj sub subordinator subordinating subordconn comp complementizer complementiser",
    "CCONJ": "cconj conj conjunction conjonction conjuncion conjuncao konj conn connective coord coordinating "
    "coordconn союз",
    "PART": "part prt ptcl ptc particle particule particula partikel neg част частица",
    "INTJ": "intj interj interjection interjeccion interjeicao excl exclamation межд междометие",
    "PUNCT": "punct punc punctuation",
    "SYM": "sym",
    "X": "x",
}
_UPOS = {name: upos for upos, names in _NAMES.items() for name in names.split()}
_NARROWER = {"NOUN": "PROPN", "VERB": "AUX", "CCONJ": "SCONJ", "DET": "PRON"}
_NARROWING_WORDS = {"prop": "PROPN", "propre": "PROPN", "propio": "PROPN", "proprio": "PROPN"}


@lru_cache(maxsize=10_000)
def guess_upos(label: str) -> str:
    """Empty where the label names no part of speech that is known here.

    >>> [guess_upos(label) for label in ("v.tr", "Transitive verb", "n.masc:pn", "Nom", "poss.pron", "sfx")]
    ['VERB', 'VERB', 'PROPN', 'NOUN', 'PRON', '']
    """
    letters = "".join(letter for letter in decompose(label.casefold()) if not "\u0300" <= letter <= "\u036f")
    words = re.findall(r"[^\W\d_]+", letters)
    if "".join(words) in _UPOS:
        return _UPOS["".join(words)]
    named = [_UPOS[word] for word in words if word in _UPOS]
    if not named:
        return ""
    narrower = _NARROWER.get(named[0], "")
    return narrower if narrower in (*named, *map(_NARROWING_WORDS.get, words)) else named[0]
