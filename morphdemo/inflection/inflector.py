"""A trained inflector: forms with confidences, and whole paradigms."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from morphdemo import limits
from morphdemo.core.cells import NO_FORM, PARTS_OF_SPEECH, Entry, part_of_speech
from morphdemo.core.mapping import PART_OF_SPEECH
from morphdemo.core.spelling import compose, decompose, without_marks, word_key
from morphdemo.errors import UserError
from morphdemo.formats.paradigms import clean
from morphdemo.inflection.analogy import Analogies
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request, nearest_hints
from morphdemo.inflection.layout import in_order
from morphdemo.inflection.network import InflectorNetwork
from morphdemo.inflection.shapes import Shapes
from morphdemo.inflection.stress import Stress, unstressed
from morphdemo.inflection.training import decomposed
from morphdemo.learning.calibration import Platt


@dataclass
class Orthography:
    alphabet: str
    marks: str = ""  # of stress, tone or length: the tables write them, and a typed lemma may not
    calibration: Platt = (1.0, 0.0)
    scarce: bool = False  # learnt from a project's few forms, so that analogies with them help
    stress: Stress | None = None  # where the network leaves it out


@dataclass
class Filled:
    """A cell's form. A given cell may hold several; one that the lemma lacks holds NO_FORM."""

    forms: list[str]
    confidence: float
    given: bool = False
    alternatives: list[tuple[str, float]] = field(default_factory=list)
    log_odds: float = 0.0  # before calibration

    @property
    def form(self) -> str:
        return self.forms[0]


@dataclass
class Paradigm:
    lemma: str
    pos: str
    parts_of_speech: dict[str, float]  # how likely each is for this lemma
    cells: dict[str, Filled]  # in the order of the printed table

    def rows(self) -> list[tuple[str, str, str, float]]:
        """Lemma, form, tags and confidence."""
        return [(self.lemma, form, cell, round(f.confidence, 3)) for cell, f in self.cells.items() for form in f.forms]


class KnownForms:
    """Given forms, found by their lemma however it is capitalised or marked. Later sources overrule earlier ones."""

    def __init__(self, marks: str, *sources: Iterable[Entry]) -> None:
        self.marks = marks
        self._lemmas: dict[str, dict[str, dict[str, list[Entry]]]] = defaultdict(lambda: defaultdict(dict))
        for source in sources:
            cells = defaultdict(list)
            for entry in dict.fromkeys(entry for entry in source if entry.form):
                cells[entry.lemma, entry.cell].append(entry)
            for (lemma, cell), entries in cells.items():
                self._lemmas[self._key(lemma)][lemma][cell] = entries

    def _key(self, lemma: str) -> str:
        return without_marks(word_key(lemma), self.marks)

    def entries(self) -> list[Entry]:
        tables = (table for spellings in self._lemmas.values() for table in spellings.values())
        return [entry for table in tables for entries in table.values() for entry in entries]

    def of(self, lemma: str) -> dict[str, list[Entry]]:
        spellings = self._lemmas.get(self._key(lemma), {})
        return spellings.get(lemma) or next(iter(spellings.values()), {})


