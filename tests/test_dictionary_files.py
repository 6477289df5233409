"""Dictionaries as FLEx, Toolbox and spreadsheets save them."""

import pytest
from fieldwork_samples import GLOSSED, source

from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import MorphType
from morphdemo.errors import UserError
from morphdemo.formats import dictionaries, editable_tables
from morphdemo.formats.corpora import ReadOptions


def form(text, lang="qaa"):
    return f'<form lang="{lang}"><text>{text}</text></form>'


def sense(category, gloss):
    glosses = f'<gloss lang="en"><text>{gloss}</text></gloss><gloss lang="es"><text>algo</text></gloss>'
    return f'<sense><grammatical-info value="{category}"/>{glosses}</sense>'


LIFT = f"""<?xml version="1.0"?><!-- <note> --><lift version="0.13">
<entry id="1" order="2"><lexical-unit>{form("miran")}</lexical-unit><variant>{form("mirn")}</variant>
{sense("Nom", "bird")}{sense("Verbe intransitif", "fly")}</entry>
<entry id="2"><lexical-unit>{form("tola")}</lexical-unit><citation>{form("tolar")}</citation>
<sense><grammatical-info value="vt"/><definition>{form("to <span>sing</span>", "en")}</definition></sense></entry>
<entry id="3"><lexical-unit>{form("ek")}</lexical-unit><trait name="morph-type" value="suffix"/>
{sense("", "PL")}</entry>
<entry id="4"><lexical-unit>{form("mirnek")}</lexical-unit>
<relation type="_component-lexeme" ref="1"><trait name="variant-type" value="Plural"/></relation></entry>
<entry id="5" dateDeleted="2020-01-01"><lexical-unit>{form("gone")}</lexical-unit></entry></lift>"""

MDF = r"""\_sh v3.0  400  MDF 4.0

\lx miran
\hm 2
\ps n.masc
\sn 1
\ge bird
\sn 2
\ge
\de toy
kite
\ps vi
\ge fly
\va mirn
\pdl Obl, pl
\pdv -ek, mirnek
\pdl Voc
\pdv
\se miran tola
\ps n
\re songbird
\pdl Obl
\pdv miran tolak

\lx -uk
\ps sfx
\re *
\de place

\lx tola
\ps n
\pdl Pl
\pdv -ek
\1s tolan
"""


def senses(lexemes):
    return [(lexeme.morph_type.marked(lexeme.headword), lexeme.upos, lexeme.gloss) for lexeme in lexemes]


def test_lift():
    lexemes = dictionaries.read(source(LIFT))
    expected = [("miran", "NOUN", "bird"), ("miran", "VERB", "fly"), ("tolar", "VERB", "to sing"), ("-ek", "", "PL")]
    assert senses(lexemes) == expected
    assert (lexemes[0].homograph, lexemes[0].variants, lexemes[2].variants) == ("2", ("mirn",), ("tola",))
    assert lexemes[0].forms == (Entry("miran", "mirnek", "N;PL"),)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_mdf(newline):
    file = dictionaries.open_dictionary(source(MDF.replace("\n", newline)))
    lexemes = file.lexemes({"vi": "AUX"})
    assert senses(lexemes) == [
        ("miran", "NOUN", "bird"),
        ("miran", "NOUN", "toy kite"),
        ("miran", "AUX", "fly"),
        ("miran tola", "NOUN", "songbird"),
        ("-uk", "", "place"),
        ("tola", "NOUN", ""),
    ]
    cells = {(form, cell) for form in ("miranek", "mirnek") for cell in ("N;OBL", "N;PL")}
    assert {entry[1:] for entry in lexemes[0].forms} == cells
    # Whether `-ek` replaces the last vowel of `tola` cannot be told.
    assert (lexemes[-1].forms, file.unjoined) == ((Entry("tola", "tolan", "N;PSS1S"),), 1)


@pytest.mark.parametrize(
    "table",
    [
        "lemma\tpos\tgloss\nmiran\tNOUN\tbird\n-ek\t\tPL\nnull\tVERB\tsee, look\n",
        '\ufeffWords;;\r\n;;\r\nEnglish;Part of speech;Qaan\r\nbird;n;miran\r\nPL;;\'-ek\r\n"see, look";vt;null\r\n',
        "miran\tbird\tn\n-ek\tPL\t\nnull\tsee, look\tvt\n",
        editable_tables.new_file(
            ".xlsx",
            ["Headword", "POS", "Meaning"],
            [["miran", "n", "bird"], ["-ek", "", "PL"], ["null", "v", "see, look"]],
        ),
    ],
    ids=["tsv", "from Excel", "no heading", "xlsx"],
)
def test_sheets(table):
    lexemes = dictionaries.read(source(table, "words.csv"))
    assert senses(lexemes) == [("miran", "NOUN", "bird"), ("-ek", "", "PL"), ("null", "VERB", "see, look")]
    assert lexemes[1].morph_type == MorphType.SUFFIX


def test_a_sheet_may_lack_glosses_and_have_inflected_forms():
    (lexeme,) = dictionaries.read(source("lemma\tpos\tplural\tnotes\nmiran\tNOUN\tmirnek\trare\n"))
    assert (lexeme.gloss, lexeme.forms) == ("", (Entry("miran", "mirnek", "N;PL"),))


def test_what_is_written_reads_back():
    lexemes = dictionaries.open_dictionary(source(LIFT)).lexemes({"vt": "AUX"})
    sheet = editable_tables.new_file(".csv", dictionaries.HEADING, dictionaries.rows(lexemes))
    assert senses(dictionaries.read(source(sheet, "words.csv"))) == senses(lexemes)


@pytest.mark.parametrize("name", ["toolbox", "flextext", "csv", "cldf"])
def test_a_text_is_no_dictionary(name):
    with pytest.raises(UserError, match=r"not a LIFT dictionary|No dictionary entries"):
        dictionaries.read(GLOSSED[name])


def test_faults_name_their_place():
    with pytest.raises(UserError, match=r"line 3: “#NAME\?”"):
        dictionaries.read(source("lemma,pos\nmiran,n\n#NAME?,sfx\n", "words.csv"))
    with pytest.raises(UserError, match=r"line 2: .* encoding"):
        dictionaries.read(source("\\lx a\n\\ge bär\n".encode("cp1252")))


def test_inflected_forms_are_no_dictionary():
    forms = source("miran\tmiranek\tN;PL\ntola\ttolam\tV;PST\n")
    assert not dictionaries.is_dictionary(forms, ReadOptions())
    with pytest.raises(UserError, match="No dictionary entries"):
        dictionaries.read(forms)
