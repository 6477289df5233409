"""Fine-tuning: choosing the base, training, and estimating accuracy on what was held out."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import TypeVar

from morphdemo import limits
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import checksum
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.inflection import adaptation as inflection
from morphdemo.inflection import scoring as form_scoring
from morphdemo.inflection.inflector import Inflector
from morphdemo.inflection.training import decomposed
from morphdemo.learning.trainer import Progress, silent
from morphdemo.models.checkpoint import INFLECTOR, TAGGER, Model
from morphdemo.models.library import Library
from morphdemo.tagging import adaptation as tagging
from morphdemo.tagging import scoring as tag_scoring
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import to_examples
from morphdemo.tokenizing.tokenizer import Tokenizer

T = TypeVar("T", Sentence, Entry)
_HELD_OUT = {TAGGER: 200, INFLECTOR: 500}  # at most
_CURVE = (0.125, 0.25, 0.5)


def _key(item: Sentence | Entry) -> str:
    text = " ".join(item.forms) if isinstance(item, Sentence) else f"{item.lemma} {item.cell}"
    return f"{checksum(text):08x}"


def hold_out(items: Sequence[T], task: str) -> tuple[list[T], list[T]]:
    """A fifth is held out, chosen by hash: repeats fall on one side, and later versions hold out much the same."""
    keys = sorted(set(map(_key, items)))
    held = set(keys[: min(len(keys) // 5, _HELD_OUT[task])])
    return [item for item in items if _key(item) not in held], [item for item in items if _key(item) in held]


@dataclass(frozen=True)
class Start:
    model: Model
    source: str


@dataclass
class FineTuning:
    lang: str
    language: str
    library: Library  # the bases to choose among
    relative: str | None = None  # the user's guess at the nearest source
    seed: int = 0
    progress: Progress = silent
    _starts: dict[str, Start] = field(default_factory=dict, init=False)

    def _start(self, task: str, fits: Callable[[Model, list[str]], dict[str, float]]) -> Start:
        """The language itself if a model has it; else the nearest source, in the model where it fits best."""
        if task not in self._starts:
            if self.lang in self.library.languages(task):
                self._starts[task] = Start(*self.library.find(task, self.lang))
                return self._starts[task]
            models = [model for model in self.library.models if task in model.config]
            if not models:
                raise UserError(f"The base {self.library.models[0].name} has no {task}.")
            widest = max(models, key=lambda model: len(model.languages(task)))
            scores = fits(widest, list(widest.languages(task)))
            source = max(scores, key=lambda lang: scores[lang] + 0.03 * (lang == self.relative))
            others = {m: fits(m, [source])[source] for m in models if m is not widest and source in m.languages(task)}
            model = max(others, key=others.__getitem__, default=widest)
            self._starts[task] = Start(model if others.get(model, 0) > scores[source] + 0.01 else widest, source)
        return self._starts[task]

    def _about(self, task: str, count: int, estimate: Json | None) -> Json:
        start, unit = self._starts[task], "sentences" if task == TAGGER else "forms"
        source = start.model.languages(task)[start.source]
        checked = (
            f" Scores are percentages on {estimate['held_out']} {unit} held out from a trial run." if estimate else ""
        )
        return {
            "languages": {self.lang: self.language},
            "training": f"Fine-tuned on {count:,} {unit}, from `{start.model.name}` ({source}).{checked}",
            "credits": start.model.config[task]["credits"],
            "scores": {self.lang: estimate["after"]} if estimate else {},
            **{"base": start.model.name, "source": source, "size": count, "estimate": estimate},
        }

    def _labelled(self, sentences: Sequence[Sentence]) -> tuple[list[Sentence], Tagger, str]:
        labelled = [sentence for sentence in sentences if any(word.tag for word in sentence.words)]
        if not labelled:
            raise UserError("No word has a part of speech (UPOS), so there is nothing to learn from.")
        limits.check(len(labelled), limits.TRAINING_SENTENCES, "The training set", "sentences")
        examples = cache(lambda: to_examples(hold_out(labelled, TAGGER)[0][:1000]))  # needed only for the first choice
        start = self._start(TAGGER, lambda model, langs: tagging.source_fits(model.tagger, examples(), langs))
        return labelled, start.model.tagger, start.source

    def nearest_source(self, sentences: Sequence[Sentence]) -> str:
        return self._labelled(sentences)[2]

    def _with_tokenizer(self, tagger: Tagger, base: Tagger, source: str, sentences: Sequence[Sentence]) -> Tagger:
        # A relative's contractions help Galician; a stranger's would only cut words at random.
        options = [base.tokenizers[source], Tokenizer()]
        start = (
            options[0] if source == self.lang else min(reversed(options), key=lambda one: one.mistakes(sentences[:200]))
        )
        tagger.tokenizers[self.lang] = start.taught(sentences)
        return tagger

    def quick_tagger(self, sentences: Sequence[Sentence]) -> tuple[Tagger, Json]:
        """A short run with no estimate, for suggestions."""
        labelled, base, source = self._labelled(sentences)
        tagger = tagging.adapt(
            base, source, self.lang, to_examples(labelled), tagging.QUICK, self.seed, progress=self.progress
        )
        return self._with_tokenizer(tagger, base, source, labelled), self._about(TAGGER, len(labelled), None)

    def tagger(self, sentences: Sequence[Sentence]) -> tuple[Tagger, Json]:
        labelled, base, source = self._labelled(sentences)
        kept, held = hold_out(labelled, TAGGER)
        trial, estimate = None, None
        if held:
            trial = tagging.adapt(
                base, source, self.lang, to_examples(kept), tagging.TRIAL, self.seed, "Tagger: trial run", self.progress
            )
            tag_scoring.calibrate(trial, held, self.lang)
            before, analyses = (
                tag_scoring.evaluate(base, held, source),
                trial.analyse([s.forms for s in held], self.lang),
            )
            after = tag_scoring.score(held, analyses)
            items = {
                _key(s): [
                    sum(w.tag == a.tag for w, a in zip(s.words, some, strict=True)),
                    sum(bool(w.tag) for w in s.words),
                ]
                for s, some in zip(held, analyses, strict=True)
            }
            estimate = _estimate(len(kept), items, before.tags, after.tags, asdict(before), asdict(after))
        tagger = tagging.adapt(
            base,
            source,
            self.lang,
            to_examples(labelled),
            tagging.FINAL,
            self.seed,
            "Tagger: all sentences",
            self.progress,
            trial,
        )
        return self._with_tokenizer(tagger, base, source, labelled), self._about(TAGGER, len(labelled), estimate)

    def tagger_curve(self, sentences: Sequence[Sentence]) -> list[tuple[int, float]]:
        """Held-out accuracy after smaller shares of the sentences."""
        labelled, base, source = self._labelled(sentences)
        kept, held = hold_out(labelled, TAGGER)
        curve = []
        for count in _counts(len(kept)) if held else []:
            stage = f"Learning curve: {count} sentences"
            tagger = tagging.adapt(
                base, source, self.lang, to_examples(kept[:count]), tagging.QUICK, self.seed, stage, self.progress
            )
            curve.append((count, tag_scoring.evaluate(tagger, held, self.lang).tags))
        return curve

    def _filled(self, entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry], Inflector, str]:
        if not decomposed(entries):
            raise UserError("No row has a form, so there is nothing to learn from.")
        limits.check(len(entries), limits.TRAINING_FORMS, "The training set", "forms")
        kept, held = hold_out([entry for entry in entries if decomposed([entry])], INFLECTOR)
        start = self._start(INFLECTOR, lambda model, langs: inflection.source_fits(model.inflector, kept, langs))
        return kept, held, start.model.inflector, start.source

    def inflector(self, entries: Sequence[Entry]) -> tuple[Inflector, Json]:
        kept, held, base, source = self._filled(entries)
        trial, estimate = None, None
        if held:
            trial = inflection.adapt(
                base, source, self.lang, kept, inflection.TRIAL, self.seed, "Inflector: trial run", self.progress
            )
            form_scoring.calibrate(trial, self.lang, form_scoring.answer(trial, self.lang, held))
            answers = form_scoring.answer(trial, self.lang, held)
            before, after = (
                form_scoring.score(form_scoring.answer(base, source, held, kept)),
                form_scoring.score(answers),
            )
            items = {
                key: [int(filled.form in forms), 1]
                for key, (_, forms, filled) in zip(dict.fromkeys(map(_key, held)), answers, strict=False)
            }
            estimate = _estimate(len(kept), items, before.accuracy, after.accuracy, asdict(before), asdict(after))
        inflector = inflection.adapt(
            base, source, self.lang, entries, inflection.FINAL, self.seed, "Inflector: all forms", self.progress, trial
        )
        return inflector, self._about(INFLECTOR, len(kept) + len(held), estimate)

    def inflector_curve(self, entries: Sequence[Entry]) -> list[tuple[int, float]]:
        kept, held, base, source = self._filled(entries)
        curve = []
        for count in _counts(len(kept)) if held else []:
            stage = f"Learning curve: {count} forms"
            inflector = inflection.adapt(
                base, source, self.lang, kept[:count], inflection.QUICK, self.seed, stage, self.progress
            )
            curve.append((count, form_scoring.score(form_scoring.answer(inflector, self.lang, held)).accuracy))
        return curve


def _counts(total: int) -> list[int]:
    return sorted({int(total * share) for share in _CURVE} - {0, 1})


def _estimate(trained_on: int, items: Json, accuracy_before: float, accuracy: float, before: Json, after: Json) -> Json:
    sizes = {"trained_on": trained_on, "held_out": len(items)}
    return sizes | {
        "accuracy_before": accuracy_before,
        "accuracy": accuracy,
        "before": before,
        "after": after,
        "items": items,
    }
