"""Speed and memory, beside UDPipe 1 trained on the same data. It needs an idle machine and `ufal.udpipe`."""

import gc
import tempfile
from functools import partial
from pathlib import Path

import torch
from ufal import udpipe

import morphdemo
from benchmarks.common import Run, seconds, show, start, timed_command
from benchmarks.page_speed import page_rows
from morphdemo.core.sentences import Sentence
from morphdemo.formats import conllu
from morphdemo.formats.files import read_lines
from morphdemo.formats.sources import INFLECTION, TAGGING

_LANGUAGES = ("es", "fi", "pl")
_PEER_PASSES = 4  # more would add features to its model, and so not make it faster
_LINE_MB = 50
_SENTENCE = "Mi hermana sueña con el mar todas las noches."


def _peer(run: Run, lang: str) -> udpipe.Model:
    path = run.folder / f"{lang}.udpipe"
    if not path.exists():
        reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText("\n".join(read_lines(run.sources.file(TAGGING, lang, "train"))) + "\n")
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.append(sentence)
        options = ("none", f"use_xpostag=0;provide_xpostag=0;iterations={_PEER_PASSES}", "none")
        path.write_bytes(
            udpipe.Trainer.train(
                "morphodita_parsito", sentences, udpipe.Sentences(), *options, udpipe.ProcessingError()
            )
        )
    return udpipe.Model.load(str(path))


def _unlabelled(run: Run, lang: str) -> list[Sentence]:
    """All of a language's sentences, none twice."""
    sentences = {tuple(s.forms): s for split in ("test", "dev", "train") for s in run.sources.sentences(lang, split)}
    for word in (word for sentence in sentences.values() for word in sentence.words):
        word.lemma = word.upos = word.feats = "_"
    return list(sentences.values())


def _tag_file(source: Path, out: Path, lang: str, confidences: bool = False, jsonl: bool = False) -> None:
    tagged = morphdemo.tag_file(source, lang, confidences=confidences)
    with out.open("w", encoding="utf-8") as file:
        file.writelines(item.to_json_line() if jsonl else conllu.format_sentence(item.sentence) for item in tagged)


def _race(run: Run, lang: str, folder: Path) -> list[object]:
    """File in to file out with the model loaded, one thread each, in turn; the best of three."""
    sentences = _unlabelled(run, lang)
    words = sum(len(sentence.words) for sentence in sentences)
    source = folder / "in.conllu"
    out = folder / "out.conllu"
    source.write_text(conllu.format_all(sentences), encoding="utf-8")
    model = _peer(run, lang)
    pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")

    def theirs() -> None:
        out.write_text(pipeline.process(source.read_text(encoding="utf-8")), encoding="utf-8")

    morphdemo.tag("a", lang)
    ours = partial(_tag_file, source, out, lang)
    jobs = (theirs, ours, partial(ours, confidences=True), partial(ours, confidences=True, jsonl=True))
    rounds = [[seconds(job) for job in jobs] for _ in range(3)]
    peer, plain, with_confidences, as_json = map(min, zip(*rounds, strict=True))
    ratios = (peer / plain, rounds[0][0] / rounds[0][1], with_confidences / plain, as_json / plain)
    return [lang, f"{words:,}", f"{words / peer:,.0f}", f"{words / plain:,.0f}", *(f"{ratio:.2f}" for ratio in ratios)]


