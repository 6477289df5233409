import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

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


def workbook(path, sheets, merged=()):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path


def rows_of(text):
    return [" ".join(entry) for entry in paradigms.parse(text.replace("|", "\t"))]


@pytest.mark.parametrize(
    "text",
    [
        "cantar,canto,V,PRS,1,SG\ncantar,cantas,V,PRS,2,SG",
        "lemma,form,tags\ncantar,canto,V,PRS,1,SG\ncantar,cantas,V,PRS,2,SG",
        "cantar|canto|V|PRS|1|SG\ncantar|cantas|V|PRS|2|SG",
        "Form,Stem,Features\ncanto,cantar,V;PRS;1;SG\ncantas,cantar,V;PRS;2;SG",
        "lemma,form,gloss\ncantar,canto,PRS.1SG\ncantar,cantas,PRS.2SG",
        "lemma,form,pos,tense,person,number\ncantar,canto,verb,present,1,sg\ncantar,cantas,verb,present,2,sg",
        "cantar|canto|1st person singular present\ncantar|cantas|2sg pres.",
        "cantar|canto|V;PRS;1;SG\n|cantas|V;PRS;2;SG",
        "cantar|canto|V;PRS;1;SG|1\ncantar|cantas|V;PRS;2;SG|0",
        "cantar|canto|V;PRS;1;SG|I sing\ncantar|cantas|V;PRS;2;SG|SG",
        "lemma|form|tags\ncantar|canto|V;PRS;1;SG\n\ntags|form|lemma\nV;PRS;2;SG|cantas|cantar",
        "Wort|Beleg|Kategorien\ncantar|canto|V;PRS;1;SG\ncantar|cantas|V;PRS;2;SG",
        "lemma|1sg present|2sg present|gloss\ncantar|canto|cantas|sing",
        "verb;PRS.1SG;PRS.2SG\ncantar;canto;cantas",
        "|present|\n|1sg|2sg\ncantar|canto|cantas",
        "cantar ‘to sing’\nPresent\n|singular\n1st person|canto\n2nd person|cantas",
        "Conjugation of cantar\n\n|present\n1sg|canto\n2sg|cantas",
        "cantar|I|you (sg.)\npresent|canto|cantas",
        "cantar||singular\npresent|1|canto\n|2|cantas",
    ],
)
def test_other_layouts(text):
    assert rows_of(text) == ["cantar canto V;PRS;1;SG", "cantar cantas V;PRS;2;SG"]


def test_cases_down_and_numbers_across():
    expected = ["stol stol N;NOM;SG", "stol stoly N;NOM;PL", "stol stolu N;GEN;SG", "stol stolů N;GEN;PL"]
    for text in (
        "|sg|pl\nnom|stol|stoly\ngen|stolu|stolů",
        "Case,Singular,Plural\nNominativo,stol,stoly\nGenitiv,stolu,stolů",
        "My nouns\n\nstol|Sg.|Pl.\nNom.|stol|stoly\nGen.|stolu|stolů",
        "nom sg|stol\nnom pl|stoly\ngen sg|stolu\ngen pl|stolů",
    ):
        assert rows_of(text) == expected


def test_several_grids_below_and_beside_each_other():
    below = "|sg|pl\nnom|ko|kot\ngen|kon|\n\n|sg|pl\nnom|ma|mat\ngen|man, main|-"
    beside = "|sg|pl|||sg|pl\nnom|ko|kot||nom|ma|mat\ngen|kon|||gen|man / main|—"
    expected = ["ko ko N;NOM;SG", "ko kot N;NOM;PL", "ko kon N;GEN;SG", "ko  N;GEN;PL", "ma ma N;NOM;SG"]
    expected += ["ma mat N;NOM;PL", "ma man N;GEN;SG", "ma main N;GEN;SG", "ma — N;GEN;PL"]
    assert rows_of(below) == rows_of(beside) == expected


def test_titles_hold_for_the_grids_below_them():
    text = "amar\nIndicative\nPresent\n|sg|pl\n1|amo|amamos\nImperfect\n1|amaba|amábamos\n\n"
    text += "Subjunctive present\n|sg|pl\n1|ame|amemos"
    assert rows_of(text)[::2] == [
        "amar amo V;IND;PRS;1;SG",
        "amar amaba V;IND;PST;IPFV;1;SG",
        "amar ame V;SBJV;PRS;1;SG",
    ]


def test_a_lemma_that_its_forms_do_not_resemble():
    text = "Present\namar\n|sg|pl\n1|amo|amamos\n\nir\n|sg|pl\n1|voy|vamos\n\nHODIERNAL\n|sg|pl\n1|fui|fuimos"
    assert rows_of(text)[::2] == ["amar amo V;PRS;1;SG", "ir voy V;PRS;1;SG", "ir fui V;PRS;1;SG;HODIERNAL"]


def test_forms_that_look_like_headings():
    assert rows_of("sing|sg|pl\n1st|sing|sing\n3rd|sings|sing") == [
        *("sing sing V;1;SG", "sing sing V;1;PL", "sing sings V;3;SG", "sing sing V;3;PL")
    ]
    assert rows_of("singular|plural\nsheep|sheep\ncase|cases")[1::2] == ["sheep sheep N;PL", "case cases N;PL"]
    assert rows_of("root|form|N;SG\nroot|roots|N;PL") == ["root form N;SG", "root roots N;PL"]


