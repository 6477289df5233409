"""A trained inflector: forms with confidences, and whole paradigms."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from morphdemo import limits
from morphdemo.core.casing import Case, Casing
from morphdemo.core.cell_names import CellNames, without_twins
from morphdemo.core.cells import NO_FORM, PARTS_OF_SPEECH, Entry, meaning, part_of_speech
from morphdemo.core.mapping import PART_OF_SPEECH
from morphdemo.core.spelling import compose, decompose, without_marks, word_key
from morphdemo.errors import UserError
from morphdemo.formats.form_lines import clean_lemma
from morphdemo.inflection import phrases
from morphdemo.inflection.analogy import UNRECORDED_WEIGHTS, Analogies, shift_chances
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request, nearest_hints
from morphdemo.inflection.known_forms import KnownForms
from morphdemo.inflection.layout import in_order
from morphdemo.inflection.network import InflectorNetwork
from morphdemo.inflection.particles import move_prefixes
from morphdemo.inflection.shapes import Shapes
from morphdemo.inflection.stress import Stress, unstressed
from morphdemo.inflection.suppletion import spread_stems
from morphdemo.inflection.training import decomposed
from morphdemo.learning.calibration import Platt

# The beam's width, and the nats behind the best at which a form is given up.
_SEARCH = (4, 7)
WIDE_SEARCH = (12, 12)  # where analogies choose among the forms
_ATTESTED = 3.0  # nats, for a form that the project's texts have
NEW_CELL = -3.0  # log-odds, in a cell that the project has never shown. recipes/inflector_constants.py fits it.
_SUREST_GUESS = 0.999  # in a file, a confidence of 1 says that a person gave the form
_UNTESTED = 0.5  # the most that is claimed for a kind of question that calibration never saw


@dataclass
class Orthography:
    alphabet: str
    marks: str = ""  # of stress, tone or length: the tables write them, and a typed lemma may not
    calibration: Platt = (1.0, 0.0)
    scarce: bool = False  # learnt from a project's few forms, so that analogies with them help
    stress: Stress | None = None  # where the network leaves it out
    phrases: list[str] | None = None  # the kinds of lemma of several words that were learnt; None if not recorded
    synonyms: dict[str, str] = field(default_factory=dict)  # a project's names for cells that the base has
    analogy_weights: list[float] | None = None
    shown: list[str] | None = None  # of a scarce one, the cells that its forms were in; None if not recorded


@dataclass
class Filled:
    """A cell's form. A given cell may hold several; one that the lemma lacks holds NO_FORM."""

    forms: list[str]
    confidence: float
    given: bool = False
    alternatives: list[tuple[str, float]] = field(default_factory=list)
    log_odds: float = 0.0  # before calibration
    warning: str = ""  # why the confidence is held down

    @property
    def form(self) -> str:
        return self.forms[0]

    @property
    def written_confidence(self) -> float:
        return 1.0 if self.given else min(round(self.confidence, 3), _SUREST_GUESS)


@dataclass
class Paradigm:
    lemma: str
    pos: str
    parts_of_speech: dict[str, float]  # how likely each is for this lemma
    cells: dict[str, Filled]  # in the order of the printed table
    lang: str = ""

    def rows(self) -> list[tuple[str, str, str, float]]:
        """Lemma, form, tags and confidence, which is 1 only for a given form."""
        return [
            (self.lemma, form, cell, filled.written_confidence)
            for cell, filled in self.cells.items()
            for form in filled.forms
        ]


class _Question(NamedTuple):
    """A request to the network, and how its answer becomes a form of the lemma as that was typed."""

    request: Request
    case: Case = Case.AS_WRITTEN
    before: str = ""
    after: str = ""


