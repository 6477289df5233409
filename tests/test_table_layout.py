"""Tables as a grammar prints them, and as people define them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphdemo import UserError
from morphdemo.core.cell_labels import describe
from morphdemo.core.cells import make_cell
from morphdemo.core.definitions import expand, in_words, own_tags
from morphdemo.inflection.layout import arrange

POLISH_PAST = "V; PST; 1 2 3; SG; MASC FEM\nV; PST; 3; SG; NEUT\nV; PST; 1 2 3; PL\nV; PST; 1 2 3; PL; MASC; HUM"
RUSSIAN_ADJECTIVE = """ADJ; NOM GEN DAT ESS INS; SG; MASC FEM NEUT
ADJ; NOM GEN DAT ESS INS; PL
ADJ; ACC; SG; FEM NEUT
ADJ; ACC; SG; MASC; ANIM INAN
ADJ; ACC; PL; ANIM INAN"""
CHOICES = [
    ("", "IND", "IMP", "V.PTCP"),
    ("", "PRS", "PST", "PST;IPFV"),
    ("", "1", "2", "3", "NOM", "ACC", "NOM/ACC"),
    ("", "SG", "PL", "SG/PL"),
    ("", "MASC", "FEM", "MASC+FEM", "MASC;HUM", "ANIM"),
    ("", "", "DEF", "PSS1S", "ARGAC3S", "LGSPEC1", "FORM", "OBV", "PRIM(3,BANTU5)"),
]
TABLES = st.sets(
    st.tuples(*map(st.sampled_from, CHOICES)).map(lambda tags: make_cell(";".join(["V", *tags]))), max_size=40
)


def test_the_polish_past_is_no_staircase():
    (block,) = arrange(expand(POLISH_PAST), "pl")
    assert block.rows == ["1st person", "2nd person", "3rd person"]
    assert [names[1] for names in block.column_names] == [
        *("masculine", "feminine", "neuter", "masculine personal", "other genders")
    ]
    assert block.gaps == 2  # there is no neuter "I" or "you"


def test_a_form_that_serves_for_several_runs_across_them():
    (block,) = arrange(expand(RUSSIAN_ADJECTIVE), "ru")
    assert block.rows[3:6] == ["accusative animate", "accusative inanimate", "prepositional"]
    assert block.gaps == 0
    sizes = {box.cell or box.heading: (box.height, box.width) for box in block.boxes()}
    assert (sizes["ADJ;ACC;SG;FEM"], sizes["singular"], sizes["plural"]) == ((2, 1), (1, 3), (2, 1))


def test_subjects_run_down_and_objects_across():
    (block,) = arrange(make_cell(f"V;PRS;NOM({s},SG);ACC({o},SG)") for s in "123" for o in "123" if s != o)
    assert block.columns == ["object 1sg", "object 2sg", "object 3sg"]


@pytest.mark.parametrize(
    ("cell", "lang", "name"),
    [
        ("N;ESS;SG", "ru", "prepositional, singular"),
        ("N;ESS;SG", "cs", "locative, singular"),
        ("N;ESS;SG", "krl", "essive, singular"),
        ("V;SBJV;PST;LGSPEC1", "es", "subjunctive, past, in -ra"),
        ("V;IND;PST;PFV", "es", "indicative, preterite"),
        ("V;ACT;1;SG;LGSPEC1", "ar", "active, jussive, 1st person, singular"),
        ("V;PST;PRF", "ar", "perfect"),
        ("V;PRS;INTR", "klr", "present, intransitive"),
        ("V;PRS;INTR", "tr", "present, interrogative"),
        ("N;PST;SG;2P", "tr", "past, singular, subject 2pl"),
    ],
)
def test_cells_have_their_languages_names(cell, lang, name):
    assert describe(cell, lang) == name


@given(TABLES, st.sampled_from(["", "pl", "ru"]))
def test_every_cell_is_printed_once_and_every_place_is_covered_once(cells, lang):
    blocks = arrange(cells, lang)
    assert sorted(box.cell for block in blocks for box in block.boxes() if box.cell) == sorted(cells)
    for block in blocks:
        places = [(b.row + i, b.column + j) for b in block.boxes() for i in range(b.height) for j in range(b.width)]
        assert len(places) == len(set(places)) == (block.heading_rows + len(block.rows)) * (1 + len(block.columns))


@given(TABLES, st.sampled_from(["", "ru", "es", "sw", "lv"]))
def test_a_definition_that_is_shown_means_the_same_cells(cells, lang):
    assert set(expand(in_words(cells, lang), lang)) == cells


def test_tables_are_defined_in_words():
    cells = expand("Noun; essive, obviative; sg., pl.\n\nverb; imperfect; 1st person, 2nd person")
    assert cells == ["N;ESS;SG", "N;ESS;PL", "N;SG;OBVIATIVE", "N;PL;OBVIATIVE", "V;PST;IPFV;1", "V;PST;IPFV;2"]
    assert own_tags(cells) == ["OBVIATIVE"]
    assert expand("noun; prepositional", "ru") == ["N;ESS"]
    assert expand("n; nom gen; 1st-person") == expand("N; NOM GEN; 1")


def test_a_definition_that_cannot_be_used():
    with pytest.raises(UserError, match="Begin line 2 with a part of speech"):
        expand("noun; plural\ngenitive; plural")
    with pytest.raises(UserError, match="the limit is 2,000"):
        expand("N; " + "; ".join(f"A{n} B{n}" for n in range(40)))
