"""Each feature's time through Python and the command line, at a usual size and ten times that."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import morphdemo
from benchmarks.common import Run, seconds, show, start, timed_command
from benchmarks.tagging import dictionary_of
from morphdemo.formats import conllu, paradigms
from morphdemo.formats.files import read_lines

_SCALES = (1, 10)
_TO_LEARN = 100  # sentences or forms
_TO_READ = 900  # sentences
_LEMMAS = 30


@dataclass(frozen=True)
class Job:
    title: str
    call: Callable[[], object]
    command: Sequence[object]


def _glossed_records(run: Run, count: int, tiers: str) -> str:
    """Uspanteko has the most sentences."""
    text = "\n".join(read_lines(run.sources.folder / "glossing" / "usp" / "train.txt.xz"))
    records = islice(text.split("\n\n"), count)
    return "\n\n".join("\n".join(line for line in record.split("\n") if line[1] in tiers) for record in records) + "\n"


def _written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def _tagging(run: Run, folder: Path, scale: int) -> list[Job]:
    """Belarusian is new to the bundled models. Later jobs use the model from the usual number of sentences."""
    sentences = run.sources.sentences("be", "train")
    labelled = _written(folder / "be.conllu", conllu.format_all(sentences[: _TO_LEARN * scale]))
    text = _written(folder / "be.txt", "\n\n".join(sentence.text for sentence in sentences[-_TO_LEARN * scale :]))
    rows = (f"{lexeme.headword}\t{lexeme.upos}\n" for lexeme in dictionary_of(sentences))
    dictionary = _written(folder / "be.tsv", "lemma\tpos\n" + "".join(rows))
    out = folder / f"tagger-{scale}"
    model = folder / "tagger-1"
    return [
        Job(
            f"fine-tune on {_TO_LEARN} sentences, with a dictionary",
            lambda: morphdemo.finetune("be", out, labelled, dictionary=dictionary),
            ["finetune", "--lang", "be", "--sentences", labelled, "--dictionary", dictionary, "--out", out],
        ),
        Job(
            f"tag {_TO_LEARN} sentences with that model",
            lambda: list(morphdemo.tag_file(text, model=model)),
            ["tag", text, "--model", model],
        ),
        Job("the same with no language or model named", lambda: list(morphdemo.tag_file(text)), ["tag", text]),
    ]


def _inflection(run: Run, folder: Path, scale: int) -> list[Job]:
    entries = run.sources.entries("be", "train-1000")
    forms = folder / "forms.csv"
    paradigms.write(forms, entries[: _TO_LEARN * scale])
    lemmas = list(dict.fromkeys(entry.lemma for entry in reversed(entries)))[: _LEMMAS * scale]
    out = folder / f"inflector-{scale}"
    model = folder / "inflector-1"
    return [
        Job(
            f"fine-tune on {_TO_LEARN} forms",
            lambda: morphdemo.finetune("be", out, forms=forms),
            ["finetune", "--lang", "be", "--forms", forms, "--out", out],
        ),
        Job(
            f"{_LEMMAS} whole tables with that model; the command writes them for Word",
            lambda: [morphdemo.inflect(lemma, model=model) for lemma in lemmas],
            ["inflect", *lemmas, "--model", model, "--out", folder / "tables.docx"],
        ),
    ]


def _glossing(run: Run, folder: Path, scale: int) -> list[Job]:
    learnt = _written(folder / "learnt.txt", _glossed_records(run, _TO_LEARN * scale, "tmgl"))
    glossed = _written(folder / "glossed.txt", _glossed_records(run, _TO_READ * scale, "tmgl"))
    plain = _written(folder / "plain.txt", _glossed_records(run, _TO_READ * scale, "tl"))
    out = folder / f"glosser-{scale}"
    model = folder / "glosser-1"
    return [
        Job(
            f"learn to gloss from {_TO_LEARN} sentences",
            lambda: morphdemo.finetune("usp", out, glossed=learnt),
            ["finetune", "--lang", "usp", "--glossed", learnt, "--out", out],
        ),
        Job(
            f"gloss {_TO_READ} sentences with that model",
            lambda: morphdemo.gloss_file(plain, model).to_bytes(),
            ["gloss", plain, "--model", model],
        ),
        Job(
            f"convert {_TO_READ} glossed sentences for ELAN",
            lambda: morphdemo.convert(glossed, "eaf"),
            ["convert", glossed, "--to", "eaf"],
        ),
    ]


def main() -> None:
    tasks = {"tagging": _tagging, "inflection": _inflection, "glossing": _glossing}
    run = start(__doc__, "features", list(tasks))
    rows: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for scale in _SCALES:
            for job in (job for part in run.parts for job in tasks[part](run, Path(folder), scale)):
                rows.setdefault(job.title, []).extend([f"{seconds(job.call):.1f} s", timed_command(*job.command)])
    heading = ["job", "Python", "command", "ten times as much: Python", "command"]
    show("Time, and a command's peak memory", heading, ([title, *cells] for title, cells in rows.items()))


if __name__ == "__main__":
    main()