@dataclass
class Inflector:
    network: InflectorNetwork
    orthographies: dict[str, Orthography]
    shapes: dict[str, Shapes]
    known: list[Entry] = field(default_factory=list)  # the forms that a fine-tuned model learnt from

    def known_forms(self, lang: str, given: Iterable[Entry] = ()) -> KnownForms:
        return KnownForms(self.orthographies[lang].marks, self.known, given)

    def _search(self, requests: list[Request], orthography: Orthography, known: KnownForms) -> list[dict[str, float]]:
        stress = orthography.stress
        plain = list(map(stress.without, requests)) if stress else requests
        found = search(self.network, plain, orthography.alphabet, *((12, 12) if orthography.scarce else (4, 7)))
        if orthography.scarce and (examples := decomposed(known.entries())):
            Analogies(unstressed(examples, stress.mark if stress else "")).rerank(self.network, plain, found)
        return list(map(stress.place, requests, found)) if stress else found

    def fill(self, lang: str, asked: Sequence[tuple[str, str]], known: KnownForms) -> list[Filled]:
        """A form for each lemma and cell. Known forms stay as given, and guide the lemma's other cells."""
        results: dict[tuple[str, str], Filled] = {}
        requests: dict[tuple[str, str], Request] = {}
        hints: dict[str, list[Entry]] = {}
        for lemma, cell in dict.fromkeys(asked):
            cells = known.of(lemma)
            if cell in cells:
                results[lemma, cell] = Filled([entry.form for entry in cells[cell]], 1.0, given=True)
                continue
            if lemma not in hints:
                hints[lemma] = decomposed(entries[0] for entries in cells.values())
            near = nearest_hints(cell, hints[lemma])
            # Known forms line up with the lemma as it was spelt beside them.
            spelling = near[0].lemma if near else decompose(lemma.lower() if _shouted(lemma, cell) else lemma)
            requests[lemma, cell] = Request(lang, spelling, cell, near)
        orthography, covered = self.orthographies[lang], self.shapes[lang].parts_of_speech
        found = self._search(list(requests.values()), orthography, known)
        for ((lemma, cell), request), scores in zip(requests.items(), found, strict=True):
            filled = results[lemma, cell] = _filled(scores or {request.lemma: -20.0}, orthography.calibration)
            if not request.hints and _shouted(lemma, cell):
                recase = str.upper if lemma.isupper() else str.capitalize
                filled.forms = [recase(filled.form)]
                filled.alternatives = [(recase(form), chance) for form, chance in filled.alternatives]
            if part_of_speech(cell) not in covered:
                filled.confidence, filled.alternatives = 0.0, []
        return [results[key] for key in asked]

    def paradigms(
        self,
        lang: str,
        lemmas: Sequence[str],
        pos: str | None = None,
        given: Iterable[Entry] = (),
        defined: Sequence[str] = (),
    ) -> list[Paradigm]:
        """Whole tables. `defined` cells replace the model's own for their parts of speech."""
        known, tables = self.known_forms(lang, given), []
        pos = pos and PART_OF_SPEECH.get(pos.strip().upper(), pos.strip().upper())
        learnt = self.shapes[lang].parts_of_speech
        for lemma in map(clean, lemmas):
            if not lemma:
                raise UserError("Give a lemma to inflect.")
            present = [cell for cell, entries in known.of(lemma).items() if entries[0].form != NO_FORM]
            absent = known.of(lemma).keys() - present
            chances, shape = self.shapes[lang].guess(lemma, pos if pos in learnt else None, present, absent)
            if defined:
                chances = {name: chances.get(name, 0.0) for name in map(part_of_speech, defined)}
            attested = dict.fromkeys(map(part_of_speech, present))
            chosen = pos or max(attested or chances, key=lambda name: chances.get(name, 0))
            cells = [c for c in defined if part_of_speech(c) == chosen] or [
                c for c in shape if part_of_speech(c) == chosen
            ]
            if not cells and chosen not in attested:
                have = ", ".join(f"{PARTS_OF_SPEECH.get(name, name)} ({name})" for name in chances)
                raise UserError(
                    f"This model has no data for {PARTS_OF_SPEECH.get(chosen, chosen)}s in {lang}. It has: {have}."
                )
            cells = in_order({*cells, *(cell for cell in known.of(lemma) if part_of_speech(cell) == chosen)})
            limits.check(len(cells), limits.TABLE_CELLS, f"The table of {lemma}", "cells")
            tables.append((lemma, chosen, chances, cells))
        filled = iter(self.fill(lang, [(lemma, cell) for lemma, _, _, cells in tables for cell in cells], known))
        return [
            Paradigm(lemma, chosen, chances, {cell: next(filled) for cell in cells})
            for lemma, chosen, chances, cells in tables
        ]


def _shouted(lemma: str, cell: str) -> bool:
    """Whether capitals are only how the lemma was typed. A noun's may belong to it."""
    return lemma.isupper() and len(lemma) > 1 or lemma[0].isupper() and part_of_speech(cell) == "V"


def _filled(scores: dict[str, float], calibration: Platt) -> Filled:
    best, *others = sorted(scores, key=lambda form: -scores[form])
    raw = min(math.exp(scores[best]), 1 - 1e-5)
    log_odds = max(scores[best], -20) - math.log(1 - raw)
    confidence = 1 / (1 + math.exp(-calibration[0] * log_odds - calibration[1]))
    # The runners-up share what doubt there is, and never outrank the first.
    shares = [
        (compose(form), min(confidence, (1 - confidence) * min(1, math.exp(scores[form]) / (1 - raw))))
        for form in others
    ]
    return Filled([compose(best)], confidence, alternatives=shares, log_odds=log_odds)
