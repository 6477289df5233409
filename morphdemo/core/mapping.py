"""The one mapping from Universal Dependencies tags to UniMorph cells."""

import math
from collections.abc import Iterable
from functools import lru_cache

from morphdemo.core.cells import OTHER, by_dimension, make_cell, part_of_speech
from morphdemo.core.tags import Tag

PART_OF_SPEECH = {"NOUN": "N", "VERB": "V", "AUX": "V", "ADJ": "ADJ", "PROPN": "N"}

UD_VALUES = {
    name: dict(pair.split(":") for pair in pairs.split())
    for name, pairs in {
        "VerbForm": "Fin: Inf:NFIN Part:V.PTCP Conv:V.CVB Ger:V.CVB Vnoun:V.MSDR Sup:SUP",
        "Voice": "Act: Mid:MID Pass:PASS Cau:CAUS",
        "Mood": "Ind:IND Sub:SBJV Cnd:COND Imp:IMP Pot:POT Opt:OPT Qot:QUOT Adm:ADM Nec:OBLIG Jus:IMP Des:OPT",
        "Tense": "Pres:PRS Past:PST Fut:FUT Imp:PST;IPFV Pqp:PST;PRF",
        "Aspect": "Imp:IPFV Perf:PFV Prog:PROG Hab:HAB Iter:ITER Prosp:PROSP",
        "Evident": "Fh:FH Nfh:NFH",
        "Polarity": "Pos: Neg:NEG",
        "Degree": "Pos: Cmp:CMPR Sup:SPRL Abs:SPRL Equ:EQT",
        "Polite": "Infm:INFM Form:FORM",
        "Case": "Nom:NOM Acc:ACC Gen:GEN Dat:DAT Voc:VOC Loc:LOC Ins:INS Abl:ABL Abs:ABS Erg:ERG Par:PRT Ess:ESS "
        "Tra:TRANS Com:COM Abe:PRIV Ine:IN+ESS Ela:IN+ABL Ill:IN+ALL Ade:AT+ESS All:AT+ALL Sup:ON+ESS Del:ON+ABL "
        "Sbl:ON+ALL Sub:SUB+ESS Ter:TERM Ben:BEN Cau:PRP",
        "Person": "0:0 1:1 2:2 3:3 4:4",
        "Clusivity": "In:INCL Ex:EXCL",
        "Definite": "Ind:INDF Def:DEF Cons:PSSD",
        "Number": "Sing:SG Dual:DU Plur:PL Pauc:PAUC Ptan:PL Coll:SG",
        "Gender": "Masc:MASC Fem:FEM Neut:NEUT Com:MASC+FEM",
        "Animacy": "Anim:ANIM Inan:INAN Hum:HUM Nhum:NHUM",
    }.items()
}
# Values that UniMorph's tables name differently from one language to the next.
_ALSO = {
    "LOC": {"ESS", "PREP"},
    "ESS": {"FRML"},
    "ABL": {"AT+ABL"},
    "AT+ALL": {"ALL"},
    "IND": {"REAL"},
    "SUP": {"V.CVB"},
}
# What a cell means when it is silent on a dimension.
_UNMARKED = {"verb form": "FIN", "mood": "IND", "polarity": "POS", "voice": "ACT", "degree": "", "possessor": ""}
# Properties of a lemma or of a spelling, not places in a paradigm.
_NOT_INFLECTION = {"Abbr", "Foreign", "Typo", "Style", "NumForm"}
_LEXICAL = {"NumType", "NameType", "PronType", "Derivation", "InflClass", "Subcat", "VerbType", "NounType"}
INHERENT = {"N": {"Gender", "Animacy"}, "V": {"Aspect"}, "ADJ": set()}


@lru_cache(maxsize=50_000)
def to_cell(tag: Tag) -> str | None:
    """The cell that a tag names, or None for words that have no paradigm.

    Features that UniMorph has no name for are kept as `NAME=VALUE`, so that unlike forms stay apart.
    """
    pos, features = PART_OF_SPEECH.get(tag.upos), tag.features
    if pos is None or features.keys() & _NOT_INFLECTION:
        return None
    found = [pos]
    if person := features.pop("Person[psor]", None):
        number = features.pop("Number[psor]", "")
        found.append(f"PSS{person}{number[:1] if ',' not in number else ''}")
    for name, value in features.items():
        if name not in _LEXICAL and name not in INHERENT[pos]:
            known = UD_VALUES.get(name, {})
            found.append("/".join(known.get(one, f"{name}={one}") for one in value.split(",")))
    return make_cell(";".join(found))


def _fit(wanted: str, cell: str) -> float | None:
    """How well a table's cell matches a tag's cell; None where they contradict each other."""
    ours, theirs = by_dimension(wanted), by_dimension(cell)
    score = 0.0
    for name in ours.keys() | theirs.keys():
        silent = frozenset([_UNMARKED[name]] if name in _UNMARKED else [])
        a, b = ours.get(name, silent), theirs.get(name, silent)
        if name == OTHER:
            if a - b:
                return None
            score -= 0.3 * len(b - a)
        elif a & b or any(_ALSO.get(value, set()) & b for value in a):
            score += (name in ours and name in theirs) + 0.1 * bool(a & b and name not in _UNMARKED) - 0.3 * len(b - a)
        elif a and b:
            return None
        elif b:  # a plain past tense is the perfective one
            score -= 0.1 if b == {"PFV"} else 0.2 * len(b)
    return score


def _fits(tag: Tag, cells: Iterable[str]) -> dict[str, float]:
    wanted = to_cell(tag)
    if wanted is None:
        return {}
    pos = part_of_speech(wanted)
    return {cell: fit for cell in cells if part_of_speech(cell) == pos and (fit := _fit(wanted, cell)) is not None}


def matching_cells(tag: Tag, cells: Iterable[str]) -> list[str]:
    """Those of a table's cells that the tag could fill, best first."""
    fits = _fits(tag, cells)
    return sorted(fits, key=lambda cell: -fits[cell])


def best_cells(tag: Tag, cells: Iterable[str]) -> list[str]:
    """The cell that the tag fits best; several where it does not decide among them."""
    fits = _fits(tag, cells)
    best = max(fits.values(), default=0)
    return [cell for cell, fit in fits.items() if math.isclose(fit, best)]
