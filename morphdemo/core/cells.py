"""Paradigm cells, named by UniMorph tags such as `V;IND;PRS;1;SG`."""

import re
from functools import lru_cache
from typing import NamedTuple

from morphdemo.errors import UserError


def _values(text: str) -> dict[str, str]:
    return dict(item.strip().split(" ", 1) for item in text.split(","))


# Dimensions and their values with readable labels, both in the order that grammars print them.
DIMENSIONS: dict[str, dict[str, str]] = {
    "part of speech": _values(
        "V verb, N noun, ADJ adjective, PROPN proper noun, PRO pronoun, DET determiner, ART article, NUM numeral,"
        "ADV adverb, ADP adposition, AUX auxiliary"
    ),
    "verb form": _values(
        "FIN finite, NFIN infinitive, V.CVB converb, V.PTCP participle, V.MSDR verbal noun, SUP supine"
    ),
    "voice": _values("ACT active, MID middle, PASS passive, CAUS causative, AUTO autonomous, REFL reflexive"),
    "mood": _values(
        "IND indicative, REAL realis, SBJV subjunctive, COND conditional, POT potential, OPT optative,"
        "ADM admirative, QUOT quotative, DEB debitive, OBLIG obligative, PURP purposive, IRR irrealis, IMP imperative"
    ),
    "tense": _values("PRS present, PST past, FUT future"),
    "distance": _values("RCT recent, RMT remote"),
    "aspect": _values(
        "IPFV imperfective, PFV perfective, HAB habitual, PROG progressive, ITER iterative, FREQ frequentative,"
        "PRF perfect, PROSP prospective"
    ),
    "evidence": _values("FH witnessed, NFH reported"),
    "question": _values("DECL declarative, INT interrogative"),
    "polarity": _values("POS affirmative, NEG negative"),
    "degree": _values("CMPR comparative, SPRL superlative, EQT equative"),
    "register": _values("LIT literary, COL colloquial, INFM informal, FORM formal"),
    "possessor": _values(
        "PSS1S my, PSS2S your (sg.), PSS3S his/her, PSS3 his/her/their, PSS1D our (du.), PSS2D your (du.), PSS1P our,"
        "PSS1PI our (incl.), PSS1PE our (excl.), PSS2P your (pl.), PSS3P their, PSS4 4th person's, PSS0 someone's"
    ),
    "case": _values(
        "NOM nominative, ABS absolutive, ERG ergative, GEN genitive, PRT partitive, DAT dative, ACC accusative,"
        "VOC vocative, ESS essive/locative, LOC locative, IN+ESS inessive, IN+ABL elative, IN+ALL illative,"
        "AT+ESS adessive, AT+ABL ablative, AT+ALL allative, ON+ESS superessive, ON+ABL delative, ON+ALL sublative,"
        "ABL ablative, ALL allative, FRML essive-formal, TRANS translative, TERM terminative, INS instrumental,"
        "COM comitative, PRIV abessive, BEN benefactive, PRP purposive, PROL prolative, COMPV comparative"
    ),
    "person": _values("1 1st person, 2 2nd person, 3 3rd person, 4 4th person, 0 impersonal"),
    "clusivity": _values("INCL inclusive, EXCL exclusive"),
    "definiteness": _values("INDF indefinite, DEF definite, PSSD possessed, STRONG strong, WEAK weak"),
    "number": _values("SG singular, DU dual, PAUC paucal, PL plural"),
    "gender": _values("MASC masculine, FEM feminine, NEUT neuter"),
    "animacy": _values("HUM human, ANIM animate, INAN inanimate, NHUM non-human"),
}
OTHER = "other"
PARTS_OF_SPEECH = DIMENSIONS["part of speech"]

