"""The queue of training jobs. One runs at a time, in a process of its own, so that pages stay quick."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from annotate import engines, versions
from annotate.desk import Desk
from annotate.examples import FEEDS, note_prompted
from annotate.messages import MESSAGE, ORDER, Curve, Failed, Message, Order, Progressed, Saved
from annotate.ordering import USEFUL
from annotate.project import Project
from annotate.workbench import Workbench
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.learning.trainer import Update
from morphdemo.models.library import Library

_UNTOUCHED = "Your annotations and earlier models are untouched."
_log = logging.getLogger(__name__)


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


def refresh_due(finished: int, learnt: int) -> bool:
    """After three more sentences, or a twentieth more where that is larger."""
    return abs(finished - learnt) >= max(3, learnt // 20)


@dataclass(eq=False)
class Job:
    """One run of the training process: a version that somebody asked for, or a refresh of one task's draft."""

    project: Project
    tasks: Sequence[str]
    refresh: bool
    workbench: Workbench
    state: State = State.WAITING
    updates: list[Update] = field(default_factory=list)
    failure: str = ""
    version: int | None = None  # once it is saved
    trained: Sequence[str] = ()  # the tasks that had something to learn from
    held_back: dict[str, str] = field(default_factory=dict)  # by task, why the new version did not go into use
    finished: dict[str, int] = field(default_factory=dict)  # by task, the finished sentences when it began
    process: subprocess.Popen[bytes] | None = None

    @property
    def active(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)


def _finished(project: Project, tasks: Iterable[str]) -> dict[str, int]:
    """For each of the tasks that has drafts, how many sentences are finished."""
    with project.reading() as db:
        return {task: db.finished_sentences(tier) for task in tasks if (tier := FEEDS[task].tier)}


def _note_learnt(project: Project, finished: dict[str, int]) -> None:
    """The next refresh is due a few sentences from these."""
    with project.writing() as db:
        db.configure(learnt=db.settings().learnt | finished)


