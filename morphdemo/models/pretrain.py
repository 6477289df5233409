"""Pretraining a base model from a folder of sources, with its calibration, tokenizers and card."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from morphdemo.core import languages
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.inflection import pretraining as inflection
from morphdemo.inflection import scoring as form_scoring
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.training import alphabet, decomposed
from morphdemo.learning.trainer import Progress, Schedule, Update, silent
from morphdemo.models.checkpoint import INFLECTOR, TAGGER, Model
from morphdemo.models.config import About
from morphdemo.models.saving import Trained, save
from morphdemo.models.sources import INFLECTION, TAGGING, Sources
from morphdemo.tagging import pretraining as tagging
from morphdemo.tagging import scoring as tag_scoring
from morphdemo.tagging.network import ARCHITECTURES
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import to_example
from morphdemo.tokenizing.tokenizer import Tokenizer

_CLUES = 60_000  # to a lemma's cells, over all of a checkpoint's languages


@dataclass(frozen=True)
class Pretraining:
    sources: Sources
    languages: Sequence[str] = ()  # codes and families; all sources for none
    base: Model | None = None
    preset: str = "default"
    architecture: str | None = None
    steps: int | None = None
    seed: int = 0
    state: Path | None = None  # a folder from which an interrupted run goes on

    def _choose(self, task: str) -> list[str]:
        if not (chosen := self.sources.choose(task, self.languages)):
            raise UserError(f"{self.sources.folder} has no such source languages under {task}/FAMILY/LANG.")
        return chosen

    def _schedule(self, usual: Schedule) -> Schedule:
        schedule = replace(usual, steps=self.steps or usual.steps, seed=self.seed)
        # Trained weights need a gentler rate, and a short run a longer warm-up.
        warm_up = max(usual.warm_up, min(0.2, 50 / schedule.steps))
        return replace(schedule, rate=usual.rate * (0.7 if self.base else 1), warm_up=warm_up)

    def _state_file(self, task: str) -> Path | None:
        return self.state / f"{task}.safetensors" if self.state else None

    def _about(
        self, task: str, folder: str, langs: Sequence[str], training: str, credits: list[Json], scores: Json
    ) -> Json:
        names = {row["lang"]: row["name"] for row in self.sources.table(folder, "languages.tsv")}
        inherited = [credit.model_dump() for credit in self.base.config[task].credits] if self.base else []
        start = f"the model `{self.base.name}`" if self.base else "random weights"
        return {
            "languages": {lang: names.get(lang) or languages.identify(lang)[1] for lang in langs},
            "training": f"{training}, starting from {start}. Scores are percentages on each language's test file.",
            "credits": list({row["name"]: row for row in inherited + credits}.values()),
            "scores": scores,
        }

    def _treebank_credits(self, langs: Sequence[str]) -> list[Json]:
        used = {
            name
            for row in self.sources.table(TAGGING, "languages.tsv")
            if row["lang"] in langs
            for name in row["treebanks"].split()
        }
        return [
            {"name": row["treebank"], "source": f"{row['repository']} {row['revision']}"}
            | {key: row[key] for key in ("licence", "contributors")}
            for row in self.sources.table(TAGGING, "credits.tsv")
            if row["treebank"] in used
        ]

    def tagger(self, progress: Progress = silent) -> tuple[Tagger, Json]:
        langs, recipe = self._choose(TAGGING), tagging.PRESETS[self.preset]
        sizes = self.base.tagger.network.sizes if self.base else recipe.sizes
        sizes = replace(
            sizes, architecture=_architecture(self.architecture, sizes.architecture, ARCHITECTURES, self.base)
        )
        recipe = replace(recipe, sizes=sizes, schedule=self._schedule(recipe.schedule))
        sentences = {lang: self.sources.sentences(lang, "train") for lang in langs}
        if empty := [lang for lang in langs if not any(word.tag for s in sentences[lang] for word in s.words)]:
            raise UserError(f"{self.sources.folder} has no labelled train.conllu for {', '.join(empty)}.")
        tables = {lang: self.sources.entries(lang, "train") for lang in langs if self.preset != "paper"}
        base = self.base.tagger.network if self.base else None
        tagger = Tagger(*tagging.pretrain_network(sentences, tables, recipe, base, progress, self._state_file(TAGGER)))
        scores = {}
        for done, lang in enumerate(langs, 1):
            first = sentences[lang][0].comment("treebank")
            own = [s for s in sentences[lang] if s.comment("treebank") == first]
            others = [s for s in sentences[lang] if s.comment("treebank") != first and s.comment("text")]
            tagger.tokenizers[lang] = Tokenizer().taught(own, others)
            tagger.memory = tagger.memory.taught(lang, map(to_example, sentences[lang]), words=False)
            if dev := self.sources.sentences(lang, "dev"):
                tag_scoring.calibrate(tagger, dev, lang)
            if test := self.sources.sentences(lang, "test"):
                result = asdict(tag_scoring.evaluate(tagger, test, lang))
                scores[lang] = {key: result[key] for key in ("words", "tags", "upos", "lemmas", "f1")}
            progress(Update("Tokenizers and calibration", done, len(langs), 0))
        held_out = {lang: [sentence.forms for sentence in self.sources.sentences(lang, "dev")] for lang in langs}
        if sizes.architecture == "joint" and all(held_out.values()):
            tagger.balance_languages(held_out)
        training = f"The {sizes.architecture} architecture, trained for {recipe.schedule.steps:,} steps"
        credits = self._treebank_credits(langs) + [_UNIMORPH] * self._uses_unimorph(any(tables.values()))
        return tagger, self._about(TAGGER, TAGGING, langs, training, credits, scores)

    def _uses_unimorph(self, has_tables: bool) -> bool:
        """Only the public collection, which lists its languages, is credited; a user's own tables are not."""
        return has_tables and bool(self.sources.table(INFLECTION, "languages.tsv"))

    def inflector(self, progress: Progress = silent) -> tuple[Inflector, Json]:
        langs, recipe = self._choose(INFLECTION), inflection.PRESETS[self.preset]
        sizes = self.base.inflector.network.sizes if self.base else recipe.sizes
        architecture = _architecture(self.architecture, sizes.architecture, list(inflection.ARCHITECTURES), self.base)
        recipe = replace(
            recipe, sizes=replace(sizes, architecture=architecture), schedule=self._schedule(recipe.schedule)
        )
        data = {lang: self.sources.inflection(lang, common_verbs=bool(self.base)) for lang in langs}
        network = inflection.pretrain_network(
            {lang: source.entries for lang, source in data.items()},
            {lang: source.marks for lang, source in data.items()},
            recipe,
            self.base.inflector.network if self.base else None,
            progress,
            self._state_file(INFLECTOR),
        )
        orthographies = {lang: Orthography(alphabet(decomposed(s.entries)), s.marks) for lang, s in data.items()}
        inflector, scores = Inflector(network, orthographies, {}), {}
        for done, lang in enumerate(langs, 1):
            evidence = Evidence(data[lang].entries, data[lang].tables, uses=data[lang].uses)
            inflector.shapes[lang] = learn_shapes(lang, evidence, _CLUES // max(len(langs), 10))
            form_scoring.calibrate(
                inflector, lang, form_scoring.answer(inflector, lang, self.sources.entries(lang, "dev"))
            )
            if test := self.sources.entries(lang, "test"):
                result = asdict(form_scoring.score(form_scoring.answer(inflector, lang, test)))
                scores[lang] = {key: result[key] for key in ("forms", "accuracy", "edit_distance")}
            progress(Update("Tables and calibration", done, len(langs), 0))
        training = f"The {architecture} architecture, trained for {recipe.schedule.steps:,} steps"
        credits = self._treebank_credits([lang for lang in langs if data[lang].from_treebank])
        return inflector, self._about(
            INFLECTOR, INFLECTION, langs, training, credits + [_UNIMORPH] * self._uses_unimorph(True), scores
        )

    def run(self, task: str, out: Path, progress: Progress = silent) -> Model:
        part, about = self.tagger(progress) if task == TAGGER else self.inflector(progress)
        return save(out, Trained(task, part, About(**about)))


_UNIMORPH = {
    "name": "UniMorph inflection tables",
    "source": "sigmorphon/conll2017 and sigmorphon/conll2018",
    "licence": "CC BY-SA 3.0",
    "contributors": "The UniMorph and Wiktionary contributors; the CoNLL-SIGMORPHON shared task organisers",
}


def _architecture(asked: str | None, usual: str, known: Sequence[str], base: Model | None) -> str:
    if asked and asked not in known:
        raise UserError(f"This task's architectures are {', '.join(known)}; not {asked}. Is --task right?")
    if asked and base and asked != usual:
        raise UserError(f"The base {base.name} has the {usual} architecture, which cannot be changed.")
    return asked or usual
