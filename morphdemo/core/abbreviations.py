"""What the usual glossing abbreviations stand for: the Leipzig rules' list, and others that are widespread."""

import re

from morphdemo.core.cells import pairs

MEANINGS = pairs(
    "1 first person, 2 second person, 3 third person, 4 fourth person,"
    "A agent-like argument of a transitive verb, ABL ablative, ABS absolutive, ACC accusative, ADJ adjective,"
    "ADV adverb(ial), AGR agreement, ALL allative, ANTIP antipassive, APPL applicative, ART article, AUX auxiliary,"
    "BEN benefactive, CAUS causative, CLF classifier, COM comitative, COMP complementizer, COMPL completive,"
    "COND conditional, COP copula, CVB converb, DAT dative, DECL declarative, DEF definite, DEM demonstrative,"
    "DET determiner, DIST distal, DISTR distributive, DU dual, DUR durative, ERG ergative, EXCL exclusive,"
    "F feminine, FOC focus, FUT future, GEN genitive, IMP imperative, INCL inclusive, IND indicative,"
    "INDF indefinite, INF infinitive, INS instrumental, INTR intransitive, IPFV imperfective, IRR irrealis,"
    "LOC locative, M masculine, N neuter, NEG negation, NMLZ nominalizer, NOM nominative, OBJ object, OBL oblique,"
    "P patient-like argument of a transitive verb, PASS passive, PFV perfective, PL plural, POSS possessive,"
    "PRED predicative, PRF perfect, PRS present, PROG progressive, PROH prohibitive, PROX proximal, PST past,"
    "PTCP participle, PURP purposive, Q question marker, QUOT quotative, RECP reciprocal, REFL reflexive,"
    "REL relative, RES resultative, S single argument of an intransitive verb, SBJ subject, SBJV subjunctive,"
    "SG singular, TOP topic, TR transitive, VOC vocative,"
    "ABE abessive, ADE adessive, ANIM animate, AOR aorist, C common gender, CMPR comparative, DIM diminutive,"
    "DS different subject, ELA elative, EMPH emphatic, ESS essive, EVID evidential, HAB habitual, ILL illative,"
    "INAN inanimate, INE inessive, LAT lative, MID middle, OPT optative, POT potential, REAL realis,"
    "SS same subject, SUPL superlative, TRANSL translative"
)
_PERSON_AND_NUMBER = re.compile(r"([1-4])(SG|DU|PL)?")


def spelt_out(label: str) -> dict[str, str]:
    """The abbreviations in one label, with their meanings. An unknown one has none.

    >>> spelt_out("3SG"), spelt_out("NPST"), spelt_out("FRUS")
    ({'3': 'third person', 'SG': 'singular'}, {'NPST': 'non-past'}, {'FRUS': ''})
    """
    if match := _PERSON_AND_NUMBER.fullmatch(label):
        return {part: MEANINGS[part] for part in match.groups() if part}
    if label not in MEANINGS and label.startswith("N") and len(label) > 2 and label[1:] in MEANINGS:
        return {label: f"non-{MEANINGS[label[1:]]}"}
    return {label: MEANINGS.get(label, "")}
