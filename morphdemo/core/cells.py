"""Paradigm cells, named by UniMorph tags such as `V;IND;PRS;1;SG`."""

import re
from functools import lru_cache
from typing import NamedTuple

from morphdemo.errors import UserError


def pairs(text: str) -> dict[str, str]:
    """A table written as `KEY its value, KEY its value`."""
    return dict(item.strip().split(" ", 1) for item in text.split(","))


# Dimensions and their values with readable labels, both in the order that grammars print them.
# This is also the order of the tags in a cell's name, which projects and weights store: new values go in _RARER.
_COMMON: dict[str, dict[str, str]] = {
    "part of speech": pairs(
        "V verb, N noun, ADJ adjective, PROPN proper noun, PRO pronoun, DET determiner, ART article, NUM numeral,"
        "ADV adverb, ADP adposition, AUX auxiliary"
    ),
    "verb form": pairs("FIN finite, NFIN infinitive, V.CVB converb, V.PTCP participle, V.MSDR verbal noun, SUP supine"),
    "voice": pairs("ACT active, MID middle, PASS passive, CAUS causative, AUTO autonomous, REFL reflexive"),
    "mood": pairs(
        "IND indicative, REAL realis, SBJV subjunctive, COND conditional, POT potential, OPT optative,"
        "ADM admirative, QUOT quotative, DEB debitive, OBLIG obligative, PURP purposive, IRR irrealis, IMP imperative"
    ),
    "tense": pairs("PRS present, PST past, FUT future"),
    "distance": pairs("RCT recent, RMT remote"),
    "aspect": pairs(
        "IPFV imperfective, PFV perfective, HAB habitual, PROG progressive, ITER iterative, FREQ frequentative,"
        "PRF perfect, PROSP prospective"
    ),
    "evidence": pairs("FH witnessed, NFH reported"),
    "question": pairs("DECL declarative, INT interrogative"),
    "polarity": pairs("POS affirmative, NEG negative"),
    "degree": pairs("CMPR comparative, SPRL superlative, EQT equative"),
    "register": pairs("LIT literary, COL colloquial, INFM informal, FORM formal"),
    "possessor": pairs(
        "PSS1S my, PSS2S your (sg.), PSS3S his/her, PSS3 his/her/their, PSS1D our (du.), PSS2D your (du.), PSS1P our,"
        "PSS1PI our (incl.), PSS1PE our (excl.), PSS2P your (pl.), PSS3P their, PSS4 4th person's, PSS0 someone's"
    ),
    "case": pairs(
        "NOM nominative, ABS absolutive, ERG ergative, GEN genitive, PRT partitive, DAT dative, ACC accusative,"
        "VOC vocative, ESS essive, LOC locative, IN+ESS inessive, IN+ABL elative, IN+ALL illative,"
        "AT+ESS adessive, AT+ABL ablative, AT+ALL allative, ON+ESS superessive, ON+ABL delative, ON+ALL sublative,"
        "ABL ablative, ALL allative, FRML essive-formal, TRANS translative, TERM terminative, INS instrumental,"
        "COM comitative, PRIV abessive, BEN benefactive, PRP purposive, PROL prolative, COMPV comparative"
    ),
    "person": pairs("1 1st person, 2 2nd person, 3 3rd person, 4 4th person, 0 impersonal"),
    "clusivity": pairs("INCL inclusive, EXCL exclusive"),
    "definiteness": pairs("INDF indefinite, DEF definite, PSSD possessed, STRONG strong, WEAK weak"),
    "number": pairs("SG singular, DU dual, PAUC paucal, PL plural"),
    "gender": pairs("MASC masculine, FEM feminine, NEUT neuter"),
    "animacy": pairs("HUM human, ANIM animate, INAN inanimate, NHUM non-human"),
}
_RARER: dict[str, dict[str, str]] = {
    "verb form": pairs("AGT agent noun, REL relative, CONN connegative, RES resultative, SIM simultaneous"),
    "voice": pairs(
        "ANTIP antipassive, RECP reciprocal, APPL applicative, DIR direct, INV inverse, AGFOC agent focus,"
        "PFOC patient focus, LFOC location focus, BFOC beneficiary focus, IFOC instrument focus"
    ),
    "mood": pairs("JUS jussive, HORT hortative, INTEN intentive, HYP hypothetical, PERM permissive, DED deductive"),
    "distance": pairs("IMMED immediate, HOD same day, 1DAY within a day"),
    "aspect": pairs("DUR durative, STAT stative, DYN dynamic, SEMEL semelfactive, PCT punctual"),
    "evidence": pairs("INFER inferred, HRSY hearsay, SEN sensory, VISU visual, ASSUM assumed"),
    "degree": pairs("AB absolute, RL relative degree"),
    "register": pairs("POL polite, ELEV honorific, HUMB humble"),
    "possessor": pairs(
        "PSS1 1st person's, PSS2 2nd person's, PSS2SM your (sg. m.), PSS2SF your (sg. f.), PSS3SM his, PSS3SF her,"
        "PSS3D their (du.), PSS2PM your (pl. m.), PSS2PF your (pl. f.), PSS3PM their (m.), PSS3PF their (f.),"
        "PSSRS one's own (sg.), PSSRP one's own (pl.)"
    ),
    "case": pairs(
        "PREP prepositional, OBL oblique, SUB+ESS subessive, SUB+ABL subelative, SUB+ALL subdirective,"
        "POST+ESS postessive, POST+ABL postelative, POST+ALL postdirective, APUD+ESS apudessive, APUD+ABL apudelative,"
        "APUD+ALL apudlative, INTER interessive, APPRX approximative, EQTV equative case, CAUSV causal,"
        "DISTR distributive, EXCLV limitative, PROPR proprietive, AVR aversive"
    ),
    "number": pairs("TRI trial"),
    "valency": pairs("TR transitive, DITR ditransitive, IMPRS impersonal verb"),
    "possession": pairs("ALN alienable, NALN inalienable"),
    "switch reference": pairs("SS same subject, DS different subject"),
    "deixis": pairs("PROX proximal, MED medial"),
    "information": pairs("TOP topic, FOC focus"),
    "class": {f"BANTU{number}": f"class {number}" for number in range(1, 24)},
}
DIMENSIONS = {name: _COMMON.get(name, {}) | _RARER.get(name, {}) for name in _COMMON | _RARER}
OTHER = "other"
PARTS_OF_SPEECH = DIMENSIONS["part of speech"]