def test_ones_own_tags_lose_no_row():
    assert rows_of("ka|kan|obv\nka|kat|pl\nmi|min|obv\nmi|mit|pl")[0] == "ka kan OBV"
    assert rows_of("ka|kan|obv\nka|kat|prox2\nmi|min|obv\nmi|mit|prox2")[1] == "ka kat PROX2"
    assert rows_of("lemma|form|tags\nka|kan|obv") == ["ka kan OBV"]
    assert rows_of("lemma|pl|OBV\nka|kat|kan") == ["ka kat N;PL", "ka kan N;OBV"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lemma,form,gloss\ncantar,canto,I sing\ngato,gatos,cats", "no column says which cell"),
        ("lemma,form,gloss\ncantar,canto,sing", "no column says which cell"),
        ("perro|perros|dogs\ngato|gatos|cats", "no column of tags"),
        ("Met Ana on Monday, recorded verbs, good session\nAsk again, about plurals, soon", "no column of tags"),
        ("ka|#NAME?|N;PL", "line 1: “#NAME.” is what a spreadsheet made"),
        ("|sg|pl\nnom|ka|#N/A", "line 2: “#N/A”"),
        ("cantar,canto,V,PRS,1,SG,rare", "“rare” could be a tag or a note"),
        ("lemma|sg|pl|blah\nka|ka|kat|x", "the heading “blah”"),
        ("|sg|pl\n1|voy|vamos", "Put the lemma above it"),
        ("amar\n|sg\n1|amo\n\nHodiernal\n|sg\n1|amaba", "line 7: an earlier grid has the same cell"),
        ("a|b|N;SG\na|c|N;PL\n|d|N;DU", "line 3: the row has no lemma"),
    ],
)
def test_what_is_not_forms_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        rows_of(text)


def test_each_sheet_has_its_own_layout(tmp_path, caplog):
    sheets = {
        "Nouns": [["lemma", "form", "tags"], ["ka", "kan", "n;obv"], [None, "kat", "N;PL"]],
        "Notes": [["Recorded in May", "with Ana"], ["Check the plurals", "again", "next week"]],
        "Verbs": [["Form", "Stem", "Features"], ["mis", "mi", "V;PST"]],
        "tulu": [[None, "sg", "pl"], [1, "tulen", "tulemme"]],
    }
    entries = paradigms.read(workbook(tmp_path / "a.xlsx", sheets, merged=["A2:A3"]))
    assert [" ".join(entry) for entry in entries] == [
        *("ka kan N;OBV", "ka kat N;PL", "mi mis V;PST", "tulu tulen V;1;SG", "tulu tulemme V;1;PL")
    ]
    assert "“Notes” holds no paradigms" in caplog.text


def test_a_merged_form_fills_each_of_its_cells(tmp_path):
    rows = [["okno"], [None, "singular", "plural"], ["nominative", "okno", "okna"], ["accusative", None, None]]
    entries = paradigms.read(workbook(tmp_path / "a.xlsx", {"Sheet1": rows}, merged=["A1:C1", "B3:B4", "C3:C4"]))
    assert entries[2:] == [("okno", "okno", "N;ACC;SG"), ("okno", "okna", "N;ACC;PL")]


@pytest.mark.parametrize("name", ["table.tsv", "table.csv", "table.xlsx"])
def test_a_downloaded_guess_is_not_a_known_form(tmp_path, caplog, name):
    rows = [("ka", "kat", "N;PL", 0.999), ("ka", "ka", "N;SG", 1.0), ("ka", "kan", "N;DU", 0.0)]
    paradigms.write(tmp_path / name, rows)
    assert [entry.form for entry in paradigms.read(tmp_path / name)] == ["", "ka", ""]
    assert "2 forms are a model's guesses" in caplog.text
    assert paradigms.entries_of(rows) == paradigms.read(tmp_path / name)
    assert [e.form for e in paradigms.read_forms(tmp_path / name).entries(accept_guesses=True)] == ["kat", "ka", "kan"]


@pytest.mark.parametrize("row", [(" ", "a", "N;PL"), ("a", "b"), ("a", None, "N")])
def test_bad_rows_from_a_program(row):
    with pytest.raises(UserError):
        paradigms.entries_of([row])


def test_a_column_of_parts_of_speech():
    assert rows_of("lemma|pos|pl\nka|n|kat\nmi|adjective|mit") == ["ka kat N;PL", "mi mit ADJ;PL"]


FIELDS = st.sampled_from(
    ["", "", "sg", "pl", "nom", "past", "ka", "kat", "lemma", "form", "N;PL", "a b", "-", "1", "("]
)


@settings(max_examples=600)
@given(st.lists(st.lists(FIELDS, max_size=4).map("\t".join), max_size=5).map("\n".join))
def test_any_sheet_is_read_whole_or_refused(text):
    try:
        entries = paradigms.parse(text)
    except UserError as error:
        assert str(error).startswith("The text")
    else:
        assert all(entry.lemma and entry.cell for entry in entries)
