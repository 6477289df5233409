"""Glossing as a task."""

from collections.abc import Container, Sequence

from morphdemo import limits
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.glossing import storage
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.scoring import GlossScores, Lookup, Scorer
from morphdemo.glossing.sentences import reviewed_glosses, to_utterance
from morphdemo.glossing.training import STEPS, train
from morphdemo.learning.storage import Stored
from morphdemo.learning.task import Figure, Lesson, Scored, Table, Task
from morphdemo.learning.trainer import Update

_FIGURES = {
    "words": Figure("words", ","),
    "accuracy": Figure("whole words"),
    "morpheme_accuracy": Figure("morphemes"),
    "segmentation_f1": Figure("segmentation F1"),
    "unseen_accuracy": Figure("unseen words"),
}


class Glossing(Task[Sentence, Glosser, GlossScores]):
    """Morphemes and their glosses, learnt from interlinear text."""

    name = "glosser"
    unit = "sentences"
    counted = "words"
    option = "--glossed"
    most_items = limits.TRAINING_SENTENCES
    most_held_out = 500
    scores_type = GlossScores
    figures = _FIGURES
    features = storage.FEATURES
    note = (
        f"Its words and stems are in `{storage.WORDS_FILE}`, which is published only on request. Without that file it "
        "knows common affixes alone, and takes its stems from `--dictionary`."
    )
    pretrained = False
    baseline = "plain lookup"
    private_file = storage.WORDS_FILE

    def select(self, items: Sequence[Sentence]) -> list[Sentence]:
        if glossed := reviewed_glosses(items):
            return glossed
        if any(row.guessed for sentence in items for row in sentence.words):
            raise UserError(
                "No word has a gloss that a person has reviewed, and guesses are not learnt from or scored."
            )
        raise UserError("No word has a gloss. If a tier holds the glosses, name it: --tier NAME=glosses.")

    def identity(self, item: Sentence) -> str:
        return " ".join(item.forms)

    def adapt(self, lesson: Lesson[Sentence, Glosser]) -> Glosser:
        def report(step: int) -> None:
            lesson.progress(Update(lesson.stage, step, STEPS, 0.0))

        return train([to_utterance(sentence) for sentence in lesson.items], lesson.dictionary, lesson.seed, report)

    def with_dictionary(self, part: Glosser, dictionary: Sequence[Lexeme]) -> Glosser:
        return part.with_dictionary(dictionary)

    def calibrate(self, part: Glosser, lang: str, unseen: Sequence[Sentence]) -> None:
        """Training has done it already, by cross-validation on all its sentences."""

    def score(self, part: Glosser, lang: str, gold: Sequence[Sentence]) -> Scored[GlossScores]:
        return self._scored(part, part.lexicon.words.rows, gold)

    def score_baseline(self, lesson: Lesson[Sentence, Glosser], gold: Sequence[Sentence]) -> Scored[GlossScores]:
        lookup = Lookup(map(to_utterance, lesson.items))
        return self._scored(lookup, lookup.analyses, gold)

    def _scored(self, method: Glosser | Lookup, seen: Container[str], gold: Sequence[Sentence]) -> Scored[GlossScores]:
        scorer = Scorer(seen)
        suggestions = method.gloss(to_utterance(sentence, with_analyses=False) for sentence in gold)
        for sentence, words in zip(gold, suggestions, strict=True):
            scorer.add(to_utterance(sentence), words)
        scores = scorer.scores()
        return Scored(scores.accuracy, scores, dict(zip(map(self.identity, gold), scorer.tallies, strict=True)))

    def details(self, before: GlossScores, after: GlossScores) -> list[Table]:
        shares = [
            [figure.title, *(f"{getattr(scores, name) or 0:.0%}" for scores in (before, after))]
            for name, figure in _FIGURES.items()
            if name != "words" and getattr(after, name) is not None
        ]
        confusions = [[str(value) for value in row] for row in after.confusions]
        return [
            [["right", self.baseline, "the glosser"], *shares],
            *([[["your label", "the model's", "times"], *confusions]] if confusions else []),
        ]

    def save(self, part: Glosser) -> Stored:
        return storage.save(part)

    def load(self, stored: Stored) -> Glosser:
        return storage.load(stored)