# Other spellings that UniMorph files use, and their slips. A cell keeps its own; these only say what it means.
_SYNONYMS = pairs(
    "PRES PRS, SUBJ SBJV, SUB SBJV, INST INS, NDEF INDF, REMT RMT, V.CONV V.CVB, PTCP V.PTCP, INF NFIN, INTR INT,"
    "SGDEF SG:DEF, PLDEF PL:DEF, 1S 1:SG, 2S 2:SG, 3S 3:SG, 1P 1:PL, 2P 2:PL, 3P 3:PL, 1+INCL 1:INCL, 1+EXCL 1:EXCL,"
    "V.PTCP.PST V.PTCP:PST, V.PTCP.PRS V.PTCP:PRS, MASV MASC, PAST PST, GEADJ GEN, BEADJ BEN, CAUSE CAUS,"
    "NON{NOM} OBL, INDF1 INDF:1, INDF2 INDF:2, INDF3 INDF:3"
)
_DIMENSION_OF = {value: name for name, values in DIMENSIONS.items() for value in values}
_RANK = {value: rank for rank, value in enumerate(_DIMENSION_OF)}
_PLACE_IN_NAME = {value: place for place, value in enumerate(v for values in _COMMON.values() for v in values)}

AGREEMENT = {"person", "number", "gender", "animacy", "clusivity", "class"}
_DECLINED_VERB_FORMS = {"V.PTCP", "V.MSDR", "V.CVB", "NFIN", "PTCP"}
# UniMorph's flat names for an argument: `ACC(3,SG,FEM)` is `ARGAC3SF`.
ROLE_PREFIXES = pairs("PSS PSS, NOM ARGNO, ACC ARGAC, ABS ARGAB, ERG ARGER, DAT ARGDA, BEN ARGBE")
_FLAT_ARGUMENT = re.compile(r"([0-4]),(INCL,|EXCL,)?(SG|DU|PL)(,MASC|,FEM)?")
_PERSON_AND_NUMBER = re.compile("[123][SP]")
_MOST_BRACKETS = 20