class Jobs:
    """The queue, and what a finished job does to its project."""

    def __init__(self, library: Library, most_sentences: int | None = None) -> None:
        self.library = library
        self.most_sentences = most_sentences
        self._queue: list[Job] = []  # the first is running
        self._latest: dict[Project, Job] = {}
        self._failed_at: dict[tuple[Project, str], int] = {}  # the finished sentences when a refresh last failed
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    def latest(self, project: Project) -> Job | None:
        """The last job that somebody asked for, since this server started."""
        return self._latest.get(project)

    def ahead_of(self, job: Job) -> int:
        with self._changed:
            return self._queue.index(job) if job in self._queue else 0

    def start(self, project: Project, tasks: Sequence[str], each_workspace_once: bool = False) -> Job:
        if len(versions.numbers(project)) >= limits.VERSIONS:
            raise UserError(f"A project keeps at most {limits.VERSIONS} versions. Delete one that you no longer need.")
        with self._changed:
            asked = [job for job in self._queue if not job.refresh and job.active]
            if any(
                job.project == project or each_workspace_once and job.project.folder.parent == project.folder.parent
                for job in asked
            ):
                raise UserError("A training job is already under way. Wait for it, or cancel it.")
            limits.check(len(asked) + 1, limits.QUEUED_JOBS, "The training queue", "jobs with this one")
            for job in list(self._queue):
                if job.refresh:  # it can wait; a person should not
                    self.cancel(job)
            self._latest[project] = self._enqueue(project, tasks, refresh=False)
            return self._latest[project]

    def _enqueue(self, project: Project, tasks: Sequence[str], refresh: bool) -> Job:
        job = Job(project, tasks, refresh, Workbench(project, refresh))
        self._queue.append(job)
        self._changed.notify()
        return job

    def refresh_if_due(self, project: Project, changed: bool = False) -> None:
        """Retrain the suggestions after a few more sentences, when labels have `changed` in bulk, or when lost."""
        settings = project.settings()
        for task, finished in _finished(project, FEEDS).items():
            failed_at = self._failed_at.get((project, task))
            if not finished or self._is_queued(project, task):
                continue
            if failed_at is not None and not refresh_due(finished, failed_at):
                continue
            own = engines.own_models(project, settings, task)
            lost = own.draft_lost or own.version_lost and not own.draft
            if changed or lost or refresh_due(finished, settings.learnt.get(task, 0)):
                self._refresh(project, task)

    def _is_queued(self, project: Project, task: str) -> bool:
        return any(job.project == project and task in job.tasks for job in list(self._queue))

    def _refresh(self, project: Project, task: str) -> None:
        with self._changed:
            if not self._is_queued(project, task) and len(self._queue) < limits.QUEUED_JOBS:
                try:
                    self._enqueue(project, [task], refresh=True)
                except OSError as error:  # a full disk should not keep a sentence from opening
                    _log.warning("Suggestions cannot be retrained: %s", error)

    def choose(self, project: Project, number: int | None, tasks: Sequence[str] | None = None) -> None:
        """Put a version to work, or with None go back to the pretrained models. No job under way undoes the choice."""
        with self._changed:
            if number is None:
                chosen = list(tasks or FEEDS)
                versions.stop_using(project, chosen)
            else:
                chosen = versions.use(project, number, tasks)
            _note_learnt(project, _finished(project, chosen))
            for job in [job for job in self._queue if job.project == project]:
                if job.refresh and job.tasks[0] in chosen:
                    self.cancel(job)
                elif not job.version:
                    job.held_back |= dict.fromkeys(chosen, "you chose another model while it was training")

    def cancel(self, job: Job) -> None:
        with self._changed:
            if not job.active:
                return
            job.state = State.DONE if job.version else State.CANCELLED
            if job.process:
                job.process.kill()
            elif job is not self._queue[0]:
                self._queue.remove(job)
                job.workbench.clear()

    def cancel_all(self, project: Project) -> None:
        for job in list(self._queue):
            if job.project == project:
                self.cancel(job)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue)
                job = self._queue[0]
            try:
                self._run(job)
            except (UserError, OSError) as error:
                self._fail(job, str(error))
            except Exception:  # whatever one job does, the queue goes on
                _log.exception("A training job failed.")
                self._fail(job, f"Training failed; the app's log says why. {_UNTOUCHED}")
            job.workbench.clear()
            with self._changed:
                self._queue.remove(job)
                if job.active:
                    job.state = State.DONE

    def _fail(self, job: Job, reason: str) -> None:
        job.failure = reason
        job.state = State.DONE if job.version else State.FAILED
        if job.refresh:
            self._failed_at[job.project, job.tasks[0]] = job.finished.get(job.tasks[0], 0)

    def _run(self, job: Job) -> None:
        job.finished = _finished(job.project, job.tasks)
        note_prompted(job.project, self.library)
        bases = [(model.name, model.folder) for model in self.library.models]
        order = Order(
            job.project.folder, job.workbench.folder, list(job.tasks), job.refresh, bases, self.most_sentences
        )
        with self._changed:
            if not job.active:
                return
            job.state = State.RUNNING
            job.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "annotate.worker"],  # -P: not a stray `annotate` in the working folder
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
            )
        with job.process as process:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(ORDER.dump_json(order) + b"\n")
                process.stdin.flush()
                for line in process.stdout:
                    self._hear(job, line)
                process.wait()
            except BrokenPipeError:  # it was cancelled, or died, before it had read the order
                process.wait()
            finally:
                process.kill()
        if job.active and process.returncode:
            raise UserError(f"Training stopped unexpectedly. {_UNTOUCHED}")
        if job.active and job.refresh:
            Desk(job.project, "", self.library).following(None, USEFUL)  # loads it before anyone has to wait

    def _hear(self, job: Job, line: bytes) -> None:
        with self._changed:
            if job.active and line.endswith(b"\n"):  # a killed process may leave half a line
                self._act_on(job, MESSAGE.validate_json(line))

    def _act_on(self, job: Job, message: Message) -> None:
        if isinstance(message, Saved):
            note_prompted(job.project, self.library)  # those accepted while it trained
        match message:
            case Progressed(update):
                job.updates.append(update)
            case Saved(tasks) if job.refresh:
                versions.set_draft(job.project, tasks[0], job.workbench.folder)
                _note_learnt(job.project, job.finished)
            case Saved(tasks):
                self._add_version(job, tasks)
            case Curve(task, points) if job.version:
                with job.project.writing() as db:
                    db.configure(curves=db.settings().curves | {versions.curve_key(job.version, task): points})
            case Failed(reason):
                raise UserError(reason)

    def _add_version(self, job: Job, tasks: Sequence[str]) -> None:
        project = job.project
        number = versions.add(project, job.workbench.folder)
        for task in tasks:
            if task not in job.held_back and (reason := self._why_not_use(project, number, task)):
                job.held_back[task] = reason
        if improved := [task for task in tasks if task not in job.held_back]:
            versions.use(project, number, improved)
        with project.writing() as db:
            # A draft is a hastier run on the same examples: it does not displace a model that its version did not.
            versions.drop_drafts(db, [task for task in tasks if job.held_back.get(task) == versions.DID_WORSE])
        _note_learnt(project, job.finished)
        job.trained = tasks
        job.version = number

    def _why_not_use(self, project: Project, number: int, task: str) -> str | None:
        settings = project.settings()
        new = versions.version(project, number).config[task]
        if old := engines.own_models(project, settings, task).version:
            return versions.worse_than(new, old.config[task])
        if engines.pretrained(settings, self.library, task):
            return versions.worse_than(new, None)
        return None  # it replaces nothing
