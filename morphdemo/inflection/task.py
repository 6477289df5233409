"""Inflection as a task."""

from collections.abc import Sequence
from dataclasses import replace

from morphdemo import limits
from morphdemo.core.cells import NO_FORM, Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.errors import UserError
from morphdemo.inflection import adaptation, scoring, storage
from morphdemo.inflection.inflector import Inflector
from morphdemo.inflection.scoring import FormScores
from morphdemo.learning.storage import Stored
from morphdemo.learning.task import Effort, Figure, Lesson, Scored, Tally, Task

_SETTINGS = {Effort.TRIAL: adaptation.TRIAL, Effort.FINAL: adaptation.FINAL, Effort.QUICK: adaptation.QUICK}
_FIGURES = {
    "forms": Figure("forms", ","),
    "accuracy": Figure("accuracy"),
    "edit_distance": Figure("edit distance", ".2f"),
}


class Inflection(Task[Entry, Inflector, FormScores]):
    """A lemma's forms, learnt from filled cells."""

    name = "inflector"
    unit = "forms"
    counted = "forms"
    option = "--forms"
    most_items = limits.TRAINING_FORMS
    most_held_out = 500
    scores_type = FormScores
    figures = _FIGURES
    features = storage.FEATURES
    private_file = "known-forms.json"

    def select(self, items: Sequence[Entry]) -> list[Entry]:
        """Cells with no form stay: they show what a lemma's table holds."""
        if not any(map(self.is_scorable, items)):
            raise UserError("No row has a form, so there is nothing to learn from.")
        return list(items)

    def is_scorable(self, item: Entry) -> bool:
        return item.form not in ("", NO_FORM)

    def identity(self, item: Entry) -> str:
        return f"{item.lemma} {item.cell}"

    def source_fits(self, base: Inflector, items: Sequence[Entry], sources: Sequence[str]) -> dict[str, float]:
        return adaptation.source_fits(base, items, sources)

    def adapt(self, lesson: Lesson[Entry, Inflector]) -> Inflector:
        assert lesson.base
        inflector = adaptation.adapt(
            lesson.base.part,
            lesson.base.source,
            lesson.lang,
            lesson.items,
            _SETTINGS[lesson.effort],
            lesson.seed,
            lesson.stage,
            lesson.progress,
            lesson.trial,
        )
        return replace(inflector, words=lesson.words)

    def with_dictionary(self, part: Inflector, dictionary: Sequence[Lexeme]) -> Inflector:
        """The dictionary's inflected forms become known forms, in the cells that training did not fill."""
        filled = {self.identity(entry) for entry in part.known if entry.form}
        listed = [entry for lexeme in dictionary for entry in lexeme.forms if self.identity(entry) not in filled]
        return replace(part, known=[*part.known, *listed]) if listed else part

    def calibrate(self, part: Inflector, lang: str, unseen: Sequence[Entry]) -> None:
        scoring.calibrate(part, lang, self._answer(part, lang, unseen))

    def score(self, part: Inflector, lang: str, gold: Sequence[Entry]) -> Scored[FormScores]:
        return self._scored(gold, self._answer(part, lang, gold))

    def score_baseline(self, lesson: Lesson[Entry, Inflector], gold: Sequence[Entry]) -> Scored[FormScores]:
        """Known forms guide a base with no training, so it is given them."""
        assert lesson.base
        base = self.with_dictionary(lesson.base.part, lesson.dictionary)
        return self._scored(gold, self._answer(base, lesson.base.source, gold, given=lesson.items))

    def _answer(
        self, part: Inflector, lang: str, gold: Sequence[Entry], given: Sequence[Entry] = ()
    ) -> list[scoring.Answer]:
        """A dictionary or a fine-tuned base may list the very forms that are asked for: it must guess them."""
        asked = set(map(self.identity, gold))
        blind = replace(part, known=[entry for entry in part.known if self.identity(entry) not in asked])
        return scoring.answer(blind, lang, gold, given)

    def _scored(self, gold: Sequence[Entry], answers: Sequence[scoring.Answer]) -> Scored[FormScores]:
        cells = dict.fromkeys(self.identity(entry) for entry in gold if self.is_scorable(entry))
        tallies = {
            cell: Tally(int(filled.form in forms), 1) for cell, (_, forms, filled) in zip(cells, answers, strict=True)
        }
        scores = scoring.score(answers)
        return Scored(scores.accuracy, scores, tallies)

    def save(self, part: Inflector) -> Stored:
        return storage.save(part)

    def load(self, stored: Stored) -> Inflector:
        return storage.load(stored)
