import json
import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT, command
from samples import STEMS, toy_forms, toy_sentences, write_sources

from morphdemo.formats import conllu


def test_tag_reads_standard_input_and_identifies_the_language():
    result = command(
        "tag", "--format", "jsonl", stdin="Mi hermana canta en el coro todas las noches.", PYTHONIOENCODING="cp1252"
    )
    record = json.loads(result.stdout)
    assert (record["lang"], record["words"][2]["lemma"]) == ("es", "cantar")
    assert record["words"][2]["confidence"].keys() == {"tag", "lemma", "upos", "feats"}


def test_inflect_fills_a_file_in_order(tmp_path):
    (tmp_path / "a.tsv").write_text("cantar\t\tV;1;PL;IND;PRS\ncantar\tXX\tV;NFIN\ngato\t\tn;pl\n")
    rows = [
        line.split("\t")
        for line in command("inflect", "--input", tmp_path / "a.tsv", "--lang", "Spanish").stdout.splitlines()
    ]
    assert [row[:3] for row in rows] == [
        ["cantar", "cantamos", "V;1;PL;IND;PRS"],
        ["cantar", "XX", "V;NFIN"],
        ["gato", "gatos", "n;pl"],
    ]
    assert float(rows[1][3]) == 1


def test_pretrain_finetune_evaluate(tmp_path):
    def write(name, stems):
        sentences = tmp_path / f"{name}.conllu"
        sentences.write_text(conllu.format_all(toy_sentences(stems, 30)), encoding="utf-8")
        forms = tmp_path / f"{name}.tsv"
        forms.write_text("".join("\t".join(row) + "\n" for row in toy_forms(stems)), encoding="utf-8")
        return sentences, forms

    base = tmp_path / "base"
    tuned = tmp_path / "tuned"
    sentences, forms = write("train", STEMS[:10])
    unseen_sentences, unseen_forms = write("test", STEMS[10:])
    assert "Pretraining" in command("pretrain", write_sources(tmp_path / "data"), "--out", base, "--steps", 3).stderr
    result = command(
        "finetune", "--lang", "cc", "--sentences", sentences, "--forms", forms, "--base", base, "--out", tuned
    )
    assert "tagger: Learnt from 30 sentences" in result.stdout
    assert "inflector: 40 forms are too few to tell how good it is" in result.stdout
    printed = command("evaluate", unseen_sentences, "--model", tuned).stdout
    assert float(re.search(r"tag accuracy +(\S+)(.|\n)*per-feature F1", printed)[1]) > 80
    scores = json.loads(command("evaluate", unseen_forms, "--model", tuned, "--json").stdout)
    assert scores["forms"] == 16
    assert scores["accuracy"] > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "missing.txt", "--lang", "es"], "Cannot read missing.txt"),
        (["tag", "--lang", "fo"], "no tagger for Faroese"),
        (["tag", "--model", "nonsense"], "not a folder"),
        (["tag", "--model", "no/such"], "Hub does not answer"),
        (["tag", "--format", "xml"], "Invalid value"),
        (["inflect", "--lang", "es"], "either a lemma"),
        (["inflect", "a" * 500, "--lang", "es"], "limit is 100"),
        (["finetune", "--lang", "gl", "--out", "unused"], "--sentences"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    result = command(*arguments, stdin="a")
    assert (result.returncode > 0, result.stdout, len(result.stderr.splitlines())) == (True, "", 1)
    assert message in result.stderr


def test_the_command_line_imports_neither_gradio_nor_pandas():
    script = (
        "import sys, morphdemo.cli, morphdemo; morphdemo.tag('a', 'es'); print({'gradio', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


ALL_THREE_TASKS = """
import morphdemo, morphdemo.ui.server, annotate.worker
print(morphdemo.__file__)
print(morphdemo.tag("Los gatos duermen.", "es")[0].sentence.words[1].lemma, morphdemo.inflect("gato", "es").rows())
model = morphdemo.finetune("xx", "model", glossed="glossed.txt")
print([morpheme.gloss for morpheme in morphdemo.gloss("cans", model)[0].morphemes])
"""


def test_the_wheel_works_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    sources = (path for package in ("morphdemo", "annotate") for path in (ROOT / package).rglob("*.*"))
    needed = [path.relative_to(ROOT) for path in sources if "__pycache__" not in path.parts]
    assert [path for path in needed if not (site / path).exists()] == []
    (tmp_path / "glossed.txt").write_text("\\t gatos can\n\\m gato-s can\n\\g cat-PL dog\n\\l cats, a dog\n")
    output = subprocess.check_output(
        [sys.executable, "-c", ALL_THREE_TASKS], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
    )
    assert str(site) in output
    assert "gato [" in output
    assert "gatos" in output
    assert "['dog', 'PL']" in output


def test_the_checkpoints_are_small():
    sizes = [
        sum(file.stat().st_size for file in folder.iterdir())
        for folder in (ROOT / "checkpoints").iterdir()
        if folder.suffix != ".state"
    ]
    assert max(sizes) < 20e6
    assert sum(sizes) < 80e6