def _one_line(run: Run, folder: Path) -> list[list[object]]:
    text = " ".join(sentence.text for sentence in _unlabelled(run, "es")) + " "
    (folder / "line.txt").write_text(text * -(-_LINE_MB * 10**6 // len(text)), encoding="utf-8")
    return [[f"tag {_LINE_MB} MB on one line", timed_command("tag", folder / "line.txt", "--lang", "es")]]


def _features(run: Run, folder: Path) -> list[list[object]]:
    sentences = _unlabelled(run, "es")
    words, text = (
        sum(len(sentence.words) for sentence in sentences),
        "\n\n".join(sentence.text for sentence in sentences) + "\n\n",
    )
    times = -(-1_000_000 // words)
    files = {
        "one.txt": _SENTENCE,
        "small.conllu": conllu.format_all(sentences) * 2,
        "large.conllu": conllu.format_all(sentences) * times,
    }
    for name, content in (files | {"large.txt": text * times}).items():
        (folder / name).write_text(content, encoding="utf-8")
    (folder / "gl.conllu").write_text(conllu.format_all(run.sources.sentences("gl", "train")[:100]), encoding="utf-8")
    tune = ("finetune", "--lang", "gl", "--out", folder / "gl")
    morphdemo.inflect("cantar", "es")
    morphdemo.tag(_SENTENCE)
    large = f"{words * times:,} words"
    forms = [(entry.lemma, "", entry.cell) for entry in run.sources.entries("es", "train")[:10_000]]
    return [
        [
            "Python",
            "tag one sentence",
            f"{1000 * seconds(lambda: morphdemo.tag('Hoy cenamos en casa de tus padres.', 'es')):.0f} ms",
        ],
        ["Python", "a 70-cell paradigm", f"{1000 * seconds(lambda: morphdemo.inflect('pensar', 'es')):.0f} ms"],
        ["Python", "fill 10,000 forms", f"{seconds(lambda: morphdemo.fill(forms, 'es')):.1f} s"],
        [
            "Python",
            f"tag {large} of CoNLL-U",
            f"{seconds(partial(_tag_file, folder / 'large.conllu', folder / 'out', 'es')):.1f} s",
        ],
        ["command", "tag one sentence", timed_command("tag", folder / "one.txt", "--lang", "es")],
        ["command", "a 70-cell paradigm", timed_command("inflect", "pensar", "--lang", "es")],
        ["command", "fine-tune on 100 sentences", timed_command(*tune, "--sentences", folder / "gl.conllu")],
        [
            "command",
            "fine-tune on 100 forms",
            timed_command(*tune, "--forms", run.sources.file(INFLECTION, "gl", "train-100")),
        ],
        [
            "command",
            f"tag {2 * words:,} words of CoNLL-U",
            timed_command("tag", folder / "small.conllu", "--lang", "es"),
        ],
        [
            "command",
            "the same, with confidences as JSON",
            timed_command("tag", folder / "small.conllu", "--lang", "es", "--format", "jsonl"),
        ],
        [
            "command",
            "the same, with the fine-tuned model",
            timed_command("tag", folder / "small.conllu", "--model", folder / "gl"),
        ],
        ["command", f"tag {large} of CoNLL-U", timed_command("tag", folder / "large.conllu", "--lang", "es")],
        ["command", f"tag {large} of raw text", timed_command("tag", folder / "large.txt", "--lang", "es")],
    ]


def main() -> None:
    run = start(__doc__, "speed", ("udpipe", "features", "line", "page"))
    with tempfile.TemporaryDirectory() as folder:
        torch.set_num_threads(1)
        gc.set_threshold(1_000_000)  # as the command line does
        if "udpipe" in run.parts:
            heading = ["", "words", "UDPipe words/s", "morphdemo words/s", "ratio", "ratio in the first round"]
            heading += ["time with confidences ×", "and as jsonl ×"]
            show("Tags and lemmas, one thread each", heading, [_race(run, lang, Path(folder)) for lang in _LANGUAGES])
        if "features" in run.parts:
            show("The API and the command line", ["through", "job", "time, peak memory"], _features(run, Path(folder)))
        if "line" in run.parts:
            show("A long line", ["job", "time, peak memory"], _one_line(run, Path(folder)))
        if "page" in run.parts:
            show("The page, from the click or key to the paint", ["job", "median"], page_rows(run, Path(folder)))


if __name__ == "__main__":
    main()
