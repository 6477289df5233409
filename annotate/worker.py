"""The process that trains a project's models. It reports in JSON lines, and ends when the app does."""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from annotate import forms, versions
from annotate.agreement import training_sentences
from annotate.project import Project
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.learning.trainer import Update
from morphdemo.models.checkpoint import INFLECTOR, TAGGER, Model
from morphdemo.models.library import Library
from morphdemo.models.saving import save
from morphdemo.training.finetune import FineTuning

_REFRESH_SENTENCES = 400


class _Reporter:
    def __init__(self) -> None:
        self.losses: list[float] = []
        self.sent = 0.0

    def __call__(self, update: Update) -> None:
        self.losses.append(update.loss)
        if time.monotonic() - self.sent > 0.25 or update.step == update.steps:
            _say(update=asdict(update) | {"loss": sum(self.losses) / len(self.losses)})
            self.losses, self.sent = [], time.monotonic()


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def run(order: Json) -> None:
    project, out = Project(Path(order["project"])), Path(order["out"])
    with project.reading() as db:
        settings = db.settings()
        sentences = training_sentences(
            db, _REFRESH_SENTENCES if order["refresh"] else order["most"] or limits.TRAINING_SENTENCES
        )
        entries = (
            forms.examples(db, sentences)[: order["most"] and 20 * order["most"]] if INFLECTOR in order["tasks"] else []
        )
    library = Library([Model(name, Path(folder)) for name, folder in order["library"]])
    current = versions.in_use(project, settings, TAGGER)
    if order["refresh"] and current and current.config[TAGGER].size > _REFRESH_SENTENCES:
        library = Library([current])  # starting afresh from fewer sentences would be a step back
    tuning = FineTuning(settings.lang, settings.language, library, settings.relative, progress=_Reporter())
    if order["refresh"]:
        save(out, tuning.quick(TAGGER, sentences))
        return
    examples: dict[str, Sequence[object]] = {TAGGER: sentences, INFLECTOR: entries}
    tasks = [task for task in order["tasks"] if examples[task]]
    if not tasks:
        raise UserError(
            "There is nothing to learn from yet. Review some sentences in Annotate, or collect forms in Paradigms."
        )
    for task in tasks:
        save(out, tuning.run(task, examples[task]))
    _say(trained=tasks)
    for task in tasks:  # the model is in use by now; the curve can follow
        _say(task=task, curve=tuning.curve(task, examples[task]))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    torch.set_num_threads(1)
    try:
        run(order)
    except (UserError, OSError) as error:
        _say(error=str(error))
