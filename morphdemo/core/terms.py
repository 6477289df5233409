"""Grammatical terms as people write them, such as `1st person sg.`, read as UniMorph tags."""

import re
from collections.abc import Sequence
from functools import lru_cache

from morphdemo.core.cells import AGREEMENT, DIMENSIONS, OTHER, dimension, make_cell, meaning, pairs, part_of_speech
from morphdemo.core.mapping import UD_VALUES
from morphdemo.errors import UserError

# Abbreviations, and traditional names that stand for several tags. An underscore joins the words of one term.
_CUSTOMARY = pairs(
    "1st 1, 2nd 2, 3rd 3, 4th 4, first 1, second 2, third 3, fourth 4, s SG, sing SG, p PL, plur PL,"
    "m MASC, f FEM, n NEUT, nt NEUT, neu NEUT, common MASC+FEM, virile MASC;HUM,"
    "vb V, nouns N, verbs V, adjectives ADJ, pron PRO, gerund V.CVB, ger V.CVB, cvb V.CVB, ptcp V.PTCP, inf NFIN,"
    "pres PRS, pret PST;PFV, preterit PST;PFV, preterite PST;PFV, aor PST;PFV, aorist PST;PFV,"
    "past_historic PST;PFV, imperfect PST;IPFV, imperf PST;IPFV, impf PST;IPFV, pluperfect PST;PRF, plpf PST;PRF,"
    "perf PRF, continuous PROG, subj SBJV, sbj SBJV, conjunctive SBJV, imper IMP, impv IMP, positive POS, aff POS,"
    "comp CMPR, sup SPRL, inst INS, instr INS, akk ACC, akkusativ ACC, vok VOC, vokativ VOC, lok LOC, lokativ LOC,"
    "ine IN+ESS, ela IN+ABL, ill IN+ALL, ade AT+ESS, allative AT+ALL, par PRT, abe PRIV, tra TRANS, construct PSSD,"
    "i 1;SG, we 1;PL, you 2, he 3;SG;MASC, she 3;SG;FEM, he/she 3;SG, he/she/it 3;SG, s/he 3;SG, they 3;PL"
)
_FILLERS = {"person", "pers", "case", "tense", "mood", "aspect", "voice", "number", "gender", "form", "forms", "simple"}
_ROLES = pairs("poss PSS, possessor PSS, possessive PSS, object ACC, obj ACC, subject NOM")
_AMBIGUOUS = {"part"}  # partitive or participle
_SHORTEST_ABBREVIATION = 4
_SHORTEST_STEM = 5
_LONGEST_TERM = 3  # words
_LONGEST_TEXT = 200


def _words(text: str) -> tuple[str, ...]:
    """
    >>> _words("PRS.3SG"), _words("1st pers. (du.)"), _words("Nom./Acc.")
    (('prs', '3', 'sg'), ('1st', 'pers', 'du'), ('nom/acc',))
    """
    joined = re.sub(r"\.?\s*/\s*", "/", text.casefold())
    return tuple(re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\s.,;:()\[\]_\d-]+", joined))


_LABELS = {label: tag for values in reversed(DIMENSIONS.values()) for tag, label in reversed(values.items())}
_TERMS = {
    **{_words(tag): tag for values in DIMENSIONS.values() for tag in values},
    **{_words(label): tag for label, tag in _LABELS.items()},
    **{_words(term): tags for term, tags in _CUSTOMARY.items()},
}
_FULL_WORDS = {words[0]: tags for words, tags in _TERMS.items() if len(words) == 1 and words[0] in _LABELS}


def _word(word: str) -> str | None:
    """One word's tags, also where it is cut short (`accus`) or has another language's ending (`nominativo`)."""
    if (word,) in _TERMS:
        return _TERMS[word,]
    if "/" in word:
        tags = [_word(part) for part in word.split("/")]
        return "/".join(filter(None, tags)) if all(tag and ";" not in tag for tag in tags) else None
    if len(word) < _SHORTEST_ABBREVIATION or word in _AMBIGUOUS:
        return None
    shortened = {tags for label, tags in _FULL_WORDS.items() if label.startswith(word)}
    cognate = {
        tags
        for label, tags in _FULL_WORDS.items()
        if len(label) > _SHORTEST_STEM and word.startswith(label[:-2]) and len(word) <= len(label) + 2
    }
    candidates = shortened or cognate
    return candidates.pop() if len(candidates) == 1 else None


