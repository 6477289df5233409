"""The tagger in new and in pretrained languages, from the committed checkpoints."""

import tempfile
import time
from collections import Counter
from functools import partial

from rapidfuzz.distance import LCSseq

import morphdemo
from benchmarks.common import Result, Run, measure_languages, show, start
from benchmarks.controls import monolingual_tagger
from morphdemo.core.spelling import word_key
from morphdemo.formats.sources import TAGGING
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import GENERAL, Library, load_model
from morphdemo.tagging.scoring import TagScores, evaluate
from morphdemo.tokenizing.tokenizer import Tokenizer

_SCORES = {"tags": "%", "lemmas": "%", "feature F1": "%", "calibration error": ".3f", "AUROC": ".2f"}
_HEADLINE = ("es", "fi", "ca", "fr", "it", "pt", "cs", "ru", "sv")


def _figures(scores: TagScores) -> Result:
    return dict(
        zip(_SCORES, (scores.tags, scores.lemmas, scores.f1, scores.calibration_error, scores.auroc), strict=True)
    )


def new_language(run: Run, lang: str) -> Result:
    sentences, began = run.sources.sentences(lang, "train")[:100], time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        model = morphdemo.finetune(lang, folder, sentences)
        seconds = time.perf_counter() - began
        scores = morphdemo.evaluate_sentences(run.sources.sentences(lang, run.split), model=model)
    return _figures(scores) | {"seconds": seconds, "start": "{base}: {source}".format(**dict(model.config[TAGGER]))}


def control(run: Run, lang: str) -> Result:
    tagger = monolingual_tagger(lang, run.sources.sentences(lang, "train")[:100])
    return {"tags, no transfer": evaluate(tagger, run.sources.sentences(lang, run.split), lang).tags}


def pretrained(run: Run, lang: str) -> Result:
    gold = run.sources.sentences(lang, run.split)
    matched = total = 0
    for sentence in gold:
        words = [word_key(form) for one in morphdemo.tag(sentence.text, lang) for form in one.sentence.forms]
        matched += 2 * LCSseq.similarity(words, list(map(word_key, sentence.forms)))
        total += len(words) + len(sentence.forms)
    return _figures(morphdemo.evaluate_sentences(gold, lang)) | {"word F1 from text": matched / total}


def identification(run: Run, lang: str) -> Result:
    """Each sentence of eight or more words alone, from its raw text."""
    tagger, tokenizer = load_model(GENERAL).tagger, Tokenizer()
    forms = [tokenizer.tokenize(s.text).forms for s in run.sources.sentences(lang, run.split) if len(s.words) >= 8]
    return dict(
        Counter(tagger.network.vocabulary.languages[i] for i in tagger.language_evidence(forms).argmax(1).tolist())
    )


def main() -> None:
    run = start(__doc__, "tagging", ("new", "control", "pretrained", "identification"))
    new = {"new": (new_language, _SCORES | {"seconds": ".0f"}), "control": (control, {"tags, no transfer": "%"})}
    measure_languages(run, "Tagging a new language from 100 sentences", run.sources.families(TAGGING, "target"), new)
    known = {"pretrained": (pretrained, _SCORES | {"word F1 from text": "%"})}
    measure_languages(run, "Tagging a pretrained language", _HEADLINE, known)
    if "identification" in run.parts:
        found = {
            lang: run.once(f"identification {lang}", partial(identification, run, lang))
            for lang in Library.of().languages(TAGGER)
        }
        total = sum(sum(counts.values()) for counts in found.values())
        confusions = Counter(
            {f"{lang} as {other}": n for lang in found for other, n in found[lang].items() if other != lang}
        )
        listed = ", ".join(f"{pair} {count}" for pair, count in confusions.most_common(8))
        show(
            "Language identification",
            ["sentences", "right", "commonest confusions"],
            [[total, f"{1 - confusions.total() / total:.1%}", listed]],
        )


if __name__ == "__main__":
    main()
