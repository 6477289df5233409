"""Makes this folder's project, and records what it exported. It runs only in a checkout of release 0.2.0."""

# ruff: noqa: I001
import json
import shutil
import sys
import tempfile
from pathlib import Path

from annotate import agreement, archive, editing, exchange, forms, search
from annotate.desk import Desk
from annotate.project import Workspace, draft_of, new_key
from morphdemo.formats.cells import Entry
from morphdemo.formats import conllu
from morphdemo.formats.text import Layout
from morphdemo.models.library import Library

sys.path.insert(0, "tests")
from samples import TREEBANK

HERE = Path(__file__).parent
folder = Path(tempfile.mkdtemp())
project = Workspace(folder).create("Toyish", "Team", "pt", conllu.parse(TREEBANK))


def desk(author):
    return Desk(project, author, Library([]))


def add(text):
    exchange.add_text(desk("ana"), [text], "", Layout.PROSE)


def edit(author, number, **fields):
    key = desk(author).numbered(number)
    with project.writing() as db:
        sent = {"id": new_key(), "sentence": key, "forms": draft_of(db, key, author).sentence.forms}
        editing.apply(db, author, sent | {"before": None, "force": True} | fields)


def label(author, number, place, text, review="corrected"):
    edit(author, number, type="label", words=[{"place": place, "label": text.split(), "review": review}])


def settle(author, number, place, text):
    key = desk(author).numbered(number)
    with project.writing() as db:
        agreement.settle(db, author, key, place, text.split())


def step(author, forwards=False):
    with project.writing() as db:
        return db.step_history(author, forwards)


def export(author, only_mine=False):
    exchange.export_conllu(desk(author), folder / "out", only_mine=only_mine)
    return (folder / "out").read_bytes().decode()


add("A nena vai ao mar! O neno come pan. Ti cantas. Nós temos casa e eles teñen leira. Chove moito. Fin.")
label("ana", 1, 3, "mar NOUN Gender=Masc")
label("bea", 1, 5, "vez NOUN Gender=Fem|Number=Plur")
edit("ana", 3, type="respell", place=3, value="ao = a o")
label("ana", 3, 1, "nena NOUN Gender=Fem")
label("ana", 3, 3, "a ADP _", "accepted")
label("ana", 3, 5, "mar NOUN Gender=Masc")
edit("ana", 3, type="gloss", place=1, value="girl")
label("bea", 3, 1, "neno NOUN Gender=Fem")
label("bea", 3, 3, "ao ADP _")
label("bea", 3, 4, "mar NOUN Gender=Masc", "accepted")
settle("ana", 3, 1, "neno NOUN Gender=Fem")
label("ana", 4, 2, "comer VERB Person=3")
label("bea", 4, 2, "come NOUN _")
edit("bea", 4, type="translation", value="The boy eats bread.")
label("ana", 5, 1, "cantar VERB Person=2")
label("bea", 5, 1, "canta NOUN Number=Plur")
settle("bea", 5, 1, "cantar VERB Person=2")
edit("ana", 4, type="merge")
label("ana", 5, 6, "leira NOUN Gender=Fem")
edit("ana", 5, type="split", place=3)
edit("ana", 5, type="flag", name="comment", value="Ask again")
edit("ana", 5, type="flag", name="flagged", value=True)
edit("bea", 2, type="flag", name="left_out", value=True)
with project.writing() as db:
    forms.add(db, "ana", [Entry("ir", "vou", "V;PRS;1;SG"), Entry("ir", "vés", "V;PRS;2;SG")])
    forms.add(db, "bea", [Entry("ir", "vas", "V;PRS;2;SG")])
    forms.settle(db, "bea", "ir", "V;PRS;2;SG", ["vas"])
    forms.define_cells(db, "bea", ["N;SG", "N;PL"])
    hits, change = search.find(db, "ana", "form", "leira"), search.setting("Number=Sing")
    search.change_all(db, "ana", hits, change, search.concordance(db, "ana", hits, change)["fingerprint"])
edit("ana", 7, type="merge")
add("Outro texto.")
label("ana", 8, 1, "texto NOUN _")
step("ana")
project.configure(tagger=1, learnt=2, **{"curve 1 tagger": [[10, 0.5]]})

shutil.copy(project.folder / "project.sqlite", HERE)
archive.export(project, HERE / "project.zip")
people = ("ana", "bea")
record = {"joint": {name: export(name) for name in people}, "own": {name: export(name, True) for name in people}}
step("ana", forwards=True)
record["redone"] = export("ana", True)
with project.reading() as db:
    authors = [author for (author,) in db.query("SELECT author FROM edits ORDER BY id DESC")]
record["undone"] = [[author, step(author) and export(author, True)] for author in authors]
(HERE / "exports.json").write_text(json.dumps(record, ensure_ascii=False, indent=0), encoding="utf-8")
