"""What a grammar of the language would call a cell's features."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from morphdemo.core.cells import DIMENSIONS, OTHER, alternatives, dimension, meaning, pairs, part_of_speech, rank


class Term(NamedTuple):
    """One value of one dimension, as it is printed."""

    order: tuple[int, ...]
    name: str
    dimension: str


# A dimension's values. Several where one form serves for them all, as in `NOM/ACC`.
Reading = dict[str, frozenset[Term]]

# `TAGS dimension:name`. A cell that has all of the tags prints the name in their place. A tag after `?` stays.
_EVERYWHERE = "PST;IPFV tense:imperfect, PST;PRF tense:pluperfect, PRS;PRF tense:perfect, FUT;PRF tense:future perfect"
_SWAHILI_CLASSES = ("m-wa", "m-mi", "ji-ma", "ki-vi", "n", "u")
_SWAHILI_NOMINAL_CLASSES = ("m-wa", "m-mi", "ki-vi", "n", "u", "ku", "ji-ma", "pa", "mu")
# UniMorph leaves `LGSPEC` to each language, and calls the Slavic locative an essive. The first rule that fits is used.
_BY_LANGUAGE = {
    "be cs csb cu dsb hr hsb pl qu rue sk sl sr bs szl uk": "ESS case:locative",
    "ca es gl oc pt": "PST;PFV tense:preterite",
    "fr it fur lld": "PST;PFV tense:past historic",
    "bg el hy ka mk": "PST;PFV tense:aorist",
    "ro la": "PST;PFV tense:perfect",
    "ca es fr gl it oc pt ro fur lld la": "V.CVB;PRS verb form:gerund, V.CVB verb form:gerund",
    "da nb nn sv": "MASC+FEM gender:common",
    "ak": "LGSPEC1 other:ingressive",
    "ang": "LGSPEC1 definiteness:weak, LGSPEC2 definiteness:strong",
    "ar": "LGSPEC1 mood:jussive, PST;PRF tense:perfect, IPFV tense:imperfect",
    "bn": "LGSPEC1 register:intimate",
    "ckb mk": "RMT deixis:distal",
    "es": "LGSPEC1 other:in -ra",
    "hi ur": "NFIN;LGSPEC1 verb form:infinitive, NFIN;LGSPEC2 verb form:oblique infinitive,"
    "LGSPEC3 mood:presumptive, LGSPEC4 mood:contrafactual",
    "hr": "FUT;LGSPEC1 tense:future II, PST;LGSPEC2 tense:aorist",
    "hy": "FUT1 tense:future I, FUT2 tense:future II",
    "ka": "LGSPEC1 case:adverbial, LGSPEC2 other:archaic",
    "lt": "LGSPEC1 other:of necessity, LGSPEC2 other:in -damas, LGSPEC3 other:of manner",
    "lv": "LGSPEC1 mood:conjunctive, LGSPEC2 voice:debitive, LGSPEC3 other:in -ošs, LGSPEC4 other:in -dams,"
    "LGSPEC5 other:in -ot, LGSPEC6 other:in -am, LGSPEC7 mood:conjunctive I, LGSPEC8 mood:conjunctive II",
    "mdf mhr": "LGSPEC_AMP other:additive, LGSPEC_EMPH other:emphatic, LGSPEC_ATTR other:attributive",
    "pl": "MASC;HUM;?PL gender:masculine personal",
    "ru": "ESS case:prepositional, LGSPEC1 case:short form",
    "sv": "COMPV degree:comparative, V.CVB verb form:supine",
    "sme": "LGSPEC other:second form",
    "sw": ",".join(
        [
            "LGSPEC10 tense:consecutive, PST;PRF tense:perfect",
            *(f"?V;LGSPEC{n} class:{name} class" for n, name in enumerate(_SWAHILI_CLASSES, 1)),
            *(f"LGSPEC{n} class:{name} class" for n, name in enumerate(_SWAHILI_NOMINAL_CLASSES, 1)),
        ]
    ),
    "tl": "LGSPEC1 aspect:contemplative",
    "tr": "INT question:interrogative, LGSPEC1 mood:predicative, LGSPEC2 tense:reported past",
}
_ROLE_NAMES = pairs(
    "NO subject, NOM subject, AC object, ACC object, AB absolutive, ABS absolutive, ER ergative, ERG ergative,"
    "DA indirect object, DAT indirect object, IO indirect object, BE beneficiary, BEN beneficiary, PSS possessor,"
    "PRIM object, SEC second object"
)
_ARGUMENT = re.compile(r"(?:ARG(ABS|ERG|IO|NO|AC|AB|ER|DA|BE|)|(NO|AC)(?=\d))(\w+)|([^(]+)\((.+)\)")
_ARGUMENT_LETTERS = pairs("S SG, D DU, P PL, I INCL, E EXCL, M MASC, F FEM, A ANIM")
_SHORT = pairs("SG sg, DU du, PL pl, INCL incl., EXCL excl., MASC m., FEM f., NEUT n., ANIM anim., INAN inan.")
_LAST = 10_000


class _Rule(NamedTuple):
    tags: tuple[str, ...]
    context: tuple[str, ...]
    term: Term


def _number_in(tag: str) -> int:
    return int(re.sub(r"[^0-9]", "", tag)[:6] or 0)


@lru_cache(maxsize=200)
def _rules(lang: str) -> list[_Rule]:
    texts = [text for langs, text in _BY_LANGUAGE.items() if lang in langs.split()]
    rules = []
    for joined, target in (rule for text in [*texts, _EVERYWHERE] for rule in pairs(text).items()):
        tags = tuple(tag for tag in joined.split(";") if tag[0] != "?")
        context = tuple(tag[1:] for tag in joined.split(";") if tag[0] == "?")
        name_of_dimension, name = target.split(":")
        order = (*(rank(tag)[0] for tag in tags), _number_in(tags[-1]))
        rules.append(_Rule(tags, context, Term(order, name, name_of_dimension)))
    return rules


def has_own_terms(lang: str) -> bool:
    return any(lang in langs.split() for langs in _BY_LANGUAGE)


def own_terms(lang: str) -> dict[str, str]:
    """The language's names for single tags, such as Russian's prepositional for `ESS`."""
    return {rule.tags[0]: rule.term.name for rule in _rules(lang) if len(rule.tags + rule.context) == 1}


def _plain_term(tag: str) -> Term:
    order = (rank(tag)[0], _number_in(tag))
    if match := re.fullmatch(r"PSSB(\d+)", tag):
        return Term(order, f"of class {match[1]}", "possessor")
    if match := re.fullmatch(r"LGSPEC_?(\w*)", tag):
        return Term(order, f"type {match[1].lower()}" if match[1] else "special", OTHER)
    # Spelt-out tags read as words; abbreviations stay in capitals, as in a gloss.
    name = DIMENSIONS.get(dimension(tag), {}).get(tag) or (tag.lower().replace("_", " ") if len(tag) > 5 else tag)
    return Term(order, name, dimension(tag))


def _argument_term(role: str, values: list[str]) -> Term:
    """
    >>> _argument_term("object", ["SG", "FEM", "3"]).name
    'object 3sg f.'
    """
    place = {"person": 0, "number": 1}
    values = sorted(values, key=lambda value: (place.get(dimension(value), 2), rank(value)))
    words = " ".join(value if value.isdigit() else _SHORT.get(value) or _plain_term(value).name for value in values)
    number_first = sorted(values, key=lambda value: dimension(value) != "number")
    name = re.sub(r"^(\d) (sg|du|pl)", r"\1\2", words)
    return Term((_LAST, *(rank(value)[0] for value in number_first)), f"{role} {name}", role)


def _argument(feature: str) -> tuple[str, list[str]] | None:
    """The role and the values in `ARGAC3S`, `ARGERGPL` or `ACC(2)`."""
    if dimension(feature) != OTHER or not (match := _ARGUMENT.fullmatch(feature)):
        return None
    flat_role, bare_role, flat, nested_role, nested = match.groups("")
    role = flat_role or bare_role or nested_role
    if flat[:1].isdigit():
        values = [_ARGUMENT_LETTERS.get(letter, letter) for letter in flat]
        if bare_role and flat.endswith("I"):  # with a bare role it is animacy, not clusivity
            values[-1] = "INAN"
    else:
        values = [flat or nested]
    return _ROLE_NAMES.get(role) or (_plain_term(role).name if role else "object"), values


@lru_cache(maxsize=50_000)
def reading(cell: str, lang: str = "") -> Reading:
    tags = cell.split(";")
    features = set(meaning(cell))
    terms = []
    if subject := next((tag for tag in tags if f"ARGNO{tag}" in features), None):  # `N;SG;2P`: two numbers
        features = features - set(meaning(subject)) | {tag for tag in tags if dimension(tag) == "number"}
    for rule in _rules(lang):
        if features.issuperset(rule.tags + rule.context):
            features -= set(rule.tags)
            terms.append(rule.term)
    if "INTR" in tags and "INT" in features:  # only the Turkish tables mean "interrogative" by it
        features.remove("INT")
        terms.append(Term((rank("TR")[0] - 1,), "intransitive", "valency"))
    arguments: dict[str, list[str]] = defaultdict(list)
    for feature in features - {"FIN", part_of_speech(cell)}:
        if argument := _argument(feature):
            arguments[argument[0]] += argument[1]
        elif dimension(feature) == OTHER or "+" in feature and dimension(feature) in ("mood", "aspect"):
            parts = [_plain_term(part) for part in feature.split("+")]
            terms.append(parts[0]._replace(name=" ".join(part.name for part in parts)))
        else:
            terms += [_plain_term(value)._replace(dimension=dimension(feature)) for value in alternatives(feature)]
    terms += [_argument_term(role, values) for role, values in arguments.items()]
    return {name: frozenset(t for t in terms if t.dimension == name) for name in sorted({t.dimension for t in terms})}


def name_of(terms: frozenset[Term]) -> str:
    """One dimension's values. Those of agreement are alternatives; moods and the like add up."""
    alternative = next(iter(terms)).dimension in ("case", "person", "number", "gender", "definiteness")
    return ("/" if alternative else " ").join(term.name for term in sorted(terms))


def in_print_order(values: Reading) -> list[frozenset[Term]]:
    places = [*DIMENSIONS]
    return [values[name] for name in sorted(values, key=lambda n: places.index(n) if n in places else len(places))]


def describe(cell: str, lang: str = "") -> str:
    """
    >>> describe("V;IND;PST;IPFV;1;SG"), describe("N;ESS;PL", "ru"), describe("V;1;SG;ARGAC2P")
    ('indicative, imperfect, 1st person, singular', 'prepositional, plural', '1st person, singular, object 2pl')
    """
    return ", ".join(map(name_of, in_print_order(reading(cell, lang))))
