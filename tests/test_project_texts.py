"""Texts into a project and out of it: order, joins, suggestions, comments, and the `project` commands."""

import csv
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import ROOT
from fieldwork_samples import ANALYSES, GLOSSED, analyses
from projects import NOUN, VERB, accept, add_text, desk_of, edit, export, exported, label, step, training, view
from samples import TREEBANK

from annotate import exporting, importing, search, texts, views
from annotate.edits import Hint
from annotate.store import Damaged
from annotate.tiers import Tier, Values
from morphdemo import UserError
from morphdemo.cli import main
from morphdemo.core.morphemes import parse_morphemes
from morphdemo.core.sentences import from_forms
from morphdemo.formats import conllu, corpora
from morphdemo.formats.corpora import Source
from morphdemo.models.library import Library


@pytest.fixture
def project(workspace):
    project = workspace.create("Toyish")
    add_text(project, "Unha nena ri. Outra nena, 25 nenas.")
    return project


def progress(project, author="ana"):
    with project.reading() as db:
        return texts.progress(db, author)


def morphemes(segmented, glossed):
    return Values(morphemes=tuple(parse_morphemes(segmented, glossed)))


def test_a_gloss_is_a_guess_until_it_is_accepted(project):
    for number in (1, 2):
        label(project, number, 1, NOUN)
    label(project, 1, 1, Values(gloss="girl"))
    label(project, 2, 1, replace(NOUN, tag=VERB.tag))
    word = view(project, 2).words[1]
    assert (word.values.gloss, word.reviews[Tier.GLOSS], word.suggestion.values.gloss) == ("", "", "girl")
    assert exported(project)[1].words[1].misc == "SpaceAfter=No"
    assert exported(project, unreviewed="suggest")[1].words[1].misc == "SpaceAfter=No|Gloss=girl|Guessed=Gloss"
    label(project, 2, 1, Values(gloss="girl"), corrected=False)
    assert exported(project, unreviewed="suggest")[1].words[1].misc == "SpaceAfter=No|Gloss=girl"


@pytest.mark.parametrize(("gloss", "offered"), [("child", "child"), ("child.SG", ""), ("child-F", "")])
def test_only_a_plain_gloss_is_offered_for_another_form_of_the_lemma(project, gloss, offered):
    label(project, 1, 1, replace(NOUN, gloss=gloss))
    label(project, 2, 4, NOUN)
    assert view(project, 2).words[4].suggestion.values.gloss == offered


def test_punctuation_and_numbers_are_suggested_with_no_model(project):
    assert [word.suggestion.values.tag.upos for word in view(project, 2).words] == [
        "_",
        "_",
        "PUNCT",
        "NUM",
        "_",
        "PUNCT",
    ]


def test_a_project_is_finished_on_its_own_tiers(project):
    project.configure(tiers=["morphemes"])
    for place, form in enumerate(["unh-a", "nen-a", "ri"]):
        assert progress(project).done == 0
        label(project, 1, place, morphemes(form, form.upper()))
    assert (progress(project).done, view(project, 1).words[3].needs) == (1, [])
    assert view(project, 2).words[1].suggestion.values.morphemes == morphemes("nen-a", "NEN-A").morphemes
    assert (len(training(project, tier=Tier.MORPHEMES)), training(project)) == (1, [])
    project.configure(tiers=["morphemes", "tag"])
    assert progress(project).done == 0


def test_the_goal_goes_once_it_is_passed(workspace):
    sentences = conllu.parse(TREEBANK)[:1]
    assert progress(workspace.create("gl", sentences=sentences)).goal == 100
    assert progress(workspace.create("gl", sentences=sentences * 101)) == texts.Progress(101, 101, goal=0)


def test_the_latest_work_is_learnt_first(workspace):
    project = workspace.create("Toyish", sentences=[from_forms([f"w{number}"]) for number in range(3)])
    for number in (2, 3, 1):
        label(project, number, 0, NOUN)
    assert [sentence.forms[0] for sentence in training(project)] == ["w0", "w2", "w1"]


