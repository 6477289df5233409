"""The pretraining driver: a base model for any task, from a folder of source languages."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from morphdemo.core import languages
from morphdemo.errors import UserError
from morphdemo.formats.sources import Sources
from morphdemo.inflection.pretrainer import InflectorPretrainer
from morphdemo.learning.pretrainer import Course, Pretrainer, Recipe
from morphdemo.learning.storage import checked_sizes
from morphdemo.learning.trainer import Progress, silent
from morphdemo.models.checkpoint import CONFIG, Model
from morphdemo.models.config import About, Figures
from morphdemo.models.saving import Trained, save
from morphdemo.models.tasks import INFLECTOR, TAGGER, TASKS
from morphdemo.tagging.pretrainer import TaggerPretrainer
from morphdemo.training.credits import credits_for

PRETRAINERS: dict[str, Pretrainer] = {TAGGER: TaggerPretrainer(), INFLECTOR: InflectorPretrainer()}  # type: ignore[type-arg]
_RATE_FROM_A_BASE = 0.7  # trained weights need a gentler rate
_WARM_UP_STEPS = 50  # at least, up to a fifth of a short run


def preset_recipe(
    task: str,
    preset: str = "default",
    base: Model | None = None,
    architecture: str | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> Recipe:
    """A task's named recipe, with the command line's choices."""
    pretrainer = PRETRAINERS[task]
    recipe = pretrainer.presets[preset]
    sizes = pretrainer.sizes(base.weights(task)) if base else recipe.sizes
    if architecture and architecture not in pretrainer.architectures:
        known = ", ".join(pretrainer.architectures)
        raise UserError(f"This task's architectures are {known}; not {architecture}. Is --task right?")
    if architecture and base and architecture != sizes.architecture:
        raise UserError(f"The base {base.name} has the {sizes.architecture} architecture, which cannot be changed.")
    steps = steps or recipe.schedule.steps
    schedule = replace(
        recipe.schedule,
        steps=steps,
        seed=seed,
        rate=recipe.schedule.rate * (_RATE_FROM_A_BASE if base else 1),
        warm_up=max(recipe.schedule.warm_up, min(0.2, _WARM_UP_STEPS / steps)),
    )
    return replace(recipe, sizes=replace(sizes, architecture=architecture or sizes.architecture), schedule=schedule)


@dataclass(frozen=True)
class Pretraining:
    """One task's run. Started again with the same `state`, it goes on where it was."""

    task: str
    sources: Sources
    recipe: Recipe
    languages: Sequence[str] = ()  # codes and families; all sources for none
    base: Model | None = None
    state: Path | None = None
    progress: Progress = silent
    earlier: Sequence[Recipe] = ()  # runs between the base and `recipe`, each going on from the one before

    def _course(self) -> Course:
        folder = PRETRAINERS[self.task].folder
        if not (langs := self.sources.choose(folder, self.languages)):
            raise UserError(f"{self.sources.folder} has no such source languages under {folder}/FAMILY/LANG.")
        return Course(self.sources, langs, self.recipe, self.progress)

    def _settings(self, course: Course) -> str:
        recipes = [asdict(recipe) for recipe in (*self.earlier, self.recipe)]
        return json.dumps([course.langs, recipes, self.base and self.base.name])

    def _start(self, state: Path) -> Model | None:
        if not self.earlier:
            return self.base
        before = replace(self, recipe=self.earlier[-1], earlier=self.earlier[:-1])
        return before.network(state / "before")

    def network(self, state: Path) -> Model:
        """The long stage, which a GPU shortens: a model with nothing but its network, kept in `state`."""
        course = self._course()
        try:
            checked_sizes(asdict(self.recipe.sizes))
        except ValueError as error:
            raise UserError(f"A model of these sizes could not be loaded: {error}.") from None
        settings = self._settings(course)
        folder = state / f"{self.task}-network"
        if not (folder / CONFIG).exists():
            start = self._start(state)
            part = PRETRAINERS[self.task].train(course, start and start.weights(self.task), state)
            save(folder, Trained(self.task, part, About(languages={}, training=settings)))
        model = Model(str(folder), folder)
        if model.config[self.task].training != settings:
            raise UserError(f"{state} belongs to a run with other settings. Repeat them, or delete it to start again.")
        return model

    def _about(self, course: Course) -> About:
        pretrainer = PRETRAINERS[self.task]
        names = {row["lang"]: row["name"] for row in self.sources.table(pretrainer.folder, "languages.tsv")}
        inherited = self.base.config[self.task].credits if self.base else []
        credits = inherited + credits_for(self.sources, pretrainer.data_used(course))
        start = f"the model `{self.base.name}`" if self.base else "random weights"
        steps = sum(recipe.schedule.steps for recipe in (*self.earlier, self.recipe))
        return About(
            languages={lang: names.get(lang) or languages.identify(lang)[1] for lang in course.langs},
            training=f"The {self.recipe.sizes.architecture} architecture, trained for {steps:,} steps, "
            f"starting from {start}. Scores are percentages on {pretrainer.scored_on}.",
            credits=list({credit.name: credit for credit in credits}.values()),
        )

    def _scores(self, saved: Model) -> dict[str, Figures]:
        task = TASKS[self.task]
        scores = {}
        for lang in saved.languages(self.task):
            if gold := PRETRAINERS[self.task].test_items(self.sources, lang):
                figures = asdict(task.score(saved.weights(self.task), lang, gold).scores)
                scores[lang] = {name: figures[name] for name in task.figures}
        return scores

    def run(self, out: Path) -> Model:
        course = self._course()
        with tempfile.TemporaryDirectory() as scratch:
            part = self.network(self.state or Path(scratch)).weights(self.task)
            PRETRAINERS[self.task].finish(course, part)
            about = self._about(course)
            scores = self._scores(save(Path(scratch, "unscored"), Trained(self.task, part, about)))
        return save(out, Trained(self.task, part, about.model_copy(update={"scores": scores})))
