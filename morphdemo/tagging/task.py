"""Tagging as a task."""

from collections.abc import Sequence

from morphdemo import limits
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.glossary import glossary
from morphdemo.core.guesses import gold_sentences
from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError
from morphdemo.learning.storage import Stored
from morphdemo.learning.task import Effort, Figure, Lesson, Scored, Table, Tally, Task
from morphdemo.tagging import adaptation, scoring, source_choice, storage
from morphdemo.tagging.marker_cues import find_affixes
from morphdemo.tagging.scoring import TagScores
from morphdemo.tagging.sentences import analyse
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import to_examples
from morphdemo.tokenizing import learning as tokenizing

_SETTINGS = {Effort.TRIAL: adaptation.TRIAL, Effort.FINAL: adaptation.FINAL, Effort.QUICK: adaptation.QUICK}
_FIGURES = {
    "words": Figure("words", ","),
    "tags": Figure("tags"),
    "upos": Figure("UPOS"),
    "lemmas": Figure("lemmas"),
    "f1": Figure("feature F1"),
}
_SENTENCES_TO_CHOOSE_A_SOURCE = 1_000


def _plain_feature(name: str) -> str:
    return "Part of speech" if name == "POS" else name


def _plain_value(feature: str, value: str) -> str:
    words = glossary().get(feature, {}).get(value)
    return words.name if words else "none" if value == BLANK else value


class Tagging(Task[Sentence, Tagger, TagScores]):
    """Parts of speech, features and lemmas, learnt from labelled sentences."""

    name = "tagger"
    unit = "sentences"
    counted = "words"
    option = "--sentences"
    most_items = limits.TRAINING_SENTENCES
    most_held_out = 200
    scores_type = TagScores
    figures = _FIGURES
    features = storage.FEATURES
    private_file = "known-lemmas.json"

    def select(self, items: Sequence[Sentence]) -> list[Sentence]:
        labelled = [sentence for sentence in gold_sentences(items) if any(word.tag for word in sentence.words)]
        if not labelled:
            raise UserError("No word has a part of speech (UPOS), so there is nothing to learn from.")
        return labelled

    def identity(self, item: Sentence) -> str:
        return " ".join(item.forms)

    def source_fits(self, base: Tagger, items: Sequence[Sentence], sources: Sequence[str]) -> dict[str, float]:
        return source_choice.source_fits(base, to_examples(items[:_SENTENCES_TO_CHOOSE_A_SOURCE]), sources)

    def adapt(self, lesson: Lesson[Sentence, Tagger]) -> Tagger:
        assert lesson.base
        source = lesson.base.source
        tokenizer = tokenizing.adapt(lesson.base.part.tokenizers[source], lesson.items, lesson.lang, source)
        tagger = adaptation.adapt(
            lesson.base.part,
            source,
            lesson.lang,
            to_examples(tokenizer.orthography.respelt(lesson.items)),
            _SETTINGS[lesson.effort],
            lesson.seed,
            lesson.stage,
            lesson.progress,
            lesson.trial,
            find_affixes(word for sentence in lesson.items for word in sentence.words),
        )
        tagger.tokenizers[lesson.lang] = tokenizer
        return tagger

    def with_dictionary(self, part: Tagger, dictionary: Sequence[Lexeme]) -> Tagger:
        return part.consulting(dictionary) if dictionary else part

    def calibrate(self, part: Tagger, lang: str, unseen: Sequence[Sentence]) -> None:
        scoring.calibrate(part, unseen, lang)

    def score(self, part: Tagger, lang: str, gold: Sequence[Sentence]) -> Scored[TagScores]:
        analysed = analyse(part, gold, lang)
        tallies = {}
        for sentence, analyses in zip(gold, analysed, strict=True):
            pairs = zip(sentence.words, analyses, strict=True)
            right = [word.tag == analysis.tag for word, analysis in pairs if word.tag]
            tallies[self.identity(sentence)] = Tally(sum(right), len(right))
        scores = scoring.score(gold, analysed)
        return Scored(scores.tags, scores, tallies)

    def details(self, before: TagScores, after: TagScores) -> list[Table]:
        features = [
            [_plain_feature(name), f"{before.feature_f1.get(name, 0):.0%}", f"{f1:.0%}"]
            for name, f1 in after.feature_f1.items()
        ]
        confusions = [
            [_plain_feature(name), _plain_value(name, gold), _plain_value(name, predicted), str(count)]
            for name, gold, predicted, count in after.confusions
        ]
        return [
            [["how often right (F1)", "before", "after"], *features],
            [["commonest confusions", "yours", "the model's", "times"], *confusions],
        ]

    def save(self, part: Tagger) -> Stored:
        return storage.save(part)

    def load(self, stored: Stored) -> Tagger:
        return storage.load(stored)