def test_a_join_says_that_it_takes_a_left_out_sentence_back(project):
    edit(project, 2, type="flag", name="left_out", value=True, before=False)
    assert "left out" in edit(project, 1, type="join")
    assert [sentence.text for sentence in exported(project)] == ["Unha nena ri. Outra nena, 25 nenas."]


def test_merged_words_keep_their_glosses_and_name_the_labels_that_go(project):
    label(project, 1, 0, replace(morphemes("unh-a", "one-F"), lemma="un", gloss="a"))
    label(project, 1, 1, replace(morphemes("nen-a", "child-F"), lemma="neno", tag=NOUN.tag, gloss="girl"))
    notice = edit(project, 1, type="merge_words")
    assert "“Unha” was un; “nena” was neno NOUN Number=Sing." in notice
    assert str(view(project, 1).words[0].values) == "‘a.girl’ unh-a-nen-a one-F-child-F"
    assert "unh-a-nen-a" in edit(project, 1, type="respell", value="Unh anena")


def test_edits_with_nothing_to_act_on_are_hints(project):
    for number, place, kind in ((1, 0, "split"), (2, 0, "join"), (1, 3, "merge_words")):
        with pytest.raises(Hint):
            edit(project, number, place=place, type=kind)
    edit(project, 1, type="respell", value="Unha")
    assert step(project) is None


def test_undoing_a_join_after_text_was_added_keeps_the_order(project):
    edit(project, 1, type="join")
    add_text(project, "Terceira.")
    assert step(project).title == "Join after “Unha nena ri.”"
    assert [sentence.forms[0] for sentence in exported(project)] == ["Unha", "Outra", "Terceira"]


@pytest.mark.parametrize("from_the_end", [True, False])
def test_the_order_never_runs_out(workspace, from_the_end):
    forms = [f"w{number}" for number in range(80)]
    project = workspace.create("Toyish", sentences=[from_forms(forms), from_forms(["last"])])
    for done in range(79):
        edit(project, 1 if from_the_end else done + 1, place=-1 if from_the_end else 1, type="split")
    assert [sentence.text for sentence in exported(project)] == [*forms, "last"]


def test_a_comment_comes_back_into_its_box(project, workspace):
    edit(project, 1, type="flag", name="comment", value="Ask a = speaker", before="")
    copy = workspace.create("Toyish", sentences=exported(project))
    assert view(copy, 1).flags.comment == "Ask a = speaker"
    edit(copy, 1, type="flag", name="comment", value="Asked", before="Ask a = speaker")
    assert export(copy) == export(project).replace("Ask a = speaker", "Asked")


def test_clashing_sentence_ids_are_made_unique(workspace):
    project = workspace.create("gl", sentences=conllu.parse(TREEBANK))
    add_text(project, TREEBANK.replace("sent_id = two", "sent_id = one-2"))
    assert [sentence.comment("sent_id") for sentence in exported(project)] == ["one", "two", "one-3", "one-2"]


def test_pasted_text_and_files_all_come_in_or_none_does(project, workspace):
    uploads = [*importing.pasted("Un texto."), importing.Upload(GLOSSED["elan"])]
    broken = importing.Upload(Source("broken.conllu", b"1\tx\n"))
    with pytest.raises(UserError, match=r"broken\.conllu, line 1"):
        importing.add(desk_of(project), [*uploads, broken])
    with pytest.raises(UserError, match=r"broken\.conllu"):
        importing.start(workspace, Library.of(), "Other", uploads=[*uploads, broken])
    assert [path.name for path in workspace.folder.glob("projects/*")] == [project.id]
    assert str(importing.add(desk_of(project), uploads)) == "Added 4 sentences in 2 texts."
    assert project.settings().tiers == (Tier.MORPHEMES,)
    with project.reading() as db:
        assert [(text.title, text.total) for text in texts.summaries(db, "ana")][1:] == [("Un texto.", 1), ("story", 3)]


