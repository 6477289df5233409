"""Projects: edits, history, several people, search and export."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT, wait_until
from samples import GALICIAN, STEMS, TREEBANK, toy_sentences
from udtools import Validator

from annotate import agreement, archive, editing, exchange, forms, search, store, versions
from annotate.desk import Desk
from annotate.draft import Label
from annotate.jobs import CANCELLED, DONE, Jobs
from annotate.project import draft_of, new_key
from annotate.store import Conflict, NotSaved
from morphdemo import UserError
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import from_forms
from morphdemo.formats import conllu
from morphdemo.formats.text import Layout
from morphdemo.models.library import Library

NOUN, VERB = Label("neno", "NOUN", "Number=Sing"), Label("nenar", "VERB", "Person=1")


def desk_of(project, author="ana"):
    return Desk(project, author, Library.of())


@pytest.fixture
def project(workspace):
    project = workspace.create("Galician", relative="pt")
    exchange.add_text(desk_of(project), [GALICIAN + " O neno durme."], "", Layout.PROSE)
    return project


def edit(project, number, author="ana", **fields):
    key = desk_of(project).numbered(number)
    with project.writing() as db:
        editing.apply(
            db, author, {"id": new_key(), "sentence": key, "forms": draft_of(db, key, author).sentence.forms, **fields}
        )


def label(project, number, place, new, author="ana", before=None, **fields):
    change = {"place": place, "label": new, "before": list(before or Label()), "review": "corrected"}
    edit(project, number, author, type="label", words=[change], **fields)


def export(project, author="ana", **options):
    exchange.export_conllu(desk_of(project, author), project.folder / "out.conllu", **options)
    return (project.folder / "out.conllu").read_bytes().decode()


def step(project, author="ana", forwards=False):
    with project.writing() as db:
        return db.step_history(author, forwards)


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
        exchange.add_text(
            desk_of(project),
            TREEBANK.replace("4\ta", "9\ta").replace("\t9\ta", "\t4\ta").split("\n"),
            "a.conllu",
            Layout.PROSE,
        )
    assert export(project) == before


def test_suggestions_never_pass_for_reviewed_labels(project, workspace, tmp_path):
    label(project, 1, 1, NOUN)
    assert [word.upos for word in conllu.parse(export(project))[0].words[:3]] == ["_", "NOUN", "_"]
    marked = export(project, unreviewed=exchange.MARKED)
    assert errors(marked, tmp_path) == []
    assert [word.note("Suggested") for word in conllu.parse(marked)[0].words[:3]] == ["Yes", None, "Yes"]
    assert export(workspace.create("gl", sentences=conllu.parse(marked))) == export(project)
    with project.reading() as db:
        assert [word.form for s in agreement.training_sentences(db, 99) for word in s.words if word.tag] == ["neno"]


def test_a_correction_and_its_gloss_are_offered_elsewhere(project):
    label(project, 1, 1, VERB)
    edit(project, 1, type="gloss", place=1, value="kid", before="")
    desk = desk_of(project)
    suggestion = desk.view(desk.numbered(7))["words"][1]["suggestion"]
    assert (suggestion["label"], suggestion["gloss"]) == (VERB, "kid")
    assert suggestion["runners_up"][0][0].upos == "NOUN"


def test_an_edit_sent_twice_counts_once_and_a_stale_one_is_refused(project):
    label(project, 1, 1, NOUN, id="first")
    label(project, 1, 1, VERB, before=NOUN)
    label(project, 1, 1, NOUN, id="first")
    with pytest.raises(Conflict):
        label(project, 1, 1, Label("x", "X"), before=NOUN)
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
        {"type": "merge"},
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


def test_two_people_agree_differ_and_settle(project):
    for author, second in (("ana", NOUN), ("bea", VERB)):
        label(project, 1, 0, Label("o", "DET"), author)
        label(project, 1, 1, second, author)
    with project.writing() as db:
        report = agreement.report(db, "ana")
        assert {f["name"]: f["agreement"] for f in report["features"]} == {
            "lemma": 0.5,
            "POS": 0.5,
            "Number": 0,
            "Person": 0,
        }
        assert agreement.training_sentences(db, 9)[0].words[1].tag is None
        agreement.settle(db, "ana", report["disputes"][0]["sentence"], 1, VERB)
        assert agreement.report(db, "ana")["disputes"] == []
    assert "nenar" in export(project)
    assert "nenar" not in export(project, only_mine=True)


def test_undo_does_not_take_another_persons_work_with_it(project):
    edit(project, 1, type="split", place=2)
    label(project, 2, 0, VERB, "bea")
    with pytest.raises(Conflict):
        step(project)
    assert "nenar" in export(project)


def test_renaming_is_previewed_undone_and_redone(project):
    label(project, 1, 1, NOUN)
    label(project, 7, 1, NOUN._replace(feats="Number=Plur,Sing"))
    change = search.renaming("Number=Sing", "Count=One")
    with project.writing() as db:
        assert search.inconsistent_forms(db, "ana")[0]["form"] == "neno"
        hits = search.find(db, "ana", "feature", "Number=Sing")
        with pytest.raises(Conflict):
            search.change_all(db, "ana", hits, change, 0)
        assert (
            search.change_all(db, "ana", hits, change, search.concordance(db, "ana", hits, change)["fingerprint"]) == 2
        )
    renamed = export(project)
    assert "Count=One|Number=Plur" in renamed
    step(project)
    assert "Count" not in export(project)
    step(project, forwards=True)
    assert export(project) == renamed


def test_reviewed_words_become_inflection_examples(project):
    label(project, 3, 1, Label("neno", "NOUN", "Gender=Masc|Number=Plur"))
    with project.writing() as db:
        forms.add(db, "ana", [Entry("ir", "vou", "V;PRS;1;SG")])
        assert forms.examples(db, agreement.training_sentences(db, 9)) == [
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


def test_a_project_stored_in_format_1_opens(workspace):
    shutil.copytree(ROOT / "tests/formats/1", workspace.folder)
    (stored,) = workspace.projects()
    for project in (stored, archive.restore(workspace, workspace.folder / "project.zip")):
        assert export(project) == (workspace.folder / "export.conllu").read_text(encoding="utf-8")
        with project.reading() as db:
            assert forms.collected(db) == [("ir", "vou", "V;PRS;1;SG")]
        assert step(project)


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
for i in range(10**5):
    with Project(Path({str(project.folder)!r})).writing() as db:
        for half in "ab":
            db.put("form", f"{{i}}\\t{{half}}", "ana", ["x"])
    print(i, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as process:
        acknowledged = [process.stdout.readline() for _ in range(50)]
        process.kill()
        acknowledged += process.stdout.readlines()
    with project.reading() as db:
        assert len(db.all("form")) in (2 * len(acknowledged), 2 * len(acknowledged) + 2)


def test_simultaneous_edits_of_one_sentence_all_arrive(workspace):
    project = workspace.create("gl", sentences=[from_forms(["w"] * 20)])
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda place: label(project, 1, place, Label(str(place), "X")), range(20)))
    assert [word.lemma for word in conllu.parse(export(project))[0].words] == list(map(str, range(20)))


def test_jobs_are_cancelled_versioned_and_rolled_back(workspace):
    project, jobs = workspace.create("Toyish", sentences=toy_sentences(STEMS, 5)), Jobs(Library.of("romance"))
    job = jobs.start(project, ["tagger"])
    with pytest.raises(UserError, match="already"):
        jobs.start(project, ["tagger"])
    wait_until(lambda: job.updates or not job.active)
    jobs.cancel(job)
    assert (job.state, versions.numbers(project)) == (CANCELLED, [])
    for number in (1, 2):
        job = jobs.start(project, ["tagger"])
        wait_until(lambda job=job: not job.active)
        assert (job.state, project.settings().in_use["tagger"]) == (DONE, number)
    versions.use(project, 1, ["tagger"])
    assert desk_of(project).engine.description == "version 1"
