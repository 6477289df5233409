"""What the Fine-tune tab says of a project's models."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from annotate import engines, versions, workbench
from annotate.examples import FEEDS
from annotate.jobs import Job, Jobs, State
from annotate.project import Project
from annotate.settings import Settings
from morphdemo.errors import UserError
from morphdemo.learning.task import Table
from morphdemo.models import verdicts
from morphdemo.models.library import Library
from morphdemo.models.tasks import TASKS


@dataclass(frozen=True)
class TaskState:
    """Where one task stands."""

    name: str
    purpose: str
    supply: str  # what there is to learn from; empty if nothing
    advice: str
    serving: str  # the model in use; empty if there is none
    verdict: str
    problem: str
    fallback: str  # the pretrained model that it could go back to


@dataclass(frozen=True)
class PartLine:
    """One part of a version."""

    task: str
    learnt_from: str
    accuracy: str  # empty where too little was held out
    in_use: bool


@dataclass(frozen=True)
class VersionLine:
    number: int
    parts: list[PartLine]
    damage: str


@dataclass(frozen=True)
class Run:
    """The last run that somebody asked for."""

    active: bool = False
    stage: str = ""
    progress: float | None = None
    steps_heard: int = 0  # changes whenever the chart of its loss does
    version: int | None = None
    news: tuple[str, ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Overview:
    tasks: list[TaskState]
    run: Run
    versions: list[VersionLine]  # the newest first
    curves: int  # how many learning curves there are, so that the page knows when one arrives


@dataclass(frozen=True)
class PartDetails:
    task: str
    verdict: str
    method: str
    tables: list[Table]


def _curve(settings: Settings, number: int, task: str) -> verdicts.Curve:
    return settings.curves.get(versions.curve_key(number, task), [])


def _task_state(project: Project, settings: Settings, library: Library, task: str) -> TaskState:
    feed = FEEDS[task]
    with project.reading() as db:
        supply = feed.supply(db)
    own = engines.own_models(project, settings, task)
    pretrained = engines.pretrained(settings, library, task)
    verdict = ""
    if own.version:
        serving = own.version.name + (", and in Annotate your corrections since" if own.draft else "")
        verdict = verdicts.verdict(task, own.version.config[task], _curve(settings, settings.in_use[task], task))
    elif own.draft:
        serving = "a quick model of your latest corrections"
    else:
        serving = pretrained.description if pretrained else ""
    problem = ""
    if own.version_lost:
        problem = f"Version {settings.in_use[task]} is damaged or gone. Fine-tune again, or use another version."
    elif own.draft_lost:
        problem = "The model of your latest corrections is damaged or gone. It is trained again as you annotate."
    fallback = pretrained.description if pretrained and own.version else ""
    return TaskState(task, feed.purpose, supply, feed.advice, serving, verdict, problem, fallback)


def _version_line(project: Project, settings: Settings, number: int) -> VersionLine:
    try:
        config = versions.version(project, number).config
    except UserError as error:
        return VersionLine(number, [], str(error))
    parts = []
    for task, about in config.items():
        estimate = verdicts.telling_estimate(about)
        accuracy = verdicts.percent(estimate.accuracy) if estimate else ""
        in_use = settings.in_use.get(task) == number
        parts.append(PartLine(task, verdicts.counted(about.size, TASKS[task].unit), accuracy, in_use))
    return VersionLine(number, parts, "")


def _news(job: Job, settings: Settings) -> tuple[str, ...]:
    """What became of each task of a job that made a version, as things stand now."""
    news = []
    for task in job.tasks:
        if task not in job.trained:
            news.append(f"The {task} had nothing to learn from. {FEEDS[task].advice}")
        elif settings.in_use.get(task) == job.version:
            news.append(f"The new {task}, version {job.version}, is in use.")
        else:
            reason = job.held_back.get(task, "another model has been chosen since")
            news.append(f"The new {task} is kept as version {job.version}, but is not in use: {reason}.")
    return tuple(news)


def _run(project: Project, settings: Settings, jobs: Jobs) -> Run:
    job = jobs.latest(project)
    if not (job and job.active) and workbench.interrupted(project):
        return Run(problem="The last run was interrupted, and made no version. Your annotations are untouched.")
    if not job:
        return Run()
    if job.state == State.CANCELLED:
        return Run(news=("Cancelled. The models in use are unchanged.",))
    updates = list(job.updates)
    progress = None
    if job.state == State.WAITING:
        ahead = jobs.ahead_of(job)
        stage = f"Waiting for {verdicts.counted(ahead, 'other jobs')}" if ahead else "Starting"
    elif updates:
        stage = updates[-1].stage
        progress = updates[-1].step / updates[-1].steps
    else:
        stage = "Reading your examples"
    version = job.version if job.version in versions.numbers(project) else None
    news = _news(job, settings) if version else ()
    return Run(job.active, stage if job.active else "", progress, len(updates), version, news, job.failure)


def overview(project: Project, jobs: Jobs) -> Overview:
    settings = project.settings()
    return Overview(
        tasks=[_task_state(project, settings, jobs.library, task) for task in FEEDS],
        run=_run(project, settings, jobs),
        versions=[_version_line(project, settings, number) for number in reversed(versions.numbers(project))],
        curves=len(settings.curves),
    )


def details(project: Project, number: int) -> list[PartDetails]:
    settings = project.settings()
    parts = []
    for name, about in versions.version(project, number).config.items():
        task = TASKS[name]
        tables = []
        estimate = verdicts.telling_estimate(about)
        if estimate and not estimate.prompted:  # the tables compare it with the baseline
            read = TypeAdapter(task.scores_type).validate_python
            tables = task.details(read(estimate.before), read(estimate.after))
        verdict = verdicts.verdict(name, about, _curve(settings, number, name))
        parts.append(PartDetails(name, verdict, verdicts.method(name, about), [rows for rows in tables if rows[1:]]))
    return parts


def learning_curves(project: Project, number: int) -> dict[str, verdicts.Curve]:
    """By task. One that starts from a base starts from the baseline's accuracy."""
    settings = project.settings()
    curves: dict[str, verdicts.Curve] = {}
    for task, about in versions.version(project, number).config.items():
        if estimate := verdicts.telling_estimate(about):
            start = [(0, estimate.accuracy_before)] if TASKS[task].pretrained and not estimate.prompted else []
            curves[task] = [*start, *_curve(settings, number, task), (estimate.trained_on, estimate.accuracy)]
    return curves
