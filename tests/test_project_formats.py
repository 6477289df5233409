"""Projects that earlier releases stored open whole. tests/formats/1/team/make.py says what is in the larger one."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from zipfile import ZipFile

import pytest
from conftest import ROOT
from projects import VERB, desk_of, edit, export, exported, label, report, step, training, view

from annotate import archive, forms
from annotate.project import Project
from annotate.store import FORM, Damaged
from annotate.tiers import Review, Tier
from morphdemo.formats import conllu

STORED = ROOT / "tests/formats/1"
EXPORTS = json.loads((STORED / "team/exports.json").read_text(encoding="utf-8"))


def old_folder(workspace):
    folder = workspace.folder / "projects" / ("0" * 16)
    shutil.copytree(STORED / "model", folder / "models/1")
    shutil.copy(STORED / "team/project.sqlite", folder)
    return Project(folder)


@pytest.fixture(params=["folder", "zip", "zip of the migrated folder"])
def team(request, workspace, tmp_path):
    if request.param == "folder":
        return old_folder(workspace)
    path = tmp_path / "p.zip"
    if request.param == "zip":
        with ZipFile(shutil.copy(STORED / "team/project.zip", path), "a") as file:
            for part in (STORED / "model").iterdir():
                file.write(part, f"models/1/{part.name}")
    else:
        archive.export(old_folder(workspace), path)
    return archive.restore(workspace, path)


def by_id(text):
    return {sentence.comment("sent_id"): sentence for sentence in conllu.parse(text)}


def test_the_first_stored_project_opens(workspace):
    shutil.copytree(STORED / "projects", workspace.folder / "projects")
    (stored,) = workspace.projects()
    for project in (stored, archive.restore(workspace, STORED / "project.zip")):
        assert export(project) == (STORED / "export.conllu").read_text(encoding="utf-8")
        with project.reading() as db:
            assert forms.collected(db) == [("ir", "vou", "V;PRS;1;SG")]
        assert step(project)


def test_everyones_work_and_the_models_are_kept(team):
    for person, own in EXPORTS["own"].items():
        assert export(team, person, only_mine=True) == own
    assert export(team, "ana") == EXPORTS["joint"]["ana"]
    assert export(team, "bea") == EXPORTS["joint"]["bea"]
    settings = team.settings()
    assert (settings.relative, settings.in_use, settings.curves) == ("pt", {"tagger": 1}, {"1 tagger": [(10, 0.5)]})
    assert desk_of(team).engine.description == "version 1"
    words = view(team, 3).words
    assert words[1].reviews == {"lemma": "corrected", "tag": "corrected", "gloss": "accepted", "morphemes": ""}
    assert words[3].reviews[Tier.TAG] == Review.ACCEPTED
    assert (view(team, 5).flags.comment, view(team, 5).flags.flagged) == ("Ask again", True)
    with team.reading() as db:
        assert db.all(FORM)["ir\tV;PRS;2;SG"] == {"ana": ["vés"], "bea": ["vas"], "": ["vas"]}
        assert forms.defined_cells(db) == ["N;SG", "N;PL"]


def test_settlements_and_disputes_are_kept_and_follow_later_splits(team):
    edit(team, 3, place=1, type="split")
    assert [dispute.forms[dispute.place] for dispute in report(team).disputes] == ["come"]
    lemmas = {word.form: word.lemma for sentence in training(team) for word in sentence.words}
    assert (lemmas["nena"], lemmas["cantas"], lemmas["come"]) == ("neno", "cantar", "_")


def test_the_whole_history_can_be_retraced(team):
    assert step(team, "ana", forwards=True)
    assert export(team, only_mine=True) == EXPORTS["redone"]
    for person, expected in EXPORTS["undone"]:
        assert step(team, person)
        assert by_id(export(team, person, only_mine=True)) == by_id(expected)
    assert [sentence.text for sentence in exported(team)][-3:] == ["Chove moito.", "Fin.", "Outro texto."]
    for person, _ in reversed(EXPORTS["undone"]):
        assert step(team, person, forwards=True)
    assert export(team, only_mine=True) == EXPORTS["redone"]
    label(team, 3, 0, VERB)


def stored_tables(project):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


def test_a_killed_migration_leaves_the_old_project(workspace):
    project = old_folder(workspace)
    before = stored_tables(project)
    # With no cache to speak of, half of the new project is in the file itself when the process dies.
    script = f"""
import os, pathlib
from annotate.project import Project
from annotate.store import connection, migration
connection._PRAGMAS = ("cache_size = 1", "cache_spill = 1")
migration._changes = lambda *_: os._exit(9)
Project(pathlib.Path({str(project.folder)!r})).settings()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 9
    assert (project.folder / "project.sqlite").read_bytes() != (STORED / "team/project.sqlite").read_bytes()
    assert stored_tables(project) == before
    assert export(project, only_mine=True) == EXPORTS["own"]["ana"]


def test_an_old_project_with_a_damaged_record_is_named_and_left_as_it_was(workspace):
    project = old_folder(workspace)
    with closing(sqlite3.connect(project.folder / "project.sqlite", isolation_level=None)) as db:
        db.execute("UPDATE records SET value = '{' WHERE rowid = (SELECT min(rowid) FROM records)")
    before = stored_tables(project)
    with pytest.raises(Damaged):
        project.settings()
    assert stored_tables(project) == before