def test_a_removed_text_is_gone_from_everything_until_that_is_undone(project):
    label(project, 1, 1, NOUN, "bea")
    (second,) = add_text(project, "Só esta nena.").texts
    before = export(project)
    first = view(project, 1).source.id
    with project.writing() as db:
        texts.set_removed(db, "ana", first, True)
    assert (len(exported(project)), progress(project).total, training(project)) == (1, 1, [])
    assert search.concordance(desk_of(project), search.By.FORM, "nena").total == 1
    assert [line.text for line in views.text_view(desk_of(project), second).sentences] == ["Só esta nena."]
    assert step(project).title == "Removal of “Unha nena ri.”"
    assert (export(project), len(training(project))) == (before, 1)


@pytest.mark.parametrize("name", ["toolbox from Windows", "flextext", "elan", "cldf"])
def test_a_linguists_own_file_goes_back_with_corrections(workspace, name):
    source = GLOSSED[name]
    project, _ = importing.start(workspace, Library.of(), "Toyish", uploads=[importing.Upload(source)])
    assert (project.settings().tiers, progress(project).done) == ((Tier.MORPHEMES,), 3)
    (file,) = exporting.own_files(desk_of(project))
    accept(project, 1)
    assert exporting.own_file(desk_of(project), file.id) == source.data
    label(project, 2, 0, morphemes("mir-an", "bird-NOM"))
    edit(project, 2, place=1, type="split")
    returned = corpora.read(Source(source.name, exporting.own_file(desk_of(project), file.id))).sentences
    assert analyses(returned) == [ANALYSES[0], [("Miran", "mir-an", "bird-NOM"), ANALYSES[1][1]], ANALYSES[2]]


def test_a_dispute_erases_nothing_from_a_linguists_own_file(workspace):
    project, _ = importing.start(workspace, Library.of(), "Toyish", uploads=[importing.Upload(GLOSSED["toolbox"])])
    for person in ("ana", "bea"):
        label(project, 2, 0, morphemes("miran", person), person)
    desk = desk_of(project, "carla")
    assert exporting.own_file(desk, exporting.own_files(desk)[0].id) == GLOSSED["toolbox"].data


def test_a_files_own_guesses_are_unreviewed_but_go_back_into_it(workspace):
    flex = GLOSSED["flextext"]
    source = Source(flex.name, flex.data.replace(b"<morphemes>", b'<morphemes analysisStatus="guess">', 2))
    project, added = importing.start(workspace, Library.of(), "Toyish", uploads=[importing.Upload(source)])
    assert (added.guesses, progress(project).done, len(training(project, tier=Tier.MORPHEMES))) == (2, 2, 2)
    (file,) = exporting.own_files(desk_of(project))
    assert exporting.own_file(desk_of(project), file.id) == source.data
    label(project, 1, 0, morphemes("ni-katu", "1SG-see"), corrected=False)
    returned = corpora.read(Source(source.name, exporting.own_file(desk_of(project), file.id))).sentences
    assert analyses(returned) == ANALYSES
    assert [bool(word.guessed) for word in returned[0].words[:2]] == [False, True]


def test_the_word_sheet_tells_guesses_from_reviews(project, tmp_path):
    label(project, 1, 1, replace(NOUN, gloss="girl"))
    exporting.word_sheet(desk_of(project), tmp_path / "a.csv", exporting.Choices(exporting.Unreviewed.SUGGEST))
    rows = [row for row in csv.DictReader((tmp_path / "a.csv").open(encoding="utf-8-sig")) if row["form"] == "nena"]
    assert [(row["status"], row["Number"], row["gloss"], row["guessed"]) for row in rows] == [
        ("corrected", "Sing", "girl", ""),
        ("suggested", "Sing", "girl", "lemma, tag, gloss"),
    ]


@pytest.mark.parametrize("kept", [0, 0.01, 0.5])
def test_a_truncated_project_is_named_and_the_others_work(project, workspace, kept):
    other = workspace.create("Other", sentences=[from_forms(["w"])])
    path = project.folder / "project.sqlite"
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(Damaged, match=f"{project.id}/project.sqlite is damaged"):
        view(project, 1)
    assert "damaged" in workspace.projects()[project].name
    assert view(other, 1).text == "w"


