"""Tables as files, in a project, and around a word from a text."""

from zipfile import ZipFile

import docx
import pytest
import tiny
from openpyxl import load_workbook
from samples import STEMS

import morphdemo
from annotate import forms, versions
from annotate.paradigms import Tables, files_as_in_project
from morphdemo import UserError
from morphdemo.cli import main
from morphdemo.core.cells import NO_FORM, Entry, part_of_speech
from morphdemo.core.definitions import expand
from morphdemo.formats import paradigms
from morphdemo.inflection.documents import TableFile, write_tables
from morphdemo.inflection.elicitation import next_questions
from morphdemo.inflection.inflector import Filled, Paradigm
from morphdemo.inflection.layout import in_order
from morphdemo.inflection.printing import as_latex
from morphdemo.inflection.word_in_table import Word, table_with_word
from morphdemo.models.library import Library

GIVEN = {"ADJ;NOM;SG;MASC": ["=SUM(A1)"], "ADJ;ESS;PL": ["a_b", "-c"], "ADJ;NOM;PL": [NO_FORM]}


@pytest.fixture
def adjective():
    cells = in_order(expand("ADJ; NOM ESS; SG; MASC FEM\nADJ; NOM ESS; PL\nADJ; ESS; SG; NEUT"), "ru")
    filled = {cell: Filled(GIVEN[cell], 1.0, True) if cell in GIVEN else Filled(["nova"], 0.99999) for cell in cells}
    return Paradigm("nov", "ADJ", {}, filled, "ru")


def attested(path):
    return sorted(entry for entry in paradigms.read(path) if entry.form)


@pytest.mark.parametrize("kind", [TableFile.GRIDS, TableFile.LIST, TableFile.CSV, TableFile.TSV])
def test_only_attested_forms_come_back_from_a_download(tmp_path, adjective, kind):
    path = tmp_path / f"nov.{kind}"
    write_tables(path, [adjective], kind)
    assert attested(path) == sorted(Entry("nov", form, cell) for cell in GIVEN for form in GIVEN[cell])
    assert {entry.cell for entry in paradigms.read(path)} == set(adjective.cells)


def test_a_grid_has_the_screens_layout_and_a_form_retyped_in_it_counts(tmp_path, adjective):
    path = tmp_path / "nov.xlsx"
    write_tables(path, [adjective], TableFile.GRIDS)
    book = load_workbook(path)
    sheet = book.active
    rows = [[cell.value for cell in row[:5]] for row in sheet.iter_rows(min_row=5)]
    assert rows[:2] == [[None, "singular", None, None, "plural"], [None, "masculine", "feminine", "neuter", None]]
    assert rows[2] == ["nominative", "=SUM(A1)", "nova (?)", None, NO_FORM]
    assert {"B5:D5", "E5:E6"} <= set(map(str, sheet.merged_cells.ranges))
    assert (sheet["B7"].data_type, sheet["B7"].font.italic, sheet["C7"].font.italic) == ("s", False, True)
    sheet["C8"] = "novoj"
    sheet.insert_rows(1)
    book.save(path)
    assert ("nov", "novoj", "ADJ;ESS;SG;FEM") in attested(path)
    sheet.insert_cols(3)
    book.save(path)
    with pytest.raises(UserError, match="a column was added"):
        paradigms.read(path)


def test_word_and_latex_tell_guesses_from_attested_forms(tmp_path, adjective):
    write_tables(tmp_path / "nov.docx", [adjective], TableFile.WORD)
    (table,) = docx.Document(tmp_path / "nov.docx").tables
    runs = {cell.text: cell.paragraphs[0].runs[0].italic for cell in table.row_cells(3)}
    assert runs == {"prepositional": None, "nova (?)": True, "a_b, -c": None}
    latex = as_latex(adjective)
    assert r" & \multicolumn{3}{c}{singular} & plural \\" in latex
    assert r"\textit{nova}\textsuperscript{?} & a\_b, -c \\" in latex


def test_the_command_writes_the_tables_of_a_dictionary(tmp_path, capsys):
    (tmp_path / "words.tsv").write_text("lemma\tpos\ngato\tNOUN\nya\tADV\ncantar\tVERB\n")
    with pytest.raises(SystemExit) as stopped:
        main(
            ["inflect", "--lang", "es", "--dictionary", str(tmp_path / "words.tsv"), "--out", str(tmp_path / "a.xlsx")]
        )
    assert not stopped.value.code
    entries = paradigms.read_forms(tmp_path / "a.xlsx").entries(accept_guesses=True)
    assert {entry.lemma for entry in entries} == {"gato", "cantar"}
    assert ("gato", "gatos", "N;PL") in entries