class Entry(NamedTuple):
    """One form of one lemma. An empty form is a cell still to fill."""

    lemma: str
    form: str
    cell: str


NO_FORM = "—"  # the form of a cell that a lemma does not have


class Group(NamedTuple):
    """A tag with the tags in its brackets, if it has any: `ACC(3,SG)`."""

    head: str
    members: tuple["Group", ...] = ()

    def __str__(self) -> str:
        if not self.members:
            return self.head
        return f"{self.head}({','.join(sorted(set(map(str, self.members)), key=_place_in_name))})"


def alternatives(feature: str) -> list[str]:
    """`NOM/ACC` and `MASC+FEM` name several values of one dimension; `IN+ESS` names one."""
    return [feature] if feature in _DIMENSION_OF or "(" in feature else re.split(r"[/+]", feature)


def dimension(feature: str) -> str:
    return _DIMENSION_OF.get(alternatives(feature)[0], OTHER)


def rank(feature: str) -> tuple[int, str]:
    return _RANK.get(alternatives(feature)[0], len(_RANK)), feature


def _place_in_name(feature: str) -> tuple[int, str]:
    first = feature if feature in _PLACE_IN_NAME else re.split(r"[/+]", feature)[0]
    return _PLACE_IN_NAME.get(first, len(_PLACE_IN_NAME)), feature


def parse_groups(tags: str) -> list[Group]:
    """Tags with their nesting. Brackets left open close at the end.

    >>> [str(group) for group in parse_groups("V;ACC(SG;3);PST")]
    ['V', 'ACC(3,SG)', 'PST']
    """
    if tags.count("(") > _MOST_BRACKETS:
        raise UserError(f"a cell's tags may have at most {_MOST_BRACKETS} brackets.")
    tokens = iter(re.findall(r"[^;,()]*\(|[^;,()]+|\)", tags))

    def until_closed(depth: int) -> list[Group]:
        groups = []
        for token in tokens:
            if token == "(":
                groups += until_closed(depth + 1)
            elif token.endswith("("):
                groups.append(Group(token[:-1], tuple(until_closed(depth + 1))))
            elif token != ")":
                groups.append(Group(token))
            elif depth:
                break
        return groups

    return until_closed(0)


def _is_argument(group: Group, finite: bool) -> bool:
    """Whether brackets describe another word, as `ACC(3,SG)` does, or this one, as a noun's `ACC(SG)` does."""
    if not group.members:
        return False
    has_person = any(dimension(member.head) == "person" for member in group.members)
    is_role = dimension(group.head) in ("case", OTHER)
    return group.head == "PSS" or (is_role and (finite or has_person))


def _open_own_brackets(groups: list[Group], finite: bool) -> list[Group]:
    """`NOM(PL)` is `NOM;PL`, unless that would lose which tag goes with which, as in stacked cases."""
    for group in groups:
        if group.members and not _is_argument(group, finite):
            others = [other for other in groups if other != group]
            opened = [Group(group.head), *group.members]
            inside = [dimension(part.head) for part in opened if not _is_argument(part, finite)]
            outside = {dimension(other.head) for other in others if not _is_argument(other, finite)}
            if inside.count(inside[0]) == 1 and outside.isdisjoint(inside):
                return _open_own_brackets(others + opened, finite)
    return groups


def _bare_subject(groups: list[Group], finite: bool) -> list[Group]:
    """Flat tags give the subject's agreement bare, which is clear so long as nothing else is given so."""
    subjects = [group for group in groups if group.head == "NOM" and _is_argument(group, finite)]
    if len(subjects) != 1 or any(member.members for member in subjects[0].members):
        return groups
    others = [group for group in groups if group != subjects[0]]
    bare = {dimension(other.head) for other in others if not other.members}
    if bare & (AGREEMENT | {dimension(member.head) for member in subjects[0].members}):
        return groups
    return [*others, *subjects[0].members]


