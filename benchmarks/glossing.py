"""Glossing four languages of the SIGMORPHON 2023 shared task, from 100 sentences and from all.

Each model is trained, saved and loaded as `morphdemo finetune --glossed` does, and is shown only text and translations.
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import morphdemo
from benchmarks.common import Result, Run, measure_languages, start
from morphdemo.core.sentences import Sentence
from morphdemo.formats import corpora
from morphdemo.glossing.sentences import to_utterance
from morphdemo.glossing.task import Glossing
from morphdemo.learning.task import Effort, Lesson

LANGUAGES = ("lez", "ntu", "ddo", "usp")
_ROWS = {
    "word accuracy": "%",
    "plain lookup": "%",
    "morpheme accuracy": "%",
    "segmentation F1": "%",
    "accuracy on unseen words": "%",
    "words with a gap": "%",
    "calibration error, morphemes": ".3f",
    "calibration error, words": ".3f",
    "training sentences": ",.0f",
    "training with its estimate, CPU seconds": ".1f",
    "words a CPU second": ",.0f",
}


def _as_given(sentence: Sentence) -> None:
    """The files as they are."""


def _drop_morphemes(sentence: Sentence) -> None:
    for word in sentence.words:
        word.set_morphemes([morpheme._replace(form="") for morpheme in word.morphemes])


def _drop_translation(sentence: Sentence) -> None:
    sentence.set_translation("")


def _measure(most: int | None, prepare: Callable[[Sentence], None], run: Run, lang: str) -> Result:
    folder = run.sources.folder / "glossing" / lang
    training = corpora.read_sentences(folder / "train.txt.xz")[:most]
    gold = corpora.read_sentences(folder / f"{run.split}.txt.xz")
    for sentence in [*training, *gold] if prepare is _drop_translation else training:
        prepare(sentence)
    task = Glossing()
    with tempfile.TemporaryDirectory() as out:
        began = time.process_time()
        model = morphdemo.finetune(lang, Path(out), glossed=training)
        trained = time.process_time()
        glosser = model.glosser
    utterances = [to_utterance(sentence, with_analyses=False) for sentence in gold]
    loaded = time.process_time()
    words = sum(map(len, glosser.gloss(utterances)))
    glossed = time.process_time()
    scores = morphdemo.evaluate_glosses(gold, model=model)
    lookup = task.score_baseline(Lesson(lang, task.select(training), Effort.QUICK), task.select(gold))
    values = [
        scores.accuracy,
        lookup.accuracy,
        scores.morpheme_accuracy,
        scores.segmentation_f1,
        scores.unseen_accuracy,
        scores.gaps,
        scores.calibration_error,
        scores.word_calibration_error,
        len(training),
        trained - began,
        words / (glossed - loaded),
    ]
    return dict(zip(_ROWS, values, strict=True)) | {"scores": asdict(scores)}


CONDITIONS = {
    "100": ("From the first 100 sentences", 100, _as_given),
    "all": ("From all of train", None, _as_given),
    "31": ("From the first 31 sentences", 31, _as_given),
    "untranslated": ("From 100 sentences, with no translations", 100, _drop_translation),
    "unsegmented": ("From 100 sentences with no morpheme line", 100, _drop_morphemes),
    "closed": ("From all of train with no morpheme line, as in the closed track", None, _drop_morphemes),
}


def main() -> None:
    run = start(__doc__, "glossing", list(CONDITIONS))
    for name, (title, most, prepare) in CONDITIONS.items():
        measure_languages(run, title, LANGUAGES, {name: (partial(_measure, most, prepare), _ROWS)})


if __name__ == "__main__":
    main()