@dataclass
class Inflector:
    """A network, with what it must know of each language: its spelling, and which cells its lemmas have."""

    network: InflectorNetwork
    orthographies: dict[str, Orthography]
    shapes: dict[str, Shapes]
    known: list[Entry] = field(default_factory=list)  # the forms that a fine-tuned model learnt from
    defined: list[str] = field(default_factory=list)  # a project's cells, which replace the learnt tables
    words: frozenset[str] = frozenset()  # of a project's texts, in lower case

    def learnt_names(self, lang: str) -> CellNames:
        orthography = self.orthographies[lang]
        return CellNames(self.shapes[lang].cells, complete=not orthography.scarce, synonyms=orthography.synonyms)

    def known_forms(self, lang: str, given: Iterable[Entry] = ()) -> KnownForms:
        orthography = self.orthographies[lang]
        names = self.learnt_names(lang)
        if covered := set(map(part_of_speech, self.defined)):
            others = (cell for cell in self.shapes[lang].cells if part_of_speech(cell) not in covered)
            names = CellNames([*self.defined, *others])
        return KnownForms(Casing(orthography.alphabet), orthography.marks, names, self.known, given)

    def _search(self, requests: list[Request], orthography: Orthography, known: KnownForms) -> list[dict[str, float]]:
        stress = orthography.stress
        plain = list(map(stress.without, requests)) if stress else requests
        found = search(self.network, plain, orthography.alphabet, *(WIDE_SEARCH if orthography.scarce else _SEARCH))
        if not orthography.scarce:
            ask = partial(search, self.network, alphabet=orthography.alphabet, width=_SEARCH[0], margin=_SEARCH[1])
            move_prefixes(plain, found, ask)
            spread_stems(plain, found, ask)
        elif examples := decomposed(known.entries()):
            analogies = Analogies(unstressed(examples, stress.mark if stress else ""))
            analogies.rerank(self.network, plain, found, orthography.analogy_weights or UNRECORDED_WEIGHTS)
        if stress:
            found = list(map(stress.place, requests, found))
        if self.words:
            for request, forms in zip(requests, found, strict=True):
                self._favour_attested(request, forms, orthography, known)
        return found

    def _favour_attested(
        self, request: Request, forms: dict[str, float], orthography: Orthography, known: KnownForms
    ) -> None:
        """A word in the texts is evidence for a cell, unless it is the lemma or a known form of another cell."""

        def as_in_texts(form: str) -> str:
            return word_key(without_marks(form, orthography.marks))

        known_forms = (entry.form for entries in known.of(compose(request.lemma)).values() for entry in entries)
        explained = set(map(as_in_texts, [request.lemma, *known_forms]))
        attested = {
            form
            for form in forms
            if as_in_texts(form) not in explained and not self.words.isdisjoint([as_in_texts(form), word_key(form)])
        }
        # Where the likeliest form is one of those, it is in the texts whether it is right here or not.
        if attested and as_in_texts(max(forms, key=forms.__getitem__)) not in explained:
            shift_chances(forms, lambda form: _ATTESTED * (form in attested))

    def _question(self, lang: str, lemma: str, cell: str, hints: Sequence[Entry]) -> _Question:
        if near := nearest_hints(cell, hints):
            # Known forms line up with the lemma as it was spelt beside them.
            return _Question(Request(lang, near[0].lemma, cell, near))
        orthography = self.orthographies[lang]
        casing = Casing(orthography.alphabet)
        pos = part_of_speech(cell)
        case = casing.case_of(lemma)
        # A noun's capital may belong to it. The network would read a Turkish I as i.
        if case == Case.CAPITALISED and pos != "V" and not (casing.has_dotless_i and lemma[0] in "Iİ"):
            case = Case.AS_WRITTEN
        if case != Case.AS_WRITTEN:
            lemma = casing.lower(lemma) if case == Case.CAPITALS else casing.lower(lemma[0]) + lemma[1:]
        if " " in lemma and orthography.phrases is not None and f"{pos} " not in orthography.phrases:
            before, head, after = phrases.around_head(lemma, pos, self.shapes[lang])
            return _Question(Request(lang, decompose(head), cell), case, before, after)
        return _Question(Request(lang, decompose(lemma), cell), case)

    def _reservation(self, lang: str, lemma: str, cell: str) -> tuple[float, str]:
        """The most confidence that a form can have, and the reason where that is less than all."""
        orthography = self.orthographies[lang]
        symbols = self.network.vocabulary.symbol_ids
        pos = part_of_speech(cell)
        unmet = [
            tag
            for tag in cell.split(";")
            if f"{lang} {tag}" not in symbols and not all(f"{lang} {feature}" in symbols for feature in meaning(tag))
        ]
        if pos not in self.shapes[lang].parts_of_speech:
            lacking = f"{PARTS_OF_SPEECH[pos]}s" if pos in PARTS_OF_SPEECH else f"{cell}, which has no part of speech"
            also = [tag for tag in unmet if tag != pos and pos in PARTS_OF_SPEECH]
            return 0.0, f"The model has no data for {lacking}{f', and never met {_listed(also)}' if also else ''}."
        if unmet:
            return 0.0, f"The model has never met {_listed(unmet)} in this language."
        if not orthography.scarce and f"{lang} ={cell}" not in symbols:
            return _UNTESTED, f"The model's tables have no cell {cell}."
        if phrases.kinds_of(lemma, pos).difference(orthography.phrases or ()):
            return _UNTESTED, "The model has met few lemmas of several words in this language."
        return 1.0, ""

    def _answer(self, lemma: str, question: _Question, scores: dict[str, float]) -> Filled:
        request, case, before, after = question
        orthography = self.orthographies[request.lang]
        is_new = orthography.shown is not None and request.cell not in orthography.shown
        filled = _filled(scores or {request.lemma: -20.0}, orthography.calibration, NEW_CELL * is_new)
        most, filled.warning = self._reservation(request.lang, lemma, request.cell)

        def as_typed(form: str) -> str:
            return Casing(orthography.alphabet).apply(case, before + form + after)

        filled.forms = [as_typed(filled.form)]
        filled.confidence = min(filled.confidence, most)
        filled.alternatives = [(as_typed(form), min(chance, most)) for form, chance in filled.alternatives if most]
        return filled

    def fill(self, lang: str, asked: Sequence[tuple[str, str]], known: KnownForms) -> list[Filled]:
        """A form for each lemma and cell. Known forms stay as given, and guide the lemma's other cells."""
        learnt = self.learnt_names(lang)
        results: dict[tuple[str, str], Filled] = {}
        questions: dict[tuple[str, str], _Question] = {}
        hints: dict[str, list[Entry]] = {}
        for lemma, cell in dict.fromkeys(asked):
            table = known.of(lemma)
            if entries := table.get(cell) or table.get(known.names.find(cell)):
                results[lemma, cell] = Filled([entry.form for entry in entries], 1.0, given=True)
                continue
            if lemma not in hints:
                hints[lemma] = decomposed(first._replace(cell=learnt.find(first.cell)) for first, *_ in table.values())
            questions[lemma, cell] = self._question(lang, lemma, learnt.find(cell), hints[lemma])
        requests = [question.request for question in questions.values()]
        answers = self._search(requests, self.orthographies[lang], known)
        for ((lemma, cell), question), scores in zip(questions.items(), answers, strict=True):
            results[lemma, cell] = self._answer(lemma, question, scores)
        return [results[key] for key in asked]

    def _empty_table(
        self, lang: str, lemma: str, pos: str | None, known: KnownForms, wanted: Sequence[str]
    ) -> tuple[Paradigm, list[str]]:
        """The lemma's part of speech, and its cells."""
        shapes = self.shapes[lang]
        table = known.of(lemma)
        present = [cell for cell, entries in table.items() if entries[0].form != NO_FORM]
        casing = Casing(self.orthographies[lang].alphabet)
        spelling = casing.lower(lemma) if casing.case_of(lemma) == Case.CAPITALS else lemma
        among = pos if pos in shapes.parts_of_speech else None
        chances, shape = shapes.guess(spelling, among, present, table.keys() - present)
        attested = dict.fromkeys(map(part_of_speech, present))
        if self.defined:  # a relative's other tables are no part of the project's language
            learnt = chances if self.orthographies[lang].scarce else ()
            chances = {name: chances.get(name, 0.0) for name in (*map(part_of_speech, self.defined), *learnt)}
        chances |= {name: 0.0 for name in (*attested, *map(part_of_speech, wanted)) if name not in chances}
        chosen = pos or max(attested or chances, key=lambda name: chances[name])
        if chosen in shapes.parts_of_speech and part_of_speech(min(shape)) != chosen:
            shape = shapes.guess(spelling, chosen, present, table.keys() - present)[1]

        def of_chosen(cells: Iterable[str]) -> list[str]:
            return [cell for cell in cells if part_of_speech(cell) == chosen]

        cells = {*(of_chosen(self.defined) or without_twins(of_chosen(shape))), *of_chosen([*table, *wanted])}
        if not cells:
            have = ", ".join(f"{PARTS_OF_SPEECH.get(name, name)} ({name})" for name in chances)
            raise UserError(
                f"This model has no data for {PARTS_OF_SPEECH.get(chosen, chosen)}s in {lang}. It has: {have}."
            )
        limits.check(len(cells), limits.TABLE_CELLS, f"The table of {lemma}", "cells")
        return Paradigm(lemma, chosen, chances, {}, lang), in_order(cells, lang)

    def paradigms(
        self, lang: str, lemmas: Sequence[str], pos: str | None = None, given: Iterable[Entry] = ()
    ) -> list[Paradigm]:
        """Whole tables. A given entry with no form adds its cell to its lemma's table."""
        entries = list(given)
        known = self.known_forms(lang, entries)
        wanted = defaultdict(list)
        for entry in entries:
            if not entry.form:
                wanted[known.key(entry.lemma)].append(known.names.find(entry.cell))
        pos = pos and PART_OF_SPEECH.get(pos.strip().upper(), pos.strip().upper())
        tables = [
            self._empty_table(lang, lemma, pos, known, wanted[known.key(lemma)]) for lemma in map(clean_lemma, lemmas)
        ]
        filled = iter(self.fill(lang, [(table.lemma, cell) for table, cells in tables for cell in cells], known))
        for table, cells in tables:
            table.cells = {cell: next(filled) for cell in cells}
        return [table for table, _ in tables]


def _listed(tags: Sequence[str]) -> str:
    return f"the tag{'s' * (len(tags) > 1)} {', '.join(tags)}"


def _filled(scores: dict[str, float], calibration: Platt, doubt: float) -> Filled:
    best, *others = sorted(scores, key=lambda form: -scores[form])
    raw = min(math.exp(scores[best]), 1 - 1e-5)
    log_odds = max(scores[best], -20) - math.log(1 - raw) + doubt
    confidence = 1 / (1 + math.exp(-calibration[0] * log_odds - calibration[1]))
    # The runners-up share what doubt there is, and never outrank the first.
    shares = [
        (compose(form), min(confidence, (1 - confidence) * min(1, math.exp(scores[form]) / (1 - raw))))
        for form in others
    ]
    return Filled([compose(best)], confidence, alternatives=shares, log_odds=log_odds)
