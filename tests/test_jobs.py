"""A project's training jobs, versions and drafts."""

import pytest
import tiny
from conftest import wait_until
from projects import NOUN, label
from tiny import add_version, toy_project, truncate

from annotate import archive, engines, overview, versions
from annotate.examples import FEEDS, note_prompted, prompted_identities
from annotate.jobs import Jobs, State
from morphdemo import UserError, limits
from morphdemo.formats import conllu
from morphdemo.models.config import About, Estimate
from morphdemo.models.tasks import TASKS
from morphdemo.models.verdicts import verdict
from morphdemo.training.finetune import hold_out

# What the base knows as `aa`: there is little for a few more sentences to add.
AA = """\
1	{0}os	{0}o	NOUN	_	Number=Plur	_	_	_	_
2	{1}at	{1}ir	VERB	_	Tense=Past	_	_	_	_
3	.	.	PUNCT	_	_	_	_	_	_

"""


def aa_sentences(count):
    stems = ["bokol", "dimet", "tarib", "mosun", "kelum"]
    return conllu.parse("".join(AA.format(noun, verb) for noun in stems for verb in stems))[:count]


@pytest.fixture
def jobs():
    return Jobs(tiny.library())


def finished(job):
    wait_until(lambda: not job.active)
    assert (job.state, job.failure) == (State.DONE, "")
    return job


def serving(project, task="tagger", drafts=True):
    return engines.engine(project, project.settings(), tiny.library(), task, drafts)


def refreshed(jobs, project):
    before = project.settings().drafts
    jobs.refresh_if_due(project)
    wait_until(lambda: project.settings().drafts != before)
    return serving(project)


def test_a_cancelled_job_leaves_nothing(workspace, jobs):
    project = toy_project(workspace)
    job = jobs.start(project, ["tagger"])
    with pytest.raises(UserError, match="already"):
        jobs.start(project, ["tagger"])
    wait_until(lambda: job.process)
    jobs.cancel(job)
    wait_until(lambda: not list(versions.models_folder(project).iterdir()))
    assert (job.state, job.failure) == (State.CANCELLED, "")


def test_two_servers_train_one_project_at_once(workspace, jobs):
    project = toy_project(workspace)
    first = jobs.start(project, ["tagger"])
    other_server = Jobs(tiny.library())
    assert not overview.overview(project, other_server).run.problem
    second = other_server.start(project, ["tagger"])
    assert {finished(first).version, finished(second).version} == {1, 2}
    for number in (1, 2):
        versions.version(project, number).check()


def test_a_version_chosen_during_a_run_stays_chosen(workspace, jobs):
    project = toy_project(workspace)
    add_version(project)
    job = jobs.start(project, ["tagger"])
    jobs.choose(project, 1)
    finished(job)
    assert serving(project).description == "version 1"
    assert "version 2, but is not in use: you chose another" in overview.overview(project, jobs).run.news[0]


def test_a_first_version_that_does_worse_than_the_relative_is_not_used(workspace, jobs):
    sentences = aa_sentences(6)
    project = workspace.create("Toyish", relative="aa", sentences=mislabelled_but_for_the_held_out(sentences))
    job = finished(jobs.start(project, ["tagger"]))
    estimate = versions.version(project, 1).config["tagger"].estimate
    assert estimate.accuracy < estimate.accuracy_before
    assert job.held_back == {"tagger": versions.DID_WORSE}
    assert serving(project).description == estimate.baseline == "the pretrained Afar model"


def mislabelled_but_for_the_held_out(sentences):
    for sentence in hold_out(TASKS["tagger"], sentences).kept:
        sentence.words[0].upos = "ADJ"
        sentence.words[1].upos = "ADV"
    return sentences


def test_sentences_accepted_from_the_relative_are_not_held_out_to_score_it(workspace):
    sentences = aa_sentences(9)
    (first_choice,) = hold_out(TASKS["tagger"], sentences).held
    project = workspace.create("Toyish", relative="aa", sentences=[sentence.copy() for sentence in sentences])
    label(project, sentences.index(first_choice) + 1, 0, NOUN, corrected=False)
    note_prompted(project, tiny.library())
    prompted = prompted_identities(project)
    assert prompted == {" ".join(first_choice.forms)}
    assert hold_out(TASKS["tagger"], sentences, prompted).held not in ([], [first_choice])


def test_a_draft_learns_a_correction_after_the_400th_sentence(workspace):
    project = toy_project(workspace, sentences=420)
    label(project, 415, 0, NOUN)
    learnt = FEEDS["tagger"].examples(project, FEEDS["tagger"].draft_sentences)
    assert len(learnt) == 400
    assert NOUN.lemma in [sentence.words[0].lemma for sentence in learnt]


