"""An invented language with glosses and English translations.

Nouns take a plural and a case; verbs take a person prefix and a tense. `-na` is the past tense on verbs and the
locative on nouns, and a stem's last vowel is lost before a suffix's.
"""

import random

from morphdemo.core.morphemes import gloss_line, morpheme_line, parse_morphemes
from morphdemo.glossing.records import Utterance

_NOUNS = ["dog", "fish", "house", "river", "child", "stone", "bird", "canoe", "tree", "garden", "fire", "basket"]
_NOUNS += ["moon", "road", "pig", "water"]
_VERBS = ["see", "carry", "find", "want", "push", "follow", "paint", "lift", "visit", "watch"]
_random = random.Random(0)
STEMS = {
    gloss: "".join(_random.choice("ptkmlsbdr") + _random.choice("aeou") for _ in range(2 + number % 2))
    for number, gloss in enumerate(_NOUNS + _VERBS)
}


def _word(*pieces):
    morphemes = parse_morphemes("-".join(form for form, _ in pieces), "-".join(gloss for _, gloss in pieces))
    spelt = ""
    for form, _ in pieces:
        spelt = (spelt[:-1] if form[0] == "i" and spelt else spelt) + form
    return spelt, morphemes


def _noun(chance, nouns, *case):
    gloss = chance.choice(nouns)
    plural = [("im", "PL")] * (chance.random() < 0.4)
    return _word((STEMS[gloss], gloss), *plural, *case), f"the {gloss}{'s' * len(plural)}"


def utterances(count, seed=0):
    """Each sentence has a chance of a noun that no other has, so that a glosser learns to expect new stems."""
    chance = random.Random(seed)
    made = []
    for number in range(count):
        person, prefix, subject = chance.choice([("1SG", "ni", "I"), ("2SG", "wu", "You"), ("3PL", "ya", "They")])
        verb = chance.choice(_VERBS)
        tense, suffix, auxiliary = chance.choice([("PST", "na", "did"), ("FUT", "ho", "will")])
        thing, things = _noun(chance, _NOUNS, ("ge", "ACC"))
        place, places = _noun(chance, _NOUNS, ("na", "LOC"))
        if number % 3 == 0:
            gloss = "".join(chance.choice("cfghjvwxyz") + chance.choice("aeiou") for _ in range(3))
            stem = "".join(chance.choice("ptkmlsbdr") + chance.choice("aeou") for _ in range(3))
            thing, things = _word((stem, gloss), ("ge", "ACC")), f"the {gloss}"
        words = [place, thing, _word((prefix, person), (STEMS[verb], verb), (suffix, tense))]
        translation = f"{subject} {auxiliary} {verb} {things} at {places}."
        made.append(Utterance([form for form, _ in words], translation, [morphemes for _, morphemes in words]))
    return made


def backslash_text(sentences, markers="tmgl"):
    """The shared task's layout, with only some of its lines."""
    records = []
    for sentence in sentences:
        lines = {
            "t": " ".join(sentence.words) + ".",
            "m": " ".join(map(morpheme_line, sentence.analyses)),
            "g": " ".join(map(gloss_line, sentence.analyses)),
            "l": sentence.translation,
        }
        records.append("".join(f"\\{marker} {lines[marker]}\n" for marker in markers))
    return "\n".join(records)
