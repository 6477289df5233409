"""Time and memory of importing a corpus in each format, and a dictionary, and of giving the corpus back."""

import argparse
import string
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from benchmarks.browser import open_app, open_tab, wait_for_grid
from benchmarks.common import peak_megabytes, show, timed_command
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.texts import Text
from morphdemo.formats import corpora

_TRIAL_SENTENCES = 300


def _glossed(data: Path) -> list[Sentence]:
    """The training sentences of every language, taken in turn so that any stretch has them all."""
    languages = [corpora.read_sentences(path) for path in sorted(data.glob("glossing/*/train.txt.xz"))]
    longest = max(map(len, languages))
    return [sentences[at] for at in range(longest) for sentences in languages if at < len(sentences)]


def _with_prefix(word: Row, prefix: str) -> Row:
    first, *others = word.morphemes
    respelt = replace(word, form=prefix + word.form)
    respelt.set_morphemes([first._replace(form=prefix + first.form), *others])
    return respelt


def _endless(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The sentences again and again. Words that occur once are new each time, since a real corpus keeps growing."""
    counts = Counter(form for sentence in sentences for form in sentence.forms)
    yield from sentences
    for prefix in cycle(string.ascii_lowercase):
        for sentence in sentences:
            rows = [
                _with_prefix(row, prefix) if counts[row.form] == 1 and row.morphemes else row for row in sentence.rows
            ]
            respelt = Sentence(rows, sentence.comments)
            respelt.set_comment("text", None)
            yield respelt


def _corpus(sentences: Sequence[Sentence], format_name: str, size: int) -> bytes:
    def written(count: int) -> bytes:
        return corpora.write([Text("Corpus", list(islice(_endless(sentences), count)))], format_name)

    count = _TRIAL_SENTENCES
    for goal in (size // 5, size):  # sentences differ, so a small trial misjudges how many are needed
        count = count * goal // len(written(count))
    return written(count)


def _dictionaries(sentences: Sequence[Sentence], size: int) -> dict[str, bytes]:
    stems = {morpheme[:2] for sentence in sentences for word in sentence.words for morpheme in word.morphemes}
    entries = [(f"{form}{at}", gloss) for at, (form, gloss) in enumerate(islice(cycle(sorted(stems)), size))]
    mdf = (f"\\lx {form}\n\\ps n\n\\ge {gloss}\n\\pl {form}s\n\n" for form, gloss in entries)
    lift = (
        f'<entry><lexical-unit><form lang="qaa"><text>{escape(form)}</text></form></lexical-unit><sense>'
        f'<grammatical-info value="Noun"/><gloss lang="en"><text>{escape(gloss)}</text></gloss></sense></entry>\n'
        for form, gloss in entries
    )
    return {"mdf": "".join(mdf).encode(), "lift": f"<lift>{''.join(lift)}</lift>".encode()}


def _write_inputs(folder: Path, options: argparse.Namespace) -> None:
    sentences = _glossed(options.data)
    for name in options.formats:
        (folder / name).write_bytes(_corpus(sentences, name, int(options.megabytes * 10**6)))
    for name, data in _dictionaries(sentences, options.entries).items():
        (folder / name).write_bytes(data)


def _in_page(path: Path, data_folder: Path) -> str:
    """From choosing the file to the grid's first sentence, in a new server."""
    with open_app(data_folder) as app:
        open_tab(app.page, "Annotate")
        form = app.page.locator("#start")
        form.locator("input[name=language]").fill("Qaan")
        form.locator("textarea").fill("A first sentence.")
        began = time.perf_counter()
        form.locator("input[type=file]").set_input_files(path)
        form.locator(".preview:not([aria-busy])").wait_for()
        form.get_by_role("button", name="Start the project").click()
        wait_for_grid(app.page)
        return f"{time.perf_counter() - began:.1f} s, {peak_megabytes(app.pid):,.0f} MB"


def _measure(path: Path) -> list[str]:
    with TemporaryDirectory() as for_commands, TemporaryDirectory() as for_page:
        projects = ("--data-dir", for_commands)
        imported = timed_command("project", "add", "Qaan", path, *projects)
        back = (
            timed_command("project", "export", "Qaan", "--to", path.name, *projects)
            if path.name in corpora.FORMATS
            else ""
        )
        return [path.name, f"{path.stat().st_size / 10**6:.1f}", imported, _in_page(path, Path(for_page)), back]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with glossing/, as docs/models.md describes")
    parser.add_argument("--megabytes", type=float, default=50)
    parser.add_argument("--entries", type=int, default=30_000)
    parser.add_argument("--formats", nargs="+", choices=corpora.FORMATS, default=["flextext", "eaf", "toolbox"])
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own, since a command's memory would be counted from this one's size.
        writer = Process(target=_write_inputs, args=(folder, options))
        writer.start()
        writer.join()
        heading = ["file", "MB", "`project add`", "the page", "`project export`"]
        show("Time and peak memory", heading, map(_measure, sorted(folder.iterdir())))


if __name__ == "__main__":
    main()
