"""Fit the constants of fine-tuning a tagger, on the new languages' dev files together. Run it again to resume.

It prints the usual temperatures for tagging/project_scheme.py, and the bonuses for tagging/lemmas.py,
tagging/dictionary.py and tagging/markers.py. Each search starts from the present values.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from types import ModuleType

import morphdemo
from benchmarks.common import Run, start
from benchmarks.tagging import SENTENCES, dictionary_of
from morphdemo.core.sentences import Sentence
from morphdemo.formats.sources import TAGGING
from morphdemo.models.checkpoint import CONFIG
from morphdemo.tagging import dictionary, lemmas, markers
from morphdemo.tagging.scoring import calibrate
from morphdemo.tagging.tagger import Tagger

_FACTORS = (1.35, 1 / 1.35)
_WORTH_IT = 0.0005  # less gain than this is noise


@dataclass
class _Language:
    """A fine-tuned tagger, with its language's sentences."""

    lang: str
    tagger: Tagger
    train: list[Sentence]
    dev: list[Sentence]

    def accuracy(self, tagger: Tagger, of_lemmas: bool = False) -> float:
        words = [word for sentence in self.dev for word in sentence.words]
        labels = zip(words, tagger.label([sentence.forms for sentence in self.dev], self.lang), strict=True)
        return fmean(word.lemma == lemma if of_lemmas else word.tag == tag for word, (tag, lemma) in labels)


def _fine_tuned(run: Run, lang: str) -> _Language:
    train = run.sources.sentences(lang, "train")
    folder = run.folder / lang
    if not (folder / CONFIG).exists():
        morphdemo.finetune(lang, folder, train[:SENTENCES])
    return _Language(lang, morphdemo.load_model(folder).tagger, train, run.sources.sentences(lang, run.split))


def _climb(values: Mapping[str, float], score: Callable[[Mapping[str, float]], float]) -> dict[str, float]:
    """One pass over the values, moving each up or down for as long as that pays."""
    best = dict(values)
    best_score = score(best)
    for name in values:
        for factor in _FACTORS:
            while (new_score := score(moved := best | {name: round(best[name] * factor, 2)})) > best_score + _WORTH_IT:
                best = moved
                best_score = new_score
    print(f"{best}: {best_score:.2%}, from {score(values):.2%}", flush=True)
    return best


def _climb_constants(module: ModuleType, names: list[str], score: Callable[[], float]) -> None:
    def with_values(values: Mapping[str, float]) -> float:
        vars(module).update(values)
        return score()

    vars(module).update(_climb({name: getattr(module, name) for name in names}, with_values))


def main() -> None:
    run = start(__doc__, "tagger-constants", ["all"], split="dev")
    langs = [*run.sources.families(TAGGING, "target"), *run.sources.families(TAGGING, "fieldwork")]
    languages = [_fine_tuned(run, lang) for lang in langs]
    plain = [(each, each.tagger) for each in languages]
    helped = [(each, tagger.consulting(dictionary_of(each.train))) for each, tagger in plain]
    _climb_constants(lemmas, ["LEARNT"], lambda: fmean(each.accuracy(tagger, True) for each, tagger in plain))
    _climb_constants(dictionary, ["TAG_BONUS"], lambda: fmean(each.accuracy(tagger) for each, tagger in helped))
    _climb_constants(dictionary, ["LEARNT_TAG_BONUS"], lambda: fmean(each.accuracy(tagger) for each, tagger in plain))
    weights = ["FORM_WEIGHT", "LEMMA_WEIGHT"]
    _climb_constants(markers, weights, lambda: fmean(each.accuracy(tagger) for each, tagger in plain + helped))
    listed = ["LISTED", "LISTED_DOUBT", "LISTED_OTHERWISE", "LISTED_EDITS", "MADE_AND_LISTED"]
    _climb_constants(lemmas, listed, lambda: fmean(each.accuracy(tagger, True) for each, tagger in helped))
    for each, tagger in plain:
        calibrate(tagger, each.dev, each.lang)
    schemes = [tagger.schemes[each.lang] for each, tagger in plain]
    print(f"USUAL_TEMPERATURE = {geometric_mean(scheme.temperature for scheme in schemes):.1f}")
    print(f"USUAL_LEMMA_TEMPERATURE = {geometric_mean(scheme.lemma_temperature for scheme in schemes):.1f}")


if __name__ == "__main__":
    main()
