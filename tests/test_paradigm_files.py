import pytest
from openpyxl import load_workbook

from morphdemo import UserError
from morphdemo.core.cells import NO_FORM, Entry, make_cell
from morphdemo.core.mapping import matching_cells, to_cell
from morphdemo.core.tags import Tag
from morphdemo.formats import paradigms

CLEAN = [Entry("nan", "nans", "N;PL"), Entry("true", "'a b", "V;PST;1;SG"), Entry("NA", "null", "N;SG")]


@pytest.mark.parametrize(
    "text",
    [
        "nan\tnans\tN;PL\ntrue\t'a b\tV;PST;1;SG\nNA\tnull\tN;SG",
        "\ufeffMy forms\r\n\r\nLemma\tForm\tTags\tNote\r\nnan\tnans\tpl;n\tx\r\n\r\n"
        "true \t'a  b\tSG;1;PST;V\r\nNA\tnull\tN;SG;\r\n",
        "nan\tN;PL\tnans\ntrue\tV;PST;NOM(1,SG)\t'a b\nNA\tN;SG\tnull\n",
        "tags,lemma,form\nN;PL,nan,nans\nV;PST;1;SG,true,'a b\nN;SG,NA,null\n",
        'lemma;form;tags\nnan;nans;"N;PL"\ntrue;\'a b;"V;PST;1;SG"\nNA;null;"N;SG"\n',
        "nan;nans;N;PL\ntrue;'a b;V;PST;1;SG\nNA;null;N;SG\n",
        "lema\tforma\trasgos\nnan\tnans\tN;PL\ntrue\t'a b\tV;PST;1;SG\nNA\tnull\tN;SG",
    ],
)
def test_files_as_people_save_them(text):
    assert paradigms.parse(text) == CLEAN


def test_nested_tags():
    assert make_cell("N;NOM(PL;PSS(1,PL))") == make_cell("N;PSS1P;NOM;PL")


def test_a_leading_quote_two_forms_and_no_form():
    forms = [entry.form for entry in paradigms.parse('a\t"b\tN;PL\na\tc\tN;PL\na\t-\tN;SG\na\t\tN;DU')]
    assert forms == ['"b', "c", NO_FORM, ""]


def test_a_short_row_is_named():
    with pytest.raises(UserError, match="line 2: the row has no tags"):
        paradigms.parse("a\tb\tN;PL\nc\td\ne\tf\tN;SG")


@pytest.mark.parametrize("name", ["forms.tsv", "forms.csv", "forms.xlsx"])
def test_what_is_written_reads_back(tmp_path, name):
    entries = [*CLEAN, Entry("=SUM(A1)", "-ka", "N;SG")]
    paradigms.write(tmp_path / name, entries)
    assert paradigms.read(tmp_path / name) == entries


def test_a_spreadsheet_holds_no_formulas(tmp_path):
    paradigms.write(tmp_path / "a.xlsx", [("=SUM(A1)", "#N/A", "N")])
    assert {cell.data_type for cell in load_workbook(tmp_path / "a.xlsx").active[2]} == {"s"}


def test_from_ud_to_unimorph():
    assert to_cell(Tag("NOUN", "Case=Ine|Gender=Fem|Number=Plur")) == "N;IN+ESS;PL"
    assert to_cell(Tag("ADP")) is None
    table = ["V;IND;PST;IPFV;1;SG", "V;IND;PST;PFV;1;SG", "V;SBJV;PST;1;SG", "V;NFIN"]
    for tense, cell in (("Past", table[1]), ("Imp", table[0])):
        assert (
            matching_cells(Tag("VERB", f"Mood=Ind|Number=Sing|Person=1|Tense={tense}|VerbForm=Fin"), table)[0] == cell
        )
