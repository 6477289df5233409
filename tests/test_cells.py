import pytest

from morphdemo import UserError
from morphdemo.core.cells import make_cell, meaning, part_of_speech
from morphdemo.core.mapping import to_cell
from morphdemo.core.tags import Tag
from morphdemo.inflection.encoding import Vocabulary


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("V;NOM(1);ACC(2)", "V;NOM(2);ACC(1)"),
        ("V;PRS;NOM(SG,1);ACC(SG,2)", "V;PRS;NOM(SG,2);ACC(SG,1)"),
        ("V;NOM(SG);ACC(PL)", "V;NOM(PL);ACC(SG)"),
        ("V;NOM(1,SG);PRIM(3,SG,BANTU5)", "V;NOM(1,SG);PRIM(3,SG,BANTU7)"),
        ("V;NOM(3,SG,BANTU5);ACC(3,SG,BANTU7)", "V;NOM(3,SG,BANTU7);ACC(3,SG,BANTU5)"),
        ("N;PSS(2,SG,FEM)", "N;PSS(2,SG,FORM)"),
        ("N;PSS(1,PL,INCL)", "N;PSS(1,PL,INFM)"),
        ("V;ABS(1,SG)", "V;ABL(1,SG)"),
        ("V;FEM;NOM(3,SG)", "V;NOM(3,SG,FEM)"),
        ("N;SG;PST;NOM(2,PL)", "N;PL;PST;NOM(2,SG)"),
        ("N;SG;PST;2P", "N;PL;PST;2S"),
        ("N;ALL(COM(SG))", "N;COM(ALL(SG))"),
        ("N;GEN(SG);DAT(PL)", "N;GEN(PL);DAT(SG)"),
        ("N;NOM(PL;PSS(SG))", "N;NOM(SG;PSS(PL))"),
        ("V;IND;PRF;2;PL", "V;IND;PRF;PRF;2;PL"),
    ],
)
def test_tags_that_differ_name_different_cells(first, second):
    cells = [make_cell(first), make_cell(second)]
    assert set(meaning(cells[0])) != set(meaning(cells[1]))
    assert [make_cell(cell) for cell in cells] == cells


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ("sg;1;pst;v", "V;PST;1;SG"),
        ("V;PST;NOM(1,SG)", "V;PST;1;SG"),
        ("N;NOM(PL;PSS(1,PL))", "N;PSS1P;NOM;PL"),
        ("N;PSS(3)", "N;PSS3"),
        ("N;INST(PL)", "N;PL;INST"),
        ("V;ACC(SG,3,FEM);NOM(PL,1)", "V;1;PL;ARGAC3SF"),
        ("V;PRIM(BANTU7;SG;3)", "V;PRIM(3,SG,BANTU7)"),
        ("V.PTCP;GEN(SG,FEM)", "V.PTCP;GEN;SG;FEM"),
        ("N;(PL", "N;PL"),
        ("V;FIN;IND;FIN", "V;FIN;IND"),
        ("V;TR;IMMED;BANTU2;ANTIP;PST+RMT;SG", "V;PST+RMT;SG;ANTIP;BANTU2;IMMED;TR"),
    ],
)
def test_the_names_that_projects_and_models_store(tags, name):
    assert make_cell(tags) == name


def test_slips_and_joined_tags_are_understood():
    assert meaning("V;PST+RMT;1+EXCL") == meaning("V;PST;RMT;1;EXCL")
    assert meaning("ADJ;PL;GEADJ") == meaning("ADJ;GEN;PL")
    assert meaning("N;IN+ESS;MASC+FEM") == ("N", "IN+ESS", "MASC+FEM")
    assert [part_of_speech(make_cell(tags)) for tags in ("ADJ;N;PL", "PSS1P", "V.PTCP;ADV")] == ["ADJ", "N", "V"]


def test_a_model_that_learnt_a_joined_tag_whole_still_reads_it_whole():
    vocabulary = Vocabulary(symbols=["V", "PST", "PST+RMT", "xx PST", "xx PST+RMT"])
    assert vocabulary.cell_ids("xx", "V;PST+RMT")[0] == [0, 2, 4]


def test_endless_brackets_are_refused():
    with pytest.raises(UserError, match="brackets"):
        make_cell("N(" * 2000)


def test_sub_is_subessive():
    assert to_cell(Tag("NOUN", "Case=Sub")) == "N;SUB+ESS"
    assert to_cell(Tag("NOUN", "Case=Sbl")) == "N;ON+ALL"
