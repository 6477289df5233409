"""Time and memory of importing a corpus in each format, and a dictionary, and of giving the corpus back.

python -m benchmarks.fieldwork DATA [--megabytes 50] [--entries 30000] [--formats toolbox,eaf]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import cycle, islice
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from morphdemo.core.sentences import Sentence
from morphdemo.core.texts import Text
from morphdemo.formats import corpora

_TRIAL_SENTENCES = 300


def _glossed(data: Path) -> list[Sentence]:
    """The training sentences of every language, taken in turn so that any stretch has them all."""
    languages = [corpora.read_sentences(path) for path in sorted(data.glob("glossing/*/train.txt.xz"))]
    longest = max(map(len, languages))
    return [sentences[at] for at in range(longest) for sentences in languages if at < len(sentences)]


def _corpus(sentences: Sequence[Sentence], format_name: str, size: int) -> bytes:
    """The sentences, repeated as often as the size needs."""
    whole = corpora.write([Text("Trial", list(sentences[:_TRIAL_SENTENCES]))], format_name)
    count = size * _TRIAL_SENTENCES // len(whole)
    if format_name != "toolbox" or count <= len(sentences):
        return corpora.write([Text("Corpus", list(islice(cycle(sentences), count)))], format_name)
    once = corpora.write([Text("Corpus", list(sentences))], format_name)
    return (once * (size // len(once) + 1))[:size].rpartition(b"\\ref")[0]


def _dictionaries(sentences: Sequence[Sentence], count: int) -> dict[str, bytes]:
    stems = {morpheme[:2] for sentence in sentences for word in sentence.words for morpheme in word.morphemes}
    entries = [(f"{form}{at}", gloss) for at, (form, gloss) in enumerate(islice(cycle(sorted(stems)), count))]
    mdf = (f"\\lx {form}\n\\ps n\n\\ge {gloss}\n\\pl {form}s\n\n" for form, gloss in entries)
    lift = (
        f'<entry><lexical-unit><form lang="qaa"><text>{escape(form)}</text></form></lexical-unit><sense>'
        f'<grammatical-info value="Noun"/><gloss lang="en"><text>{escape(gloss)}</text></gloss></sense></entry>\n'
        for form, gloss in entries
    )
    return {"mdf": "".join(mdf).encode(), "lift": f"<lift>{''.join(lift)}</lift>".encode()}


def _measure(*arguments: object) -> str:
    """A command's processor time and its greatest memory."""
    command = [sys.executable, "-m", "morphdemo", "project", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss // 1024} MB"


def _write_inputs(folder: Path, options: argparse.Namespace) -> None:
    sentences = _glossed(options.data)
    for name in options.formats.split(","):
        (folder / name).write_bytes(_corpus(sentences, name, int(options.megabytes * 10**6)))
    for name, data in _dictionaries(sentences, options.entries).items():
        (folder / name).write_bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--megabytes", type=float, default=50)
    parser.add_argument("--entries", type=int, default=30_000)
    parser.add_argument("--formats", default="flextext,eaf,toolbox")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own, since a command's memory would be counted from this one's size.
        writer = Process(target=_write_inputs, args=(folder, options))
        writer.start()
        writer.join()
        print("| file | MB | import | back |\n|---|---|---|---|")
        for path in sorted(folder.iterdir()):
            projects = ("--data-dir", folder / "projects")
            imported = _measure("add", path.name, path, "--lang", "Qaan", *projects)
            back = _measure("export", path.name, "--to", path.name, *projects) if path.name in corpora.FORMATS else ""
            print(f"| {path.name} | {path.stat().st_size / 10**6:.1f} | {imported} | {back} |", flush=True)


if __name__ == "__main__":
    main()
