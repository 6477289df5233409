"""From a gloss's grammatical labels to Universal Dependencies: `ERG` is `Case=Erg`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from morphdemo.core.cells import pairs
from morphdemo.core.morphemes import is_grammatical
from morphdemo.core.tags import BLANK, Tag, format_feats, parse_feats

NO_MEANING = Tag(BLANK)

# The Leipzig abbreviations that UD has a name for, and others that are widespread.
_VALUES = {
    "Case": "ABE Abe, ABL Abl, ABS Abs, ACC Acc, ADE Ade, ADESS Ade, ALL All, BEN Ben, COM Com, DAT Dat, ELA Ela, "
    "EQU Equ, ERG Erg, ESS Ess, GEN Gen, ILL Ill, INE Ine, INESS Ine, INS Ins, INST Ins, INSTR Ins, LAT Lat, LOC Loc, "
    "NOM Nom, PERL Per, TERM Ter, TRANSL Tra, VOC Voc, IN.ESS Ine, IN.ABL Ela, IN.LAT Ill, IN.ALL Ill, AD.ESS Ade, "
    "SUPER.ESS Sup, SUPER.ABL Del, SUPER.LAT Spl, SUB.ESS Sub",
    "Number": "SG Sing, DU Dual, PAUC Pauc, PL Plur",
    "Person": "1 1, 2 2, 3 3, 4 4",
    "Clusivity": "INCL In, EXCL Ex",
    "Gender": "M Masc, MASC Masc, F Fem, FEM Fem, N Neut, NEUT Neut",
    "Animacy": "ANIM Anim, INAN Inan, HUM Hum",
    "Definite": "DEF Def, INDF Ind, INDEF Ind",
    "Deixis": "PROX Prox, MED Med, DIST Remt",
    "Degree": "CMPR Cmp, SUPL Sup, DIM Dim",
    "Tense": "PRS Pres, PRES Pres, PST Past, PAST Past, AOR Past, FUT Fut",
    "Aspect": "PFV Perf, PRF Perf, PERF Perf, COMPL Perf, IPFV Imp, IMPF Imp, PROG Prog, HAB Hab, ITER Iter, "
    "PROSP Prosp",
    "Mood": "IND Ind, DECL Ind, REAL Ind, IMP Imp, IMPV Imp, COND Cnd, SBJV Sub, OPT Opt, POT Pot, IRR Irr, JUSS Jus, "
    "DES Des, PURP Prp, QUOT Qot, Q Int",
    "Voice": "ACT Act, PASS Pass, ANTIP Antip, CAUS Cau, MID Mid, RECP Rcp",
    "VerbForm": "INF Inf, PTCP Part, CVB Conv, NMLZ Vnoun, MSD Vnoun",
    "Polarity": "NEG Neg",
    "Subcat": "TR Tran, INTR Intr",
    "PronType": "DEM Dem, REL Rel",
    "Reflex": "REFL Yes",
    "Poss": "POSS Yes",
}
_USUAL = {
    **{
        label: Tag(BLANK, f"{name}={value}")
        for name, values in _VALUES.items()
        for label, value in pairs(values).items()
    },
    **{label: Tag(upos) for label, upos in pairs("ADJ ADJ, ADV ADV, AUX AUX, COP AUX, COMP SCONJ, DET DET").items()},
    **{label: Tag(upos) for label, upos in pairs("PREP ADP, POSTP ADP, CONJ CCONJ, INTJ INTJ, PRON PRON").items()},
    "ART": Tag("DET", "PronType=Art"),
    "PROH": Tag(BLANK, "Mood=Imp|Polarity=Neg"),
}
_SEPARATOR = re.compile(r"[.:;\\_ ()\[\]]+")
_PERSON = re.compile(r"([1-4])(SG|DU|PL|S|D|P)?([MFN])?")
_NUMBERED = re.compile(r"([A-Z]{3,})[0-9]")  # as in GEN1 and GEN2
_SHORT_NUMBERS = {"S": "SG", "D": "DU", "P": "PL"}
_AGREEMENT = ("Person", "Number", "Gender", "Clusivity", "Animacy")
_ROLES = {"POSS": "psor", "OBJ": "obj", "P": "obj", "O": "obj"}  # whose person and number the same gloss gives
_SUBJECT_ROLES = ("SBJ", "SUBJ", "A", "S")
_VERBAL = {"Tense", "Aspect", "Mood", "Voice", "VerbForm", "Subcat", "Evident", "Person[obj]"}
_NOMINAL = {"Case", "Definite", "Person[psor]"}
_LONGEST_ENTRY = 4  # labels


def usual_meaning(label: str) -> Tag:
    """
    >>> [str(usual_meaning(label)) for label in ("ERG", "3SG", "GEN2", "COP", "FRUS")]
    ['_ Case=Erg', '_ Number=Sing|Person=3', '_ Case=Gen', 'AUX', '_']
    """
    if match := _PERSON.fullmatch(label):
        parts = [match[1], _SHORT_NUMBERS.get(match[2], match[2]), match[3]]
        return Tag(BLANK, format_feats(parse_feats("|".join(_USUAL[part].feats for part in parts if part))))
    if match := _NUMBERED.fullmatch(label):
        label = match[1]
    return _USUAL.get(label, NO_MEANING)


def is_role(label: str) -> bool:
    """Whether a label only says which argument an agreement marker is for."""
    return label in _ROLES or label in _SUBJECT_ROLES


class Analysis(NamedTuple):
    """What a word's glosses come to. The part of speech is blank unless a label names one."""

    tag: Tag
    unread: tuple[str, ...]  # the labels that have no meaning in the table, and the glosses of lexical affixes


