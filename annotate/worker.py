"""The process that trains a project's models. It reports in JSON lines, and ends when the app does."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

import torch

from annotate import dictionary, engines
from annotate.examples import FEEDS, prompted_identities
from annotate.messages import MESSAGE, ORDER, Curve, Failed, Message, Order, Progressed, Saved
from annotate.project import Project
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.learning.trainer import Update
from morphdemo.models.checkpoint import Model
from morphdemo.models.library import Library
from morphdemo.models.saving import save
from morphdemo.models.tasks import TASKS
from morphdemo.training.finetune import FineTuning

_REPORT_SECONDS = 0.25
_NICENESS = 10


def _say(message: Message) -> None:
    sys.stdout.buffer.write(MESSAGE.dump_json(message) + b"\n")
    sys.stdout.flush()


class _Reporter:
    """Passes on a few updates a second, each with the mean loss since the last."""

    def __init__(self) -> None:
        self.losses: list[float] = []
        self.sent = 0.0

    def __call__(self, update: Update) -> None:
        self.losses.append(update.loss)
        if time.monotonic() - self.sent > _REPORT_SECONDS or update.step == update.steps:
            _say(Progressed(replace(update, loss=fmean(self.losses))))
            self.losses = []
            self.sent = time.monotonic()


def _examples(order: Order) -> dict[str, Sequence[object]]:
    """By task, for those of the order that have something to learn from."""
    examples: dict[str, Sequence[object]] = {}
    most = order.most_sentences or limits.TRAINING_SENTENCES
    for task in order.tasks:
        feed = FEEDS[task]
        items = feed.examples(Project(order.project), min(most, feed.draft_sentences) if order.refresh else most)
        with suppress(UserError):  # one task with nothing to learn does not hold up the others
            examples[task] = TASKS[task].select(items)
    if not examples:
        raise UserError(" ".join(["There is nothing to learn from yet.", *(FEEDS[t].advice for t in order.tasks)]))
    return examples


def _refresh(order: Order, tuning: FineTuning) -> None:
    ((task, items),) = _examples(order).items()
    project = Project(order.project)
    current = engines.own_models(project, project.settings(), task).version
    if current and TASKS[task].pretrained and current.config[task].size > FEEDS[task].draft_sentences:
        tuning.library = Library([current])  # starting afresh from fewer sentences would be a step back
    save(order.out, tuning.quick(task, items))
    _say(Saved([task]))


def _train(order: Order, tuning: FineTuning) -> None:
    examples = _examples(order)
    save(order.out, *(tuning.run(task, items) for task, items in examples.items()))
    _say(Saved(list(examples)))
    for task, items in examples.items():  # the model is in use by now; the curve can follow
        _say(Curve(task, list(tuning.curve(task, items))))


def run(order: Order) -> None:
    project = Project(order.project)
    settings = project.settings()
    library = Library([Model(name, folder) for name, folder in order.library])
    tuning = FineTuning(settings.lang, settings.language, library, settings.relative, progress=_Reporter())
    with project.reading() as db:
        tuning.dictionary = dictionary.lexemes(db)
    tuning.prompted = prompted_identities(project)
    (_refresh if order.refresh else _train)(order, tuning)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    order = ORDER.validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    torch.set_num_threads(1)
    try:
        run(order)
    except (UserError, OSError) as error:
        _say(Failed(str(error)))


if __name__ == "__main__":
    main()
