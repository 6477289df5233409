"""Fine-tuning for any task: choosing the base, training, and estimating accuracy on what was held out."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from morphdemo import limits
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.spelling import checksum
from morphdemo.errors import UserError
from morphdemo.learning.task import Base, Effort, Lesson
from morphdemo.learning.trainer import Progress, silent
from morphdemo.models.checkpoint import Model
from morphdemo.models.config import HELD_OUT_ONE_IN, About, Estimate
from morphdemo.models.library import Library
from morphdemo.models.saving import Trained
from morphdemo.models.tasks import TASKS, AnyTask

CURVE_STAGE = "Learning curve"
_CURVE_SHARES = (0.125, 0.25, 0.5)
_RELATIVE_BONUS = 0.03  # to the fit of the source that the user named
_RELATIVE_WORTH = 0.6  # more, divided by the number of items: a few overrule neither the user nor the family's model
_FAMILY_MARGIN = 0.01  # by which a family's model must fit better than the widest one


class Split(NamedTuple):
    kept: list[Any]
    held: list[Any]


class CurvePoint(NamedTuple):
    learnt_from: int
    accuracy: float


class Start(NamedTuple):
    """The model to start from, and its language that stands in for the new one."""

    model: Model
    source: str


def _key(identity: str) -> str:
    return f"{checksum(identity):08x}"


def hold_out(task: AnyTask, items: Sequence[Any], prompted: Collection[str] = ()) -> Split:
    """A fifth is held out, chosen by hash: repeats fall on one side, and later versions hold out much the same.

    Items whose identity is in `prompted` are held out only if there are too few others.
    """
    scorable = [(task.identity(item), item) for item in items if task.is_scorable(item)]
    identities = sorted({identity for identity, _ in scorable}, key=lambda text: (text in prompted, _key(text), text))
    held = set(identities[: min(len(identities) // HELD_OUT_ONE_IN, task.most_held_out)])
    return Split(
        kept=[item for identity, item in scorable if identity not in held],
        held=[item for identity, item in scorable if identity in held],
    )


@dataclass
class FineTuning:
    """Adapts tasks to one language. Its methods take a task's name and that task's items."""

    lang: str
    language: str
    library: Library  # the bases to choose among
    relative: str | None = None  # the user's guess at the nearest source
    dictionary: Sequence[Lexeme] = ()
    seed: int = 0
    progress: Progress = silent
    # The identities of items that were labelled by accepting a base's suggestions, and so would flatter it.
    prompted: Collection[str] = ()
    words: frozenset[str] = frozenset()  # of the language's texts, in lower case
    _starts: dict[str, Start] = field(default_factory=dict, init=False)

    def select(self, name: str, items: Sequence[Any]) -> list[Any]:
        """The items that the task will learn from. It refuses here what training would refuse."""
        task = TASKS[name]
        selected = task.select(items)
        limits.check(len(selected), task.most_items, "The training set", task.unit)
        return selected

    def run(self, name: str, items: Sequence[Any]) -> Trained:
        """Train on all the items, with an estimate from a trial run where there are enough to hold some out."""
        task = TASKS[name]
        lesson = self._lesson(task, items)
        kept, held = hold_out(task, lesson.items, self.prompted)
        trial = None
        estimate = None
        if held:
            rehearsal = replace(lesson, items=kept, effort=Effort.TRIAL, stage=f"{name.capitalize()}: trial run")
            trial = task.with_dictionary(task.adapt(rehearsal), self.dictionary)
            task.calibrate(trial, self.lang, held)
            estimate = self._estimate(task, rehearsal, trial, held)
        stage = f"{name.capitalize()}: all {task.unit}"
        part = task.adapt(replace(lesson, effort=Effort.FINAL, trial=trial, stage=stage))
        return Trained(name, part, self._about(task, lesson.items, estimate))

    def quick(self, name: str, items: Sequence[Any]) -> Trained:
        """A short run with no estimate, for suggestions."""
        task = TASKS[name]
        lesson = self._lesson(task, items)
        return Trained(name, task.adapt(lesson), self._about(task, lesson.items, estimate=None))

    def curve(self, name: str, items: Sequence[Any]) -> list[CurvePoint]:
        """Held-out accuracy after smaller shares of the items."""
        task = TASKS[name]
        lesson = self._lesson(task, items)
        kept, held = hold_out(task, lesson.items, self.prompted)
        counts = {int(len(kept) * share) for share in _CURVE_SHARES} - {0, 1} if held else set()
        points = []
        for count in sorted(counts):
            part = task.adapt(replace(lesson, items=kept[:count], stage=f"{CURVE_STAGE}: {count} {task.unit}"))
            scored = task.score(task.with_dictionary(part, self.dictionary), self.lang, held)
            points.append(CurvePoint(count, scored.accuracy))
        return points

    def start(self, name: str, items: Sequence[Any]) -> Start:
        return self._start(TASKS[name], self.select(name, items))

    def _lesson(self, task: AnyTask, items: Sequence[Any]) -> Lesson[Any, Any]:
        selected = self.select(task.name, items)
        base = None
        if task.pretrained:
            start = self._start(task, selected)
            base = Base(start.model.weights(task.name), start.source)
        return Lesson(
            self.lang,
            selected,
            Effort.QUICK,
            base,
            self.dictionary,
            seed=self.seed,
            stage=f"Training the {task.name}",
            progress=self.progress,
            words=self.words,
        )

    def _start(self, task: AnyTask, items: Sequence[Any]) -> Start:
        """The language itself if a model has it; else the nearest source. The choice is made once."""
        if self.lang in self.library.languages(task.name):
            self._starts[task.name] = Start(*self.library.find(task.name, self.lang))
        elif task.name not in self._starts:
            self._starts[task.name] = self._nearest(task, hold_out(task, items, self.prompted).kept)
        return self._starts[task.name]

    def _nearest(self, task: AnyTask, items: Sequence[Any]) -> Start:
        """The source that fits best in the widest model, and then the model in which that source fits best."""
        name = task.name
        models = [model for model in self.library.models if name in model.config]
        if not models:
            raise UserError(f"The base {self.library.models[0].name} has no {name}.")
        widest = max(models, key=lambda model: len(model.languages(name)))
        fits = task.source_fits(widest.weights(name), items, list(widest.languages(name)))
        bonus = _RELATIVE_BONUS + _RELATIVE_WORTH / len(items)
        source = max(fits, key=lambda lang: fits[lang] + bonus * (lang == self.relative))
        serving, _ = self.library.find(name, source)
        if serving is widest:
            return Start(widest, source)
        head_starts = {serving: _RELATIVE_WORTH / len(items), widest: _FAMILY_MARGIN}
        model_fits = {
            model: task.source_fits(model.weights(name), items, [source])[source] + head_start
            for model, head_start in head_starts.items()
        }
        return Start(max(model_fits, key=model_fits.__getitem__), source)

    def _about(self, task: AnyTask, items: Sequence[Any], estimate: Estimate | None) -> About:
        size = sum(map(task.is_scorable, items))
        training = f"Trained on {size:,} {task.unit}."
        start = self._starts.get(task.name)
        source = None
        if start:
            source = start.model.languages(task.name)[start.source]
            training = f"Fine-tuned on {size:,} {task.unit}, from `{start.model.name}` ({source})."
        if estimate:
            training += f" Scores are percentages on {estimate.held_out} {task.unit} held out from a trial run."
        return About(
            languages={self.lang: self.language},
            training=training,
            credits=start.model.config[task.name].credits if start else [],
            scores={self.lang: estimate.after} if estimate else {},
            base=start.model.name if start else None,
            source=source,
            size=size,
            estimate=estimate,
        )

    def _estimate(self, task: AnyTask, lesson: Lesson[Any, Any], trial: object, held: Sequence[Any]) -> Estimate:
        baseline = task.baseline
        if task.pretrained:
            start = self._starts[task.name]
            if start.source != self.lang and self.relative in self.library.languages(task.name):
                start = Start(*self.library.find(task.name, self.relative))  # it is what the user has had so far
            lesson = replace(lesson, base=Base(start.model.weights(task.name), start.source))
            baseline = f"the pretrained {start.model.languages(task.name)[start.source]} model"
        before = task.score_baseline(lesson, held)
        after = task.score(trial, self.lang, held)
        return Estimate(
            trained_on=len(lesson.items),
            held_out=len(after.tallies),
            accuracy_before=before.accuracy,
            accuracy=after.accuracy,
            before=asdict(before.scores),
            after=asdict(after.scores),
            items={_key(identity): tally for identity, tally in after.tallies.items()},
            baseline=baseline,
            prompted=sum(identity in self.prompted for identity in after.tallies),
        )