class GlossTable:
    """The usual meanings of labels, with a project's own in their place."""

    def __init__(self, chosen: Mapping[str, Tag]) -> None:
        self.chosen = chosen

    def meaning(self, label: str) -> Tag:
        return self.chosen[label] if label in self.chosen else usual_meaning(label)

    def has(self, label: str) -> bool:
        return label in self.chosen or usual_meaning(label) != NO_MEANING

    def labels(self, gloss: str, is_affix: bool) -> Iterator[str]:
        """A gloss's labels in capitals. Several in a row count as one where the table has them so.

        Small letters make a word, unless the gloss is an affix's or starts with a person.

        >>> table = GlossTable({})
        >>> [list(table.labels(gloss, False)) for gloss in ("house.IN.ESS", "1sg.abs", "all", "12")]
        [['IN.ESS'], ['1SG', 'ABS'], [], []]
        """
        parts = [part for part in _SEPARATOR.split(gloss.replace(">", ".")) if part]
        is_personal = bool(parts and _PERSON.fullmatch(parts[0].upper()))
        if not is_affix and (gloss.isdigit() or gloss == "I"):
            return
        parts = [
            part.upper()
            for part in parts
            if is_grammatical(part) or (is_affix or is_personal) and (self.has(part.upper()) or is_role(part.upper()))
        ]
        while parts:
            size = next((n for n in range(min(len(parts), _LONGEST_ENTRY), 1, -1) if self.has(".".join(parts[:n]))), 1)
            yield ".".join(parts[:size])
            del parts[:size]

    def _read(self, gloss: str, is_affix: bool, layer: str) -> Iterator[tuple[str, Tag | None]]:
        """Each label with its meaning. Beside `POSS`, a person is the possessor's; beside `OBJ`, the object's."""
        labels = list(self.labels(gloss, is_affix))
        agrees = any(name in self.meaning(label).features for label in labels for name in ("Person", "Number"))
        roles = [label for label in labels if agrees and is_role(label) and label not in self.chosen]
        if is_affix:
            layer = next((_ROLES[label] for label in roles if label in _ROLES), layer)
        for label in labels:
            if label in roles and (is_affix or not self.has(label)):
                continue
            upos, feats = self.meaning(label)
            features = {
                f"{name}[{layer}]" if layer and name in _AGREEMENT else name: value
                for name, value in parse_feats(feats).items()
            }
            yield label, Tag(upos, format_feats(features)) if self.has(label) else None

    def analyse(self, stem: str, affixes: Sequence[str]) -> Analysis:
        """A later affix's value takes the place of an earlier one's, as when one case is built on another.

        >>> print(GlossTable({}).analyse("see", ["1SG>3PL", "PST"]).tag.feats)
        Number=Sing|Number[obj]=Plur|Person=1|Person[obj]=3|Tense=Past
        >>> print(*GlossTable({}).analyse("dog", ["1SG.POSS", "ERG", "FRUS"]))
        _ Case=Erg|Number[psor]=Sing|Person[psor]=1 ('FRUS',)
        """
        upos = BLANK
        features: dict[str, str] = {}
        unread = []
        for place, gloss in enumerate([stem, *affixes]):
            subject, _, target = gloss.partition(">")
            read = [*self._read(subject, place > 0, ""), *self._read(target, place > 0, "obj")]
            if place and not read:
                unread.append(gloss)
            for label, meaning in read:
                if meaning is None:
                    unread.append(label)
                    continue
                features |= meaning.features
                # An affix glossed `COP` does not make its noun an auxiliary, unless the project says so.
                if meaning.upos != BLANK and (not place or label in self.chosen):
                    upos = meaning.upos
        return Analysis(Tag(upos, format_feats(features)), tuple(unread))


def likely_upos(features: Iterable[str], stem_is_lexical: bool) -> str:
    """The part of speech that words with these features mostly have, or a blank.

    >>> likely_upos(["Tense", "Case"], True), likely_upos(["Person"], False), likely_upos(["Number"], True)
    ('VERB', 'PRON', 'NOUN')
    """
    names = set(features)
    if not stem_is_lexical:
        if names & _VERBAL:
            return "AUX"
        if names & {"Person", "PronType", "Reflex"}:
            return "PRON"
        return "ADP" if "Case" in names else "DET" if "Definite" in names else "PART" if names else BLANK
    if names & _VERBAL or "Person" in names:
        return "VERB"
    return "NOUN" if names & _NOMINAL or "Number" in names else BLANK