# Other spellings that UniMorph files use. A cell keeps its own; these only say what it means.
_SYNONYMS = _values(
    "PRES PRS, SUBJ SBJV, SUB SBJV, INST INS, NDEF INDF, REMT RMT, V.CONV V.CVB, PTCP V.PTCP, INF NFIN, INTR INT,"
    "SGDEF SG:DEF, PLDEF PL:DEF, 1S 1:SG, 2S 2:SG, 3S 3:SG, 1P 1:PL, 2P 2:PL, 3P 3:PL, 1+INCL 1:INCL, 1+EXCL 1:EXCL,"
    "V.PTCP.PST V.PTCP:PST, V.PTCP.PRS V.PTCP:PRS, MASV MASC"
)
_DIMENSION_OF = {value: name for name, values in DIMENSIONS.items() for value in values}
_RANK = {value: rank for rank, value in enumerate(_DIMENSION_OF)}
_ARGUMENT = re.compile(r"([A-Z+]+)\(([0-4])[,;](SG|DU|PL)((?:[,;]\w+)*)\)")


class Entry(NamedTuple):
    """One form of one lemma. An empty form is a cell still to fill."""

    lemma: str
    form: str
    cell: str


NO_FORM = "—"  # the form of a cell that a lemma does not have


def _alternatives(feature: str) -> list[str]:
    """`NOM/ACC` and `MASC+FEM` name several values of one dimension; `IN+ESS` names one."""
    return [feature] if feature in _DIMENSION_OF else re.split(r"[/+]", feature)


def dimension(feature: str) -> str:
    return _DIMENSION_OF.get(_alternatives(feature)[0], OTHER)


def rank(feature: str) -> tuple[int, str]:
    return _RANK.get(_alternatives(feature)[0], len(_RANK)), feature


def label(feature: str) -> str:
    if match := re.fullmatch(r"LGSPEC(\d*)", feature):
        return f"variant {match[1]}".strip()
    if match := re.fullmatch(r"(BANTU|PSSB)(\d+)", feature):
        return f"{'class' if match[1] == 'BANTU' else 'of class'} {match[2]}"
    if dimension(feature) == OTHER:
        return feature
    return "/".join(DIMENSIONS[dimension(feature)].get(value, value) for value in _alternatives(feature))


def _flatten_argument(match: re.Match[str]) -> str:
    role, person, number, rest = match.groups()
    if role == "NOM":  # the subject's agreement is what flat tags give bare
        return f"{person};{number}{rest}"
    prefix = "PSS" if role == "PSS" else f"ARG{role[:2]}"
    return prefix + person + number[0] + "".join(extra[0] for extra in re.findall(r"\w+", rest))


@lru_cache(maxsize=50_000)
def make_cell(tags: str) -> str:
    """One name for a cell, whatever the order, case or nesting of its tags."""
    flat = _ARGUMENT.sub(_flatten_argument, "".join(tags.upper().split())).replace("V.PCTP", "V.PTCP")
    features = set(re.split(r"[;(),]", flat)) - {""}
    if not features:
        raise UserError("a cell needs tags, such as V;IND;PRS;1;SG.")
    return ";".join(sorted(features, key=rank))


@lru_cache(maxsize=50_000)
def meaning(cell: str) -> tuple[str, ...]:
    """A cell's features in standard spelling, its part of speech first."""
    found = {value for raw in re.split("[;:]", cell) for value in _SYNONYMS.get(raw, raw).split(":")}
    if any(value.startswith("V.") for value in found):
        found.add("V")
    elif not found & PARTS_OF_SPEECH.keys() and any(value.startswith("PSS") for value in found):
        found.add("N")
    return tuple(sorted(found, key=rank))


def part_of_speech(cell: str) -> str:
    first = meaning(cell)[0]
    return first if first in PARTS_OF_SPEECH else "X"


@lru_cache(maxsize=50_000)
def by_dimension(cell: str) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for feature in meaning(cell):
        name = dimension(feature)
        found[name] = found.get(name, frozenset()) | set([feature] if name == OTHER else _alternatives(feature))
    return found


def describe(cell: str) -> str:
    return ", ".join(label(feature) for feature in meaning(cell) if feature not in PARTS_OF_SPEECH and feature != "FIN")
