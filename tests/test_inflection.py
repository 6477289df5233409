"""The bundled inflectors, and the layout of tables."""

import random
from itertools import permutations

import pytest

import morphdemo
from morphdemo import UserError
from morphdemo.core.cells import Entry
from morphdemo.inflection import printing
from morphdemo.inflection.layout import arrange, with_gaps_filled
from morphdemo.inflection.shape_learning import Evidence, learn_shapes


def test_the_whole_conjugation():
    table = morphdemo.inflect("soñar", "es", known=[("soñar", "sueño", "V;IND;PRS;1;SG")])
    present = [table.cells[f"V;IND;PRS;{person};{number}"].form for number in ("SG", "PL") for person in "123"]
    assert present[:2] + present[3:5] == ["sueño", "sueñas", "soñamos", "soñáis"]
    assert len(table.cells) == 70
    assert next(iter(table.cells)) == "V;IND;PRS;1;SG"
    assert "Indicative present" in printing.as_text(table)
    assert r"1st person & sueño & \textit{soñamos}" in printing.as_latex(table)


def test_a_noun_gets_no_verb_table():
    assert {cell: filled.form for cell, filled in morphdemo.inflect("gato", "es").cells.items()} == {
        "N;SG": "gato",
        "N;PL": "gatos",
    }


@pytest.mark.parametrize("lemma", ["lugar", "mujer", "amor"])
def test_a_common_noun_that_looks_like_a_verb_is_a_noun(lemma):
    assert morphdemo.inflect(lemma, "es").pos == "N"


def test_scattered_forms_show_tables_larger_than_the_complete_ones():
    def forms(lemma, tenses):
        return [Entry(lemma, lemma, f"V;{tense};{person};SG") for tense in tenses for person in "123"]

    rng, stems = random.Random(0), ["".join(letters) for letters in permutations("bdklm", 3)]
    sampled = [forms(stem + end, tenses) for stem in stems for end, tenses in (("a", ["PST"]), ("u", ["PST", "PRS"]))]
    entries = [entry for table in sampled for entry in table if rng.random() < 0.7]
    shapes = learn_shapes("xx", Evidence(entries, tables=forms("mimma", ["PST"])))
    assert [len(shapes.guess(lemma)[1]) for lemma in ("tosa", "tosu")] == [3, 6]


def test_the_part_of_speech_can_be_chosen():
    assert morphdemo.inflect("rojo", "es", pos="adj").cells["ADJ;PL;FEM"].form == "rojas"
    assert morphdemo.inflect("robiť", "sk").cells["V;IND;PRS;1;SG"].form == "robím"
    with pytest.raises(UserError, match="no data for verbs"):
        morphdemo.inflect("бар", "ba", pos="V")


def test_a_perfective_verb_has_no_present():
    has_present = {lemma: "V;PRS;1;SG" in morphdemo.inflect(lemma, "ru").cells for lemma in ("говорить", "сказать")}
    assert has_present == {"говорить": True, "сказать": False}


def test_known_forms_stay_and_teach():
    known = [
        ("plontar", "pluento", "V;IND;PRS;1;SG"),
        ("plontar", "plonto", "V;IND;PRS;1;SG"),
        ("plontar", "-", "V;NFIN"),
    ]
    cells = morphdemo.inflect("plontar", "es", known=known).cells
    assert (cells["V;IND;PRS;1;SG"].forms, cells["V;NFIN"].forms) == (["pluento", "plonto"], ["—"])
    assert cells["V;IND;PRS;2;SG"].form == "pluentas"
    plain = morphdemo.inflect("plontar", "es", known=known[1:2]).cells
    assert plain["V;IND;PRS;2;SG"].form == "plontas"


@pytest.mark.parametrize(
    ("lemma", "form"),
    [("  cantar ", "cantamos"), ("Cantar", "Cantamos"), ("CANTAR", "CANTAMOS"), ("ŋaʕtar", "ŋaʕtamos")],
)
def test_lemmas_as_they_are_typed(lemma, form):
    assert morphdemo.inflect(lemma, "es").cells["V;IND;PRS;1;PL"].form == form


def test_a_lemma_is_found_with_or_without_dictionary_marks():
    for lemma in ("amīca", "amica"):
        assert morphdemo.inflect(lemma, "la", pos="N", known=[("amīca", "amīcae", "N;GEN;SG")]).cells["N;GEN;SG"].given


def test_a_finnish_verb_comes_in_small_blocks():
    table = morphdemo.inflect("puhua", "fi")
    blocks = arrange(table.cells)
    assert len(table.cells) > 100
    assert max(len(block.columns) for block in blocks) <= 4
    assert sorted(cell for block in blocks for row in block.cells for cell in row if cell) == sorted(table.cells)


def test_cases_come_in_a_grammars_order():
    (block,) = arrange(f"N;{case};{number}" for case in ("INS", "ACC", "NOM", "GEN") for number in ("PL", "SG"))
    assert (block.rows, block.columns) == (
        ["nominative", "genitive", "accusative", "instrumental"],
        ["singular", "plural"],
    )


def test_gaps_in_a_sample_of_cells_are_filled():
    assert set(with_gaps_filled(["V;PRS;1;SG", "V;PST;2;SG", "V;IMP;2;SG"])) == {
        "V;PRS;1;SG",
        "V;PRS;2;SG",
        "V;PST;1;SG",
        "V;PST;2;SG",
        "V;IMP;2;SG",
    }