def _spell(group: Group) -> str:
    """An argument's flat name where UniMorph has one, else its nested name."""
    nested = str(group)
    if re.fullmatch(r"PSS\([0-4]\)", nested):
        return f"PSS{group.members[0]}"
    match = _FLAT_ARGUMENT.fullmatch(nested[len(group.head) + 1 : -1])
    if not match or group.head not in ROLE_PREFIXES:
        return nested
    person, clusivity, number, gender = match.groups("")
    return ROLE_PREFIXES[group.head] + person + number[0] + clusivity[:1] + gender[1:2]


@lru_cache(maxsize=50_000)
def make_cell(tags: str) -> str:
    """One name for a cell, whatever the order, case or nesting of its tags.

    >>> make_cell("pl;n;nom"), make_cell("N;NOM(PL;PSS(1,PL))"), make_cell("V;NOM(SG,1);ACC(SG,2)")
    ('N;NOM;PL', 'N;PSS1P;NOM;PL', 'V;1;SG;ARGAC2S')
    >>> make_cell("V;NOM(1);ACC(2)"), make_cell("V;NOM(2);ACC(1)")
    ('V;1;ACC(2)', 'V;2;ACC(1)')
    """
    groups = parse_groups("".join(tags.upper().split()).replace("V.PCTP", "V.PTCP"))
    if not groups:
        raise UserError("a cell needs tags, such as V;IND;PRS;1;SG.")
    heads = [group.head for group in groups]
    finite = not {"V", "AUX"}.isdisjoint(heads) and _DECLINED_VERB_FORMS.isdisjoint(heads)
    features = list(set(map(_spell, _bare_subject(_open_own_brackets(groups, finite), finite))))
    if heads.count("PRF") > 1:  # a perfect of a perfect is a pluperfect; other repeats are slips
        features.append("PRF")
    return ";".join(sorted(features, key=_place_in_name))


def _standard(tag: str) -> list[str]:
    """The features that one tag of a cell's name stands for.

    >>> _standard("PST+RMT"), _standard("MASC+FEM"), _standard("ERG(3,PL,HUM)")
    (['PST', 'RMT'], ['MASC+FEM'], ['ERG(3)', 'ERG(PL)', 'ERG(HUM)'])
    """
    if "(" in tag:
        return [f"{group.head}({member})" for group in parse_groups(tag) for member in group.members]
    if ":" in tag:
        return [feature for part in tag.split(":") for feature in _standard(part)]
    if tag in _SYNONYMS:
        return _SYNONYMS[tag].split(":")
    parts = tag.split("+")
    dimensions = {_DIMENSION_OF.get(part) for part in parts}
    return parts if len(dimensions) > 1 and None not in dimensions else [tag]


@lru_cache(maxsize=50_000)
def meaning(cell: str) -> tuple[str, ...]:
    """A cell's features in standard spelling, its part of speech first. Stored weights depend on them."""
    tags = cell.split(";")
    features = {feature for tag in tags for feature in _standard(tag)}
    if tags.count("PRF") > 1:
        features.add("PST")
    if any(dimension(tag) == "number" for tag in tags):
        # `N;SG;2P` is a singular noun said of a plural subject, and `N;PL;2S` the reverse.
        features.update(ROLE_PREFIXES["NOM"] + tag for tag in tags if _PERSON_AND_NUMBER.fullmatch(tag))
    if any(feature.startswith("V.") for feature in features):
        features.add("V")
    elif not features & PARTS_OF_SPEECH.keys() and any(feature.startswith("PSS") for feature in features):
        features.add("N")
    ordered = sorted(features, key=_place_in_name)
    if ordered[:2] == ["N", "ADJ"]:  # an adjective that is used as a noun
        ordered[:2] = ["ADJ", "N"]
    return tuple(ordered)


def part_of_speech(cell: str) -> str:
    first = meaning(cell)[0]
    return first if first in PARTS_OF_SPEECH else "X"


@lru_cache(maxsize=50_000)
def by_dimension(cell: str) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for feature in meaning(cell):
        name = dimension(feature)
        found[name] = found.get(name, frozenset()) | set([feature] if name == OTHER else alternatives(feature))
    return found
