"""Projects: edits, history, saving and export."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT
from projects import NOUN, VERB, add_text, desk_of, edit, export, exported, label, step, training, view
from samples import GALICIAN, TREEBANK
from udtools import Validator

from annotate import archive, forms, store
from annotate.store import FORM, Conflict, NotSaved
from annotate.tiers import Values
from morphdemo import UserError
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import from_forms
from morphdemo.core.tags import Tag
from morphdemo.formats import conllu


@pytest.fixture
def project(workspace):
    project = workspace.create("Galician", relative="pt")
    add_text(project, GALICIAN + " O neno durme.")
    return project


def errors(text, tmp_path):
    """What the official validator finds. Bare sentences get a dummy tree, and unlabelled words may stay so."""
    sentences = conllu.parse(text)
    for sentence in sentences:
        for word in (word for word in sentence.words if word.head == "_"):
            word.head, word.deprel = ("0", "root") if word.id == "1" else ("1", "dep")
    (tmp_path / "v.conllu").write_text(conllu.format_all(sentences), encoding="utf-8")
    state = Validator(lang="ud", level=2, output=None).validate_files([str(tmp_path / "v.conllu")])
    return [] if state else [str(e) for e in state.error_tracker if "UPOS tag: '_'" not in str(e)]


def test_an_unedited_treebank_is_exported_byte_for_byte(workspace):
    assert export(workspace.create("gl", sentences=conllu.parse(TREEBANK))) == TREEBANK


def test_nothing_is_half_imported(project):
    before = export(project)
    with pytest.raises(UserError, match="line 23"):
        add_text(project, TREEBANK.replace("4\ta", "9\ta").replace("\t9\ta", "\t4\ta"))
    assert export(project) == before


def test_suggestions_never_pass_for_reviewed_labels(project, workspace, tmp_path):
    label(project, 1, 1, NOUN)
    assert [word.upos for word in exported(project)[0].words[:3]] == ["_", "NOUN", "_"]
    marked = export(project, unreviewed="suggest")
    assert errors(marked, tmp_path) == []
    assert [word.note("Suggested") for word in conllu.parse(marked)[0].words[:3]] == ["Yes", None, "Yes"]
    assert export(workspace.create("gl", sentences=conllu.parse(marked))) == export(project)
    assert [word.form for sentence in training(project) for word in sentence.words if word.tag] == ["neno"]


def test_a_correction_and_its_gloss_are_offered_elsewhere(project):
    label(project, 1, 1, VERB)
    label(project, 1, 1, Values(gloss="kid"))
    suggestion = view(project, 7).words[1].suggestion
    assert suggestion.values == Values(VERB.lemma, VERB.tag, "kid")
    assert suggestion.runners_up[0].tag.upos == "NOUN"


def test_an_edit_sent_twice_counts_once_and_a_stale_one_is_refused(project):
    label(project, 1, 1, NOUN, id="first")
    label(project, 1, 1, VERB, before=NOUN)
    label(project, 1, 1, NOUN, id="first")
    with pytest.raises(Conflict):
        label(project, 1, 1, Values("x", Tag("X")), before=NOUN)
    assert "nenar" in export(project)


def test_skipped_and_left_out_sentences(project):
    edit(project, 1, type="flag", name="skipped", value=True, before=False)
    edit(project, 2, type="flag", name="left_out", value=True, before=False)
    desk = desk_of(project)
    assert desk.following(None, "text") == desk.numbered(3)
    assert desk.following(None, "useful") not in (None, desk.numbered(1), desk.numbered(2))
    assert "nena" not in export(project)


@pytest.mark.parametrize(
    "change",
    [
        {"type": "respell", "place": 3, "value": "mor"},
        {"type": "respell", "place": 0, "value": "Vou = Vo u"},
        {"type": "respell", "place": 1, "value": "ao"},
        {"type": "respell", "place": 4, "value": "10 000 x"},
        {"type": "merge_words", "place": 5},
        {"type": "split", "place": 3},
        {"type": "join"},
    ],
)
def test_restructuring_keeps_a_treebank_valid(workspace, tmp_path, change):
    first = (
        TREEBANK.split("\n\n")[0]
        .replace("Art,Dem", "Art")
        .replace("Gloss=go=1SG|Gloss=again", "_")
        .replace("10 000", "10")
    )
    original = first + "\n\n" + first.replace("one", "two").replace("# newdoc\n", "") + "\n\n"
    assert errors(original, tmp_path) == []
    project = workspace.create("gl", sentences=conllu.parse(original))
    edit(project, 1, **change)
    assert export(project) != original
    assert errors(export(project), tmp_path) == []
    step(project)
    assert export(project) == original


def test_undo_does_not_take_another_persons_work_with_it(project):
    edit(project, 1, type="split", place=2)
    label(project, 2, 0, VERB, "bea")
    with pytest.raises(Conflict):
        step(project)
    assert "nenar" in export(project)


def test_reviewed_words_become_inflection_examples(project):
    label(project, 3, 1, Values("neno", Tag("NOUN", "Gender=Masc|Number=Plur")))
    with project.writing() as db:
        forms.add(db, "ana", [Entry("ir", "vou", "V;PRS;1;SG")])
    with project.reading() as db:
        assert forms.examples(db, training(project)) == [
            ("ir", "vou", "V;PRS;1;SG"),
            ("neno", "nenos", "N;PL"),
        ]


def test_a_whole_project_travels_as_one_file(project, workspace, tmp_path):
    label(project, 1, 1, NOUN)
    label(project, 1, 1, VERB, "bea")
    archive.export(project, tmp_path / "p.zip")
    copy = archive.restore(workspace, tmp_path / "p.zip")
    assert copy.settings().name == "Galician 2"
    assert (export(copy), export(copy, "bea")) == (export(project), export(project, "bea"))
    assert step(copy)
    (tmp_path / "p.zip").write_bytes(b"junk")
    with pytest.raises(UserError, match="damaged"):
        archive.restore(workspace, tmp_path / "p.zip")
    assert len(workspace.projects()) == 2


def test_a_newer_format_is_left_alone(project):
    sqlite3.connect(project.folder / "project.sqlite").execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    with pytest.raises(UserError, match="newer"):
        project.settings()


def test_a_full_disk_loses_nothing_and_the_edit_can_be_retried(project, monkeypatch):
    before, connect = export(project), sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does when the disk is full
        return db

    long = {"type": "translation", "value": "x" * 15_000, "before": "", "id": "same"}
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(NotSaved, match="full"):
            edit(project, 1, **long)
    assert export(project) == before
    edit(project, 1, **long)
    assert long["value"] in export(project)


def test_every_acknowledged_edit_survives_a_kill(project):
    script = f"""
from pathlib import Path
from annotate.project import Project
from annotate.store import FORM
for i in range(10**5):
    with Project(Path({str(project.folder)!r})).writing() as db:
        for half in "ab":
            db.put(FORM, f"{{i}}\\t{{half}}", "ana", ["x"])
    print(i, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as process:
        acknowledged = [process.stdout.readline() for _ in range(50)]
        process.kill()
        acknowledged += process.stdout.readlines()
    with project.reading() as db:
        assert len(db.all(FORM)) in (2 * len(acknowledged), 2 * len(acknowledged) + 2)


def test_simultaneous_edits_of_one_sentence_all_arrive(workspace):
    project = workspace.create("gl", sentences=[from_forms(["w"] * 20)])
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda place: label(project, 1, place, Values(str(place))), range(20)))
    assert [word.lemma for word in exported(project)[0].words] == list(map(str, range(20)))
