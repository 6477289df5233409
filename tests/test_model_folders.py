"""Saving and loading a model's folder, for any task."""

import json
import shutil
import weakref

import pytest
import tiny
from samples import STEMS, toy_forms, toy_sentences

import morphdemo
from annotate import engines
from annotate.store import EVERYONE, LEXEME
from morphdemo import UserError, limits
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Tier
from morphdemo.formats.corpora import ReadOptions
from morphdemo.models.checkpoint import Model
from morphdemo.models.saving import keep_previous, save

IRREGULAR = Lexeme("kibusa", "n", "NOUN", "goose", forms=(Entry("kibusa", "kebes", "N;NOM;PL"),))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(tiny.TOYISH, tmp_path / "model")


def plural(model):
    return morphdemo.inflect("kibusa", model=model).cells["N;NOM;PL"].form


def test_weights_of_unknown_features_are_refused(folder):
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    config["tagger"]["features"] = 99
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    with pytest.raises(UserError, match="version 99 of its features"):
        morphdemo.tag("a", model=folder)
    assert plural(folder)


def test_a_dictionary_is_kept_in_the_folder_and_can_be_replaced_on_a_loaded_model(folder):
    model = morphdemo.finetune("Toyish", folder, dictionary=[IRREGULAR])
    assert (model.dictionary, plural(folder)) == ((IRREGULAR,), "kebes")
    without = model.with_dictionary([])
    assert plural(without) != "kebes" == plural(model)
    assert without.inflector.network is model.inflector.network
    morphdemo.finetune("Toyish", folder, forms=toy_forms(STEMS[:2]), base=tiny.BASE)
    assert plural(folder) == "kebes"
    assert b"kebes" not in (folder / "known-forms.json").read_bytes()


def test_a_projects_new_entry_reaches_its_models_at_once(workspace):
    project = tiny.toy_project(workspace)
    tiny.add_version(project)

    def serving():
        return engines.engine(project, project.settings(), tiny.library(), "tagger").model

    assert not serving().dictionary
    with project.writing() as db:
        db.put(LEXEME, "1", EVERYONE, IRREGULAR)
    assert serving().dictionary == (IRREGULAR,)
    assert serving() is serving()


def test_the_users_own_previous_is_never_overwritten(folder):
    (folder / "previous").mkdir()
    (folder / "previous/README.md").write_text("mine")
    for _ in range(2):
        keep_previous(folder)
    assert [path.name for path in (folder / "previous").iterdir()] == ["README.md"]
    assert (folder / "previous/README.md").read_text() == "mine"
    morphdemo.load_model(folder / "previous-2").check()
    assert not (folder / "previous-3").exists()
    save(folder / "previous-2", dictionary=[IRREGULAR])  # now that one is theirs too
    keep_previous(folder)
    assert morphdemo.load_model(folder / "previous-2").dictionary


def test_suggested_labels_are_neither_learnt_nor_scored(tmp_path):
    sentences = toy_sentences(STEMS, 4)
    for sentence in sentences[1:]:
        for word in sentence.words:
            word.set_guessed([Tier.LEMMA, Tier.TAG])
    assert morphdemo.evaluate_sentences(sentences, model=tiny.TOYISH).words == 3
    assert morphdemo.finetune("xx", tmp_path, sentences, base=tiny.BASE).config["tagger"].size == 1
    with pytest.raises(UserError, match="Suggested=Yes"):
        morphdemo.finetune("xx", tmp_path, sentences[1:], base=tiny.BASE)


def test_a_named_encoding_serves_for_every_file(tmp_path):
    (tmp_path / "forms.tsv").write_bytes("кот\tкоты\tN;NOM;PL\n".encode("cp1251"))
    (tmp_path / "a.conllu").write_bytes("1\tкоты\tкот\tNOUN\t_\t_\t_\t_\t_\t_\n\n".encode("cp1251"))
    options = ReadOptions(encoding="windows-1251")
    files = (tmp_path / "a.conllu", tmp_path / "forms.tsv")
    model = morphdemo.finetune("xx", tmp_path / "model", *files, base=tiny.BASE, options=options)
    assert model.inflector.known[0].form == "коты"
    assert morphdemo.evaluate_forms(files[1], model=tiny.TOYISH, options=options).forms == 1


def test_a_version_serves_after_the_projects_language_is_renamed(workspace):
    project = tiny.toy_project(workspace, language="Galician")
    tiny.add_version(project)
    assert engines.engine(project, project.settings(), tiny.library(), "tagger").lang == "toyish"


def test_a_bad_layout_is_the_users_error():
    with pytest.raises(UserError, match="layout is one of"):
        morphdemo.tag("a", model=tiny.TOYISH, layout="verse")


def test_parts_unused_for_longest_are_let_go_and_read_again(monkeypatch):
    monkeypatch.setattr(limits, "LOADED_MB", 0)
    model = Model("toy", tiny.TOYISH, reloadable=True)
    pinned = Model("toy", tiny.TOYISH)
    inflector = weakref.ref(model.inflector)
    kept = weakref.ref(pinned.inflector)
    assert model.tagger is model.tagger
    assert (inflector(), kept()) == (None, pinned.inflector)
    assert plural(model) == plural(pinned)