def test_a_commit_waits_for_the_disk(project):
    with project.writing() as db:
        pragmas = [db._db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    assert pragmas == [3, 1]  # 3 is EXTRA


def test_a_large_change_does_not_lock_readers_out(project):
    with project.writing() as db:
        db._db.execute("PRAGMA cache_size = 1")
        texts.add(db, texts.Text("Long", [from_forms([f"w{number}"] * 20) for number in range(300)]))
        reader = sqlite3.connect(project.folder / "project.sqlite", timeout=0)
        assert reader.execute("SELECT count(*) FROM sentences").fetchone() == (2,)
        reader.close()


def test_a_killed_import_leaves_nothing_behind(workspace):
    script = f"""
import os, pathlib
from annotate.project import Workspace
with Workspace(pathlib.Path({str(workspace.folder)!r})).starting("gl"):
    print(flush=True)
    input()
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT) as process:
        process.stdout.readline()
        assert workspace.projects() == {}
        assert len(list(workspace.folder.glob("projects/*/"))) == 1  # it is still at work
        process.kill()
    assert workspace.projects() == {}
    assert [path.name for path in workspace.folder.rglob("*")] == ["projects"]


def test_the_project_commands(tmp_path, capfdbinary):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main(["project", *map(str, arguments), "--data-dir", str(tmp_path / "data")])
        return exit_.value.code or capfdbinary.readouterr().out

    flex, treebank = tmp_path / "story.flextext", tmp_path / "a.conllu"
    flex.write_bytes(GLOSSED["flextext"].data)
    treebank.write_bytes(TREEBANK.encode())
    run("add", "Birds", flex, "--lang", "Toyish")
    run("add", "Galician", treebank, "--relative", "Portuguese")
    assert run("export", "Birds", "--to", "flextext") == flex.read_bytes()
    assert run("export", "Galician", "--to", "conllu") == treebank.read_bytes()
    assert analyses(corpora.read(Source("a", run("export", "Birds", "--to", "eaf"))).sentences) == ANALYSES
    run("add", "Birds", treebank)
    assert run("export", "Birds", "--to", "flextext") != flex.read_bytes()
    assert run("export", "Birds", "--to", "flextext", "--file", "story.flextext") == flex.read_bytes()
    run("export", "Birds", "--to", "zip", "--out", tmp_path / "p.zip")
    assert run("import", tmp_path / "p.zip") == b"Birds 2\n"
    assert run("export", "Birds 2", "--to", "flextext", "--file", "story.flextext") == flex.read_bytes()
    lines = [line.split("\t")[:4] for line in run("list").decode().splitlines()[1:]]
    assert lines == [["Birds", "Toyish", "2", "5"], ["Birds 2", "Toyish", "2", "5"], ["Galician", "Galician", "1", "2"]]
    assert "no project named Bird" in run("export", "Bird", "--to", "conllu")
    assert "Nobody named ana" in run("export", "Birds", "--to", "conllu", "--as", "ana")
    assert "not a morphdemo project" in run("import", flex)


def test_a_file_read_in_passages_makes_the_same_texts(workspace, monkeypatch):
    upload = importing.Upload(GLOSSED["elan"])
    whole, _ = importing.start(workspace, Library.of(), "Qaan", uploads=[upload])
    monkeypatch.setattr(corpora, "_PASSAGE", 1)
    pieced, added = importing.start(workspace, Library.of(), "Qaan", uploads=[upload])
    assert (len(added.texts), added.sentences) == (1, 3)
    assert export(pieced) == export(whole)


def test_a_fault_after_many_sentences_imports_none_of_them(project, monkeypatch):
    monkeypatch.setattr(corpora, "_PASSAGE", 1)
    before = export(project)
    with pytest.raises(UserError, match="line"):
        add_text(project, TREEBANK + "1\tonly\tthree\n\n")
    assert export(project) == before