def _phrase(text: str, own_tags: bool, role: str = "") -> list[str] | None:
    words = _words(text)
    tags: list[str] = []
    at = 0
    while at < len(words):
        length = next((n for n in range(_LONGEST_TERM, 1, -1) if words[at : at + n] in _TERMS), 1)
        word = words[at]
        if length > 1:
            tags += _TERMS[words[at : at + length]].split(";")
        elif word in _ROLES:
            role = _ROLES[word]
        elif word not in _FILLERS:
            known = _word(word)
            if not known and not own_tags:
                return None
            tags += (known or word.upper()).split(";")
        at += length
    agreement = [tag for tag in tags if dimension(tag) in AGREEMENT]
    if role and agreement:
        return [*(tag for tag in tags if tag not in agreement), f"{role}({','.join(agreement)})"]
    return None if role else tags


def _from_ud(text: str) -> list[str] | None:
    features = [feature.strip().partition("=") for feature in text.split("|")]
    tags = [UD_VALUES.get(name, {}).get(value) for name, _, value in features]
    return None if None in tags else [tag for joined in tags if joined for tag in joined.split(";")]


def are_tags(text: str) -> bool:
    """Whether text is spelt as UniMorph tags, known or not.

    >>> [are_tags(text) for text in ("n;obv", "V.PTCP", "N; NOM; SG", "PRS.1SG", "to sing; to chant")]
    [True, True, True, False, False]
    """
    if re.search(r"[^\s;,(]\s+[^\s;,)]", text) or not re.search(r"\w", text):
        return False
    try:
        return ";" in text or text.isupper() and all(dimension(tag) != OTHER for tag in meaning(make_cell(text)))
    except UserError:
        return False


@lru_cache(maxsize=10_000)
def read_terms(text: str, own_tags: bool = False) -> tuple[str, ...] | None:
    """The tags for a heading. Words that are not grammatical terms make it None, or with `own_tags` become tags.

    >>> read_terms("1st person sg."), read_terms("Imperfect 3pl"), read_terms("1sg>3pl"), read_terms("Case=Gen")
    (('1', 'SG'), ('PST', 'IPFV', '3', 'PL'), ('1', 'SG', 'ACC(3,PL)'), ('GEN',))
    >>> read_terms("obviative plural"), read_terms("obviative plural", own_tags=True)
    (None, ('OBVIATIVE', 'PL'))
    """
    if len(text) > _LONGEST_TEXT:
        return None
    if "=" in text:
        return tuple(_from_ud(text) or ()) or None
    if text != "N" and are_tags(text):  # a lone N heads the column beside M and F
        return tuple(make_cell(text).split(";"))
    tags = []
    if re.match(r"N[.\s]+\w", text):
        tags.append("N")
        text = text[1:]
    subject, _, target = text.partition(">")
    for phrase, role in [*((phrase, "") for phrase in re.split("[,;]", subject)), (target, "ACC" if target else "")]:
        read = _phrase(phrase, own_tags, role)
        if read is None:
            return None
        tags += read
    return tuple(tags) or None


def name_cell(tags: Sequence[str], pos: str = "") -> str:
    """The cell for tags that may lack a part of speech: `pos`, or else the one that such tags go with.

    >>> name_cell(["GEN", "PL"]), name_cell(["PST", "1"]), name_cell(["FEM", "PL"]), name_cell(["PL"], "PRO")
    ('N;GEN;PL', 'V;PST;1', 'ADJ;PL;FEM', 'PRO;PL')
    """
    cell = make_cell(";".join(tags))
    return cell if part_of_speech(cell) != "X" else make_cell(f"{pos or likely_part_of_speech(tags)};{cell}")


def likely_part_of_speech(tags: Sequence[str]) -> str:
    dimensions = {dimension(feature) for tag in tags for feature in meaning(tag)}
    if dimensions & {"verb form", "voice", "mood", "tense", "aspect", "person"}:
        return "V"
    return "ADJ" if dimensions & {"degree", "gender"} else "N"


def read_cell(text: str, pos: str = "") -> str:
    """A cell from its tags, or from its name in words.

    >>> read_cell("pl;n"), read_cell("genitive plural"), read_cell("PRS.1SG"), read_cell("obv")
    ('N;PL', 'N;GEN;PL', 'V;PRS;1;SG', 'OBV')
    """
    is_one_tag = re.fullmatch(r"[^\W\d]+\d+", text) or text.isalnum() and dimension(text.upper()) != OTHER
    if are_tags(text) or is_one_tag and not pos:
        cell = make_cell(text)
        return name_cell([cell], pos) if pos else cell
    tags = read_terms(text, own_tags=bool(pos) or " " in text)
    return name_cell(tags, pos) if tags else make_cell(text)