def test_a_versions_download_gives_the_pages_tables(workspace, tmp_path):
    project = tiny.toy_project(workspace)
    model = versions.version(project, tiny.add_version(project))
    with project.writing() as db:
        forms.define_cells(db, "ana", expand("N; NOM DAT VOC; SG PL"))
        forms.add(db, "ana", [Entry(STEMS[0], "zuzu", "N;DAT;PL"), Entry("kelo", "kelum", "V;PST")])
    lemmas = [*STEMS[:6], "kelo", "mirabo"]
    shown = Tables.of_project(tiny.library(), project, "ana").paradigms(lemmas)
    with ZipFile(tmp_path / "model.zip", "w") as archive:
        versions.write_model(archive, model.folder, replaced=files_as_in_project(project, "ana", model))
    ZipFile(tmp_path / "model.zip").extractall(tmp_path / "model")
    downloaded = [morphdemo.inflect(lemma, model=tmp_path / "model") for lemma in lemmas]
    assert [row[:3] for table in downloaded for row in table.rows()] == [r[:3] for t in shown for r in t.rows()]
    assert (STEMS[0], "zuzu", "N;DAT;PL", 1.0) in downloaded[0].rows()
    assert "N;VOC;PL" in downloaded[0].cells


def test_questions_spread_over_cells_and_skip_what_is_known():
    def table(lemma, given=()):
        return Paradigm(lemma, "N", {}, {c: Filled(["x"], 0.5, c in given) for c in ("N;SG", "N;DU", "N;PL")})

    chosen = next_questions([table("a", ["N;SG"]), table("b")], [Entry("a", "x", "N;SG")] * 3, 2)
    assert [(paradigm.lemma, cell) for paradigm, cell in chosen] == [("a", "N;DU"), ("b", "N;PL")]


def place(lang, lemma, *word):
    return table_with_word(Library.of().find("inflector", lang)[0].inflector, lang, lemma, Word(*word))


def test_a_clicked_word_guides_its_table_but_is_not_gold():
    placed = place("es", "plontar", "Pluento", "VERB", "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin")
    assert (placed.cell, placed.table.cells["V;IND;PRS;2;SG"].form) == ("V;IND;PRS;1;SG", "pluentas")
    assert placed.table.rows()[0] == ("plontar", "pluento", "V;IND;PRS;1;SG", 0.999)


def test_a_word_whose_features_fit_no_cell_is_found_by_its_spelling():
    placed = place("en", "walk", "walking", "VERB", "VerbForm=Ger")
    assert (placed.table.cells[placed.cell].form, placed.is_used) == ("walking", False)
    assert "by its spelling" in placed.remark


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return stopped.value.code


def test_commands_take_no_printed_table_for_gold(tmp_path, capsys, caplog):
    run("inflect", "gato", "--lang", "es", "--format", "tsv")
    (tmp_path / "gato.tsv").write_text(capsys.readouterr().out)
    assert "nothing to learn" in run(
        "finetune", "--lang", "xx", "--forms", tmp_path / "gato.tsv", "--out", tmp_path / "m"
    )
    assert "no forms to score" in run("evaluate", tmp_path / "gato.tsv", "--lang", "es")
    assert "2 forms are a model's guesses" in caplog.text


def test_the_command_names_an_unknown_tag(tmp_path, capsys):
    (tmp_path / "a.tsv").write_text("gato\t\tN;PLURAL\n")
    run("inflect", "--input", tmp_path / "a.tsv", "--lang", "es")
    printed = capsys.readouterr()
    assert printed.out.endswith("N;PLURAL\t0.0\n")
    assert "never met the tag PLURAL" in printed.err


def test_reviewed_words_are_known_until_a_form_is_collected(workspace):
    project = tiny.toy_project(workspace)
    (word, *_) = Tables.of_project(tiny.library(), project, "ana").collection.from_texts

    def shown():
        tables = Tables.of_project(tiny.library(), project, "ana")
        return tables.paradigms([word.lemma], part_of_speech(word.cell))[0].cells[word.cell].forms

    assert shown() == [word.form]
    with project.writing() as db:
        forms.add(db, "ana", [word._replace(form="zuzu")])
    assert shown() == ["zuzu"]