def test_a_task_with_nothing_to_learn_says_so(workspace, jobs):
    project = workspace.create("Toyish")
    job = jobs.start(project, ["inflector"])
    wait_until(lambda: not job.active)
    assert job.state == State.FAILED
    assert "Collect some forms" in overview.overview(project, jobs).run.problem


def test_drafts_travel_with_a_project_and_are_trained_again_when_damaged_or_lost(workspace, jobs, tmp_path):
    project = toy_project(workspace)
    assert "latest corrections" in refreshed(jobs, project).description
    archive.export(project, tmp_path / "whole.zip")
    whole = archive.restore(workspace, tmp_path / "whole.zip")
    truncate(versions.models_folder(whole) / "draft-1/tagger.safetensors")
    assert serving(whole) is None
    assert refreshed(jobs, whole).adapted

    assert serving(archive.restore(workspace, tmp_path / "whole.zip")).adapted
    archive.export(project, tmp_path / "bare.zip", models=[])
    assert refreshed(jobs, archive.restore(workspace, tmp_path / "bare.zip")).adapted


@pytest.mark.parametrize("name", ["config.json", "tagger.json", "tagger.safetensors"])
def test_a_damaged_version_is_named_and_the_rest_works(workspace, jobs, tmp_path, name):
    project = toy_project(workspace, relative="aa")
    add_version(project)
    add_version(project, use=False)
    truncate(versions.models_folder(project) / "2" / name)
    with pytest.raises(UserError, match=f"version 2 is damaged or incomplete .{name}"):
        jobs.choose(project, 2)
    assert serving(project).description == "version 1"
    archive.export(project, tmp_path / "project.zip")
    copy = archive.restore(workspace, tmp_path / "project.zip")
    copy.configure(in_use={"tagger": 2})
    assert serving(copy).description == "the pretrained Afar model (version 2 is damaged or gone)"
    shown = overview.overview(copy, jobs)
    assert "Version 2 is damaged" in shown.tasks[0].problem
    assert [line.number for line in shown.versions] == [2, 1]


def test_twenty_versions_come_back_and_can_be_deleted(workspace, jobs, tmp_path, monkeypatch):
    project = toy_project(workspace)
    for _ in range(20):
        add_version(project)
    archive.export(project, tmp_path / "project.zip")
    copy = archive.restore(workspace, tmp_path / "project.zip")
    assert versions.numbers(copy) == list(range(1, 21))
    monkeypatch.setattr(limits, "VERSIONS", 20)
    with pytest.raises(UserError, match="at most 20 versions"):
        jobs.start(copy, ["tagger"])
    versions.delete(copy, 20)
    assert (copy.settings().in_use, serving(copy)) == ({}, None)
    assert add_version(copy) == 21  # a number never comes to mean another model
    assert len(list(versions.models_folder(copy).iterdir())) == 20


def about(tallies, accuracy=0.8, before=0.5, **fields):
    estimate = Estimate(
        trained_on=80,
        held_out=len(tallies),
        accuracy_before=before,
        accuracy=accuracy,
        before={},
        after={"interval": [accuracy - 0.05, accuracy + 0.05]},
        items=tallies,
        **fields,
    )
    return About(languages={}, training="", size=100, estimate=estimate)


def test_versions_are_compared_on_what_both_held_out():
    old = about({"a": [9, 10], "b": [1, 10]})
    assert versions.worse_than(about({"a": [8, 10], "c": [10, 10]}), old)
    assert versions.worse_than(about({"a": [10, 10]}), old) is None
    assert "besides those accepted" in versions.worse_than(about({"a": [3, 5]}, 0.6, before=1, prompted=1), None)


MANY = {str(number): [16, 20] for number in range(20)}


@pytest.mark.parametrize(
    ("part", "curve", "expected"),
    [
        (about({"a": [3, 5]}, 0.6, before=1), [], "100 sentences are too few to tell how good it is: add more."),
        (
            about({"a": [1, 1]}).model_copy(update={"size": 9}),
            [],
            "too few to tell how good it is: that takes about 100.",
        ),
        (about(MANY), [], "It gets about 80% of words right (75% to 85%), where the pretrained model gets 50%."),
        (about(MANY, prompted=3), [], "It gets about 80% of words right (75% to 85%)."),
        (about(MANY), [(20, 0.7), (40, 0.75)], "will pay, for each doubling so far has added about 5 points."),
        (about(MANY), [(20, 0.8), (40, 0.81)], "more sentences like these will add little."),
        (about(dict.fromkeys("abcde", (4, 5))), [(20, 0.8), (40, 0.81)], "too early to tell"),
    ],
)
def test_the_verdict_says_only_what_is_known(part, curve, expected):
    assert expected in verdict("tagger", part, curve)
