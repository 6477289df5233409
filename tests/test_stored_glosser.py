"""A stored glosser answers as it did when it was saved.

`python tests/test_stored_glosser.py` trained tests/formats/3/glosser on an invented language, and wrote its answers.
They are never written again: a difference means that a feature has changed under users' stored weights.
"""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from glossed import backslash_text, utterances

import morphdemo

FOLDER = Path(__file__).parent / "formats" / "3" / "glosser"
GOLDEN = FOLDER.with_name("glosser-golden.json")


def answers(text, translation):
    morphemes = [morpheme for word in morphdemo.gloss(text, FOLDER, translation) for morpheme in word.morphemes]
    readings = [reading for morpheme in morphemes for reading in (morpheme, *morpheme.runners_up[:1])]
    return [f"{reading.form} {reading.gloss}" for reading in readings], [reading.confidence for reading in readings]


def test_a_stored_glosser_gives_its_golden_outputs():
    for text, translation, readings, confidences in json.loads(GOLDEN.read_text(encoding="utf-8")):
        assert answers(text, translation) == (readings, pytest.approx(confidences, abs=0.003))


def test_a_glosser_with_other_features_is_refused(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    config["glosser"]["features"] = 99
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    with pytest.raises(morphdemo.UserError, match="version 99 of its features"):
        morphdemo.gloss("zuvage", folder)


def _store():
    """`-ge` is glossed in two ways by the verb's tense, and `-na` by chance, so that the context weights matter."""
    records = []
    for number, sentence in enumerate(utterances(40)):
        record = backslash_text([sentence])
        record = record.replace("ACC", "GEN") if "FUT" in record else record
        records.append(record.replace("LOC", "DAT") if number % 3 else record)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "glossed.txt")
        path.write_text("\n".join(records), encoding="utf-8")
        morphdemo.finetune("Toyish", FOLDER, glossed=path)
    asked = [(" ".join(sentence.words) + ".", sentence.translation) for sentence in utterances(7, seed=2)]
    asked.append(("Zuvimna Marige wuzivizuho", "You will paint Mary at the drums."))
    rows = []
    for text, translation in asked:
        readings, confidences = answers(text, translation)
        rows.append(json.dumps([text, translation, readings, [round(confidence, 3) for confidence in confidences]]))
    GOLDEN.write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    _store()
