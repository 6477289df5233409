"""The tagger in new languages, from the committed checkpoints."""

import random
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import morphdemo
from benchmarks.common import Result, Run, measure_languages, show, start
from benchmarks.controls import monolingual_tagger
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import BLANK
from morphdemo.formats.sources import TAGGING
from morphdemo.models.library import Library
from morphdemo.models.tasks import TAGGER
from morphdemo.tagging.scoring import evaluate
from morphdemo.training.finetune import FineTuning

SENTENCES = 100
_RELATIVES = {"gl": "pt", "be": "ru", "fo": "is", "krl": "fi"}
_HANDFULS = (1, 3, 5, 10)
_NEW = {
    "tags": "%",
    "lemmas": "%",
    "tags, with a dictionary": "%",
    "lemmas, with a dictionary": "%",
    "tags, a tenth of it wrong": "%",
    "feature F1": "%",
    "calibration error": ".3f",
    "AUROC": ".2f",
}


def dictionary_of(sentences: Iterable[Sentence]) -> list[Lexeme]:
    """The sentences' lemmas with their parts of speech."""
    pairs = {(word.lemma, word.upos) for sentence in sentences for word in sentence.words}
    return [Lexeme(lemma, upos=upos) for lemma, upos in sorted(pairs) if BLANK not in (lemma, upos)]


def _scrambled(dictionary: Sequence[Lexeme]) -> list[Lexeme]:
    """Every tenth entry has another part of speech."""
    rng = random.Random(0)
    parts_of_speech = {lexeme.upos for lexeme in dictionary}
    return [
        lexeme if number % 10 else replace(lexeme, upos=rng.choice(sorted(parts_of_speech - {lexeme.upos})))
        for number, lexeme in enumerate(dictionary)
    ]


def new_language(run: Run, lang: str) -> Result:
    """The dictionary is made from all of `train`, and given to the finished model."""
    sentences = run.sources.sentences(lang, "train")
    gold = run.sources.sentences(lang, run.split)
    dictionary = dictionary_of(sentences)
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        model = morphdemo.finetune(lang, folder, sentences[:SENTENCES])
        seconds = time.perf_counter() - began
        scores = morphdemo.evaluate_sentences(gold, model=model)
        helped = morphdemo.evaluate_sentences(gold, model=model.with_dictionary(dictionary))
        misled = morphdemo.evaluate_sentences(gold, model=model.with_dictionary(_scrambled(dictionary)))
    figures = (
        scores.tags,
        scores.lemmas,
        helped.tags,
        helped.lemmas,
        misled.tags,
        scores.f1,
        scores.calibration_error,
        scores.auroc,
    )
    about = model.config[TAGGER]
    return dict(zip(_NEW, figures, strict=True)) | {"seconds": seconds, "start": f"{about.base}: {about.source}"}


def control(run: Run, lang: str) -> Result:
    tagger = monolingual_tagger(lang, run.sources.sentences(lang, "train")[:SENTENCES])
    return {"tags, no transfer": evaluate(tagger, run.sources.sentences(lang, run.split), lang).tags}


def handful(run: Run, lang: str) -> Result:
    """Tags, parts of speech and lemmas from the relative's untouched model, then from the first background runs."""
    relative = _RELATIVES[lang]
    gold = run.sources.sentences(lang, run.split)
    sentences = run.sources.sentences(lang, "train")
    scores = {"0": evaluate(Library.of().find(TAGGER, relative)[0].tagger, gold, relative)}
    for count in _HANDFULS:
        trained = FineTuning(lang, lang, Library.of(), relative).quick(TAGGER, sentences[:count])
        scores[str(count)] = evaluate(trained.part, gold, lang)
    return {count: [score.tags, score.upos, score.lemmas] for count, score in scores.items()}


def show_handfuls(run: Run) -> None:
    rows = []
    for lang, relative in _RELATIVES.items():
        result = run.once(f"handful {lang}", partial(handful, run, lang))
        cells = [" / ".join(f"{100 * share:.1f}" for share in shares) for shares in result.values()]
        rows.append([f"{lang}, from {relative}", *cells])
    show("Tags / parts of speech / lemmas after the first sentences", ["", "none", *map(str, _HANDFULS)], rows)


def main() -> None:
    run = start(__doc__, "tagging", ("new", "control", "handful"))
    parts = {"new": (new_language, _NEW | {"seconds": ".0f"}), "control": (control, {"tags, no transfer": "%"})}
    for role in ("target", "fieldwork"):
        measure_languages(run, f"Tagging the {role} languages", run.sources.families(TAGGING, role), parts)
    if "handful" in run.parts:
        show_handfuls(run)


if __name__ == "__main__":
    main()
