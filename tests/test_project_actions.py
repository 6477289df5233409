"""What the page's requests on a project answer, without a server."""

import json
import shutil
from unittest.mock import Mock

import pytest
from conftest import ROOT
from projects import add_text, export

from annotate import editing
from morphdemo import UserError
from morphdemo.models.library import Library
from morphdemo.ui import annotate_actions  # noqa: F401 (importing it adds its actions)
from morphdemo.ui.access import Access, Mode, Visitor
from morphdemo.ui.actions import ACTIONS
from morphdemo.ui.site import Site


@pytest.fixture
def project(workspace):
    project = workspace.create("Toyish")
    add_text(project, "O neno ri. A nena canta.")
    return project


@pytest.fixture
def post(workspace, project):
    site = Site(Access(Mode.SHARED, workspace.folder), Library.of(), jobs=Mock(), recovery=Mock())

    def ask(action, author="ana", **request):
        body = json.dumps({"project": project.id, **request}).encode()
        return json.loads(ACTIONS[action].answer(site, Visitor(author, workspace), body))

    return ask


def lemma_edit(sentence, lemma):
    change = {"word": sentence["words"][0]["id"], "values": {"lemma": lemma}, "before": {}}
    return {"id": lemma, "type": "annotate", "sentence": sentence["key"], "words": [change]}


def test_each_edit_gets_its_own_answer(post, project):
    sentence = post("sentence", number=1)["sentence"]
    first_word = {"id": "split", "type": "split", "sentence": sentence["key"], "word": sentence["words"][0]["id"]}
    edits = [{"type": "label"}, first_word, lemma_edit(sentence, "el"), lemma_edit(sentence, "lo")]
    malformed, hint, saved, stale = post("save", edits=edits)["results"]
    assert (malformed["conflict"], list(hint), saved, stale["conflict"]) == (False, ["hint"], {}, True)
    assert "\tel\t" in export(project)
    assert post("history")["title"] == "Review of “O”"
    assert post("history") == {}


def test_a_fault_of_our_own_is_logged_and_not_blamed_on_the_edit(post, monkeypatch, caplog):
    monkeypatch.setattr(editing, "_review", Mock(side_effect=KeyError("our slip")))
    (result,) = post("save", edits=[lemma_edit(post("sentence", number=1)["sentence"], "el")])["results"]
    assert "morphdemo itself failed" in result["refused"]
    assert "KeyError: 'our slip'" in caplog.text


def test_edits_wait_while_the_file_is_damaged(post, project):
    edit = lemma_edit(post("sentence", number=1)["sentence"], "el")
    (project.folder / "project.sqlite").write_bytes(b"x" * 5000)
    answer = post("save", edits=[edit])
    assert answer["results"] == []
    assert "damaged" in answer["failure"]


def test_others_go_on_after_a_project_is_renamed(post, workspace):
    workspace.create("Other")
    with pytest.raises(UserError, match="already a project named Other"):
        post("configure", name="Other")
    post("configure", name="Ours")
    assert post("home", "bea")["name"] == "Ours"


def test_the_relative_and_the_language_can_be_changed(post, project):
    assert post("sentence", number=1)["sentence"]["model"] is None
    post("configure", relative="Portuguese")
    assert "Portuguese" in post("sentence", number=1)["sentence"]["model"]
    post("configure", relative="")
    assert post("sentence", number=1)["sentence"]["model"] is None
    assert post("configure", language="Spanish")["lang"] == "es"
    assert "Spanish" in post("sentence", number=1)["sentence"]["model"]


def test_a_version_still_serves_after_the_language_is_changed(post, project):
    shutil.copytree(ROOT / "tests/formats/1/model", project.folder / "models/1")
    project.configure(in_use={"tagger": 1})
    post("configure", language="Other")
    assert post("sentence", order="useful")["sentence"]["model"] == "version 1"
    assert post("inventory")["features"]
    assert add_text(project, "Outra.").sentences == 1
