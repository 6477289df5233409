"""The queue of training jobs. One runs at a time, in a process of its own, so that pages stay quick."""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotate import versions
from annotate.desk import Desk
from annotate.ordering import USEFUL
from annotate.project import Project
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library

WAITING, RUNNING, DONE, FAILED, CANCELLED = "waiting", "running", "done", "failed", "cancelled"


def refresh_due(finished: int, learnt: int) -> bool:
    """After three more sentences, or a twentieth more where that is larger."""
    return abs(finished - learnt) >= max(3, learnt // 20)


@dataclass(eq=False)
class Job:
    project: Project
    tasks: Sequence[str]
    refresh: bool = False
    state: str = WAITING
    updates: list[Json] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    version: int | None = None
    process: subprocess.Popen[str] | None = None

    @property
    def active(self) -> bool:
        return self.state in (WAITING, RUNNING)


class Jobs:
    def __init__(self, library: Library, most_sentences: int | None = None) -> None:
        self.library, self.most_sentences = library, most_sentences
        self._queue: list[Job] = []  # the first is running
        self._latest: dict[Project, Job] = {}
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    def latest(self, project: Project) -> Job | None:
        return self._latest.get(project)

    def ahead_of(self, job: Job) -> int:
        with self._changed:
            return self._queue.index(job) if job in self._queue else 0

    def start(self, project: Project, tasks: Sequence[str], each_workspace_once: bool = False) -> Job:
        with self._changed:
            asked = [job for job in self._queue if not job.refresh and job.active]
            if any(
                job.project == project or each_workspace_once and job.project.folder.parent == project.folder.parent
                for job in asked
            ):
                raise UserError("A training job is already under way. Wait for it, or cancel it.")
            limits.check(len(asked) + 1, limits.QUEUED_JOBS, "The training queue", "jobs with this one")
            for job in list(self._queue):  # a refresh can wait; a person should not
                if job.refresh:
                    self.cancel(job)
            self._latest[project] = job = Job(project, tasks)
            self._queue.append(job)
            self._changed.notify()
        return job

    def refresh_if_due(self, project: Project, changed: bool = False) -> None:
        """Retrain the suggestions when a few more sentences are finished, or when labels have `changed` in bulk."""
        with project.reading() as db:
            done = db.finished_sentences()
            learnt = db.settings().learnt.get(TAGGER, 0)
        due = done and (changed or refresh_due(done, learnt))
        with self._changed:
            if due and len(self._queue) < limits.QUEUED_JOBS and not any(job.project == project for job in self._queue):
                self._queue.append(Job(project, [TAGGER], refresh=True))
                self._changed.notify()

    def cancel(self, job: Job) -> None:
        with self._changed:
            if job.active:
                job.state = DONE if job.version else CANCELLED
                if job.process:
                    job.process.kill()
                elif job is not self._queue[0]:
                    self._queue.remove(job)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue)
                job = self._queue[0]
            out = versions.models_folder(job.project) / ".training"
            try:
                shutil.rmtree(out, ignore_errors=True)  # left by a job that was killed
                self._run(job, out)
            except Exception as error:  # whatever one job does, the queue goes on
                job.state = FAILED
                job.messages.append(str(error))
            shutil.rmtree(out, ignore_errors=True)
            with self._changed:
                self._queue.remove(job)

    def _run(self, job: Job, out: Path) -> None:
        with job.project.reading() as db:
            done = db.finished_sentences()
        order = {"project": str(job.project.folder), "out": str(out), "tasks": job.tasks, "refresh": job.refresh}
        order |= {"library": [(m.name, str(m.folder)) for m in self.library.models], "most": self.most_sentences}
        with self._changed:
            if not job.active:
                return
            # -P keeps a stray `annotate` in the working folder from being imported instead.
            job.state, job.process = RUNNING, subprocess.Popen(
                [sys.executable, "-P", "-m", "annotate.worker"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
            )  # fmt: skip
        with job.process as process:
            assert process.stdin and process.stdout
            print(json.dumps(order), file=process.stdin, flush=True)
            for line in process.stdout:
                self._hear(job, json.loads(line), out, done)
            process.wait()
        if job.active and process.returncode:
            raise UserError("Training stopped unexpectedly. Your annotations and earlier models are untouched.")
        if job.active and job.refresh:
            versions.set_draft(job.project, out)
            job.project.configure(learnt={TAGGER: done})
            Desk(job.project, "", self.library).following(None, USEFUL)  # loads it before anyone has to wait
        if job.active:
            job.state = DONE

    def _hear(self, job: Job, message: Json, out: Path, done: int) -> None:
        if "error" in message:
            raise UserError(message["error"])
        if "update" in message:
            job.updates.append(message["update"])
        elif "curve" in message:
            curve = {f"{job.version} {message['task']}": message["curve"]}
            job.project.configure(curves=job.project.settings().curves | curve)
        elif job.active:
            number, settings = versions.add(job.project, out), job.project.settings()
            for task in message["trained"]:
                old = versions.in_use(job.project, settings, task)
                first = not old and settings.lang not in self.library.languages(task)  # it replaces nothing
                new = versions.version(job.project, number).config[task]
                if not first and (reason := versions.worse_than(new, old.config[task] if old else None)):
                    job.messages.append(f"The new {task} is kept as version {number} but is not in use: {reason}.")
                else:
                    versions.use(job.project, number, [task])
                    job.messages.append(f"The new {task}, version {number}, is now in use.")
            if TAGGER in message["trained"]:
                job.project.configure(learnt={TAGGER: done})
            job.version = number
