"""How long a large project takes to fill, search, change and export, and how long that holds up other people."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from annotate import archive, bulk, editing, exporting, importing, inventory, search, texts
from annotate.desk import Desk
from annotate.edits import Annotate, WordChange
from annotate.ordering import USEFUL
from annotate.project import OWNER, Workspace, new_key
from annotate.views import sentence_view
from benchmarks.common import Run, peak_megabytes, show, start
from morphdemo.core.sentences import from_forms
from morphdemo.formats import conllu
from morphdemo.formats.corpora import Source
from morphdemo.models.library import Library

_SIZES = {"usual": 5_000, "large": 50_000}
_LANG = "es"
_REPEATS = 9


def _timed(work: Callable[[], object]) -> str:
    wall = time.perf_counter()
    processor = time.process_time()
    work()
    return f"{time.perf_counter() - wall:.2f} s ({time.process_time() - processor:.2f})"


def _longest_wait(workspace: Workspace, work: Callable[[], object]) -> tuple[str, str]:
    """The time that some work takes, and the longest that a list of the projects takes meanwhile."""
    waits = [0.0]
    finished = threading.Event()

    def keep_listing() -> None:
        while not finished.wait(0.05):
            began = time.perf_counter()
            workspace.projects()
            waits.append(time.perf_counter() - began)

    reader = threading.Thread(target=keep_listing)
    reader.start()
    try:
        return _timed(work), f"{max(waits):.2f} s"
    finally:
        finished.set()
        reader.join()


def _next_sentence(desk: Desk) -> str:
    """From saving one sentence to having the next, with the progress that goes with both."""
    times = []
    key = None
    for _ in range(_REPEATS):
        began = time.perf_counter()
        key = desk.following(key, USEFUL) or ""
        words = sentence_view(desk, key).words
        changes = [WordChange(word.id, {"lemma": word.form, "tag": word.suggestion.values.tag}, {}) for word in words]
        with desk.project.writing() as db:
            editing.apply(db, desk.author, Annotate(id=new_key(), sentence=key, words=changes))
        with desk.project.reading() as db:
            texts.progress(db, desk.author)
            texts.progress(db, desk.author)
            db.finished_sentences()
        times.append(time.perf_counter() - began)
    return f"{1000 * median(times):.0f} ms"


def _upload(run: Run, count: int) -> importing.Upload:
    """A treebank, repeated as often as it takes. Its last tenth is unlabelled."""
    sentences = run.sources.sentences(_LANG, "train")
    labelled = list(map(conllu.format_sentence, sentences))
    unlabelled = [conllu.format_sentence(from_forms(sentence.forms)) for sentence in sentences]
    blocks = [*islice(cycle(labelled), count - count // 10), *islice(cycle(unlabelled), count // 10)]
    return importing.Upload(Source("corpus.conllu", "".join(blocks).encode()))


def measure(run: Run, count: int, folder: Path) -> dict[str, str]:
    workspace = Workspace(folder)
    upload = _upload(run, count)
    desk = Desk(workspace.create(_LANG), OWNER, Library.of())
    rows = {"the file": f"{len(upload.source.data) / 2**20:.0f} MB"}

    def change_all() -> None:
        plan = bulk.plan_change(desk, search.By.FEATURE, "noun", "Tone=High")
        rows["words changed"] = f"{bulk.carry_out(desk, plan, plan.fingerprint):,}"

    def undo() -> None:
        with desk.project.writing() as db:
            db.step_history(desk.author, forwards=False)

    def watched(name: str, work: Callable[[], object]) -> None:
        rows[name], rows[f"{name}: longest wait to read"] = _longest_wait(workspace, work)
        rows[f"{name}: peak memory so far"] = f"{peak_megabytes(os.getpid()):,.0f} MB"

    watched("import", lambda: importing.add(desk, [upload]))
    rows["save a sentence and open the next"] = _next_sentence(desk)
    rows["the grid's lists"] = _timed(lambda: inventory.take(desk))
    for text in ("de", "noun plural"):
        rows[f"search for {text}"] = _timed(lambda text=text: search.concordance(desk, search.By.ANY, text))  # type: ignore[misc]
    rows["consistency check"] = _timed(lambda: search.inconsistent_forms(desk))
    watched("change all nouns", change_all)
    rows["then save and open the next"] = _next_sentence(desk)
    for _ in range(_REPEATS):
        undo()
    watched("undo that", undo)
    watched("export CoNLL-U", lambda: exporting.new_file(desk, "conllu"))
    watched("export the whole project", lambda: archive.export(desk.project, folder / "project.zip"))
    watched("import the whole project", lambda: archive.restore(workspace, folder / "project.zip"))
    return rows


def main() -> None:
    run = start(__doc__, "projects", list(_SIZES))
    columns = []
    for size in run.parts:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(run, _SIZES[size], Path(folder)))
    heading = ["wall time (processor time)", *(f"{_SIZES[size]:,} sentences" for size in run.parts)]
    show("A project", heading, ([name, *(column[name] for column in columns)] for name in columns[0]))


if __name__ == "__main__":
    main()
