"""What the inflector makes of lemmas and tags as people type them."""

from dataclasses import replace

import pytest

import morphdemo
from morphdemo import UserError
from morphdemo.core.casing import Case, Casing
from morphdemo.core.cells import Entry
from morphdemo.inflection import adaptation, phrases
from morphdemo.models.library import Library


def inflector_of(lang):
    return Library.of().find("inflector", lang)[0].inflector


@pytest.mark.parametrize(
    ("lang", "lemma", "tags", "tag"),
    [("es", "gato", "N;PLURAL", "PLURAL"), ("es", "cantar", "V;IND;FUTR;1;SG", "FUTR"), ("ru", "стол", "N;DU", "DU")],
)
def test_a_tag_that_the_model_never_met_is_named(lang, lemma, tags, tag):
    (filled,) = morphdemo.fill([(lemma, "", tags)], lang)
    assert (filled.confidence, filled.alternatives) == (0, [])
    assert f"the tag {tag} " in filled.warning


def test_a_cell_that_no_table_has_gets_no_confident_form():
    (filled,) = morphdemo.fill([("cantar", "", "V;PL")], "es")
    assert filled.confidence <= 0.5
    assert "no cell V;PL" in filled.warning


def test_what_goes_without_saying_need_not_be_said():
    asked = [("cantar", "", "V;PRS;1;PL"), ("cantar", "", "imperfect 1pl")]
    assert [(f.form, f.warning) for f in morphdemo.fill(asked, "es")] == [("cantamos", ""), ("cantábamos", "")]
    cells = morphdemo.inflect("стол", "ru", known=[("стол", "столу", "prepositional singular")]).cells
    assert (cells["N;ESS;SG"].form, cells["N;ESS;SG"].given) == ("столу", True)
    assert "N;SG;PREP" not in cells


def test_an_empty_known_form_adds_its_cell():
    assert "N;DU" in morphdemo.inflect("gato", "es", known=[("gato", "", "N;DU")]).cells


def test_a_tables_own_guesses_do_not_come_back_as_known():
    table = morphdemo.inflect("gato", "es", known=[("gato", "gato", "N;SG")])
    again = morphdemo.inflect("gato", "es", known=table.rows())
    assert {cell: filled.given for cell, filled in again.cells.items()} == {"N;SG": True, "N;PL": False}


@pytest.mark.parametrize(("lemma", "form"), [("KAPI", "KAPILAR"), ("DİL", "DİLLER"), ("Irk", "Irklar")])
def test_turkish_capitals(lemma, form):
    assert morphdemo.fill([(lemma, "", "N;NOM;PL")], "tr")[0].form == form


def test_greek_capitals_have_no_accent():
    assert Casing("λογυς").apply(Case.CAPITALS, "λόγου") == "ΛΟΓΟΥ"


def test_a_script_of_capitals_is_left_alone():
    syllables = "ᎠᎦᎭᎳᎹᎾ"
    lemmas = [first + second + "Ꮣ" for first in syllables for second in syllables]
    entries = [Entry(lemma, lemma + "Ꭲ", "V;PST") for lemma in lemmas]
    inflector = adaptation.adapt(inflector_of("es"), "es", "chr", entries[1:], adaptation.QUICK)
    assert inflector.paradigms("chr", lemmas[:1])[0].cells["V;PST"].form == entries[0].form


@pytest.mark.parametrize(
    ("lang", "lemma", "tags", "form"),
    [
        ("en", "look after", "V;PST", "looked after"),
        ("fr", "se demander", "V;IND;PRS;3;SG", "se demande"),
        ("fr", "se laver", "V;IND;PRS;3;SG", "se lave"),
        ("fr", "pomme de terre", "N;PL", "pommes de terre"),
        ("es", "casa de campo", "N;PL", "casas de campo"),
    ],
)
def test_a_phrase_of_a_kind_never_learnt_is_inflected_on_its_head_with_doubt(lang, lemma, tags, form):
    inflector = inflector_of(lang)
    assert morphdemo.fill([(lemma, "", tags)], lang)[0].confidence <= 0.5
    inflector = replace(inflector, orthographies={lang: replace(inflector.orthographies[lang], phrases=[])})
    (filled,) = inflector.fill(lang, [(lemma, tags)], inflector.known_forms(lang))
    assert (filled.form, filled.confidence <= 0.5) == (form, True)


def test_only_common_kinds_of_phrase_count_as_learnt():
    entries = [Entry(f"{stem} kar", "", "V;PST") for stem in "abcde"] + [Entry("a-b", "", "N;PL")]
    assert phrases.learnable_kinds(entries) == ["V "]


@pytest.mark.parametrize("lemma", ["", " \t"])
def test_an_empty_lemma_is_refused(lemma):
    with pytest.raises(UserError, match="Give a lemma"):
        morphdemo.inflect(lemma, "es")
    with pytest.raises(UserError, match="Give a lemma"):
        morphdemo.fill([(lemma, "", "N;PL")], "es")


@pytest.mark.parametrize(
    ("lang", "known", "changed", "unchanged"),
    [
        (
            "fr",
            ("baller", "birai", "V;IND;FUT;1;SG"),
            {"V;IND;FUT;1;PL": "birons", "V;COND;3;PL": "biraient"},
            {"V;IND;PRS;1;PL": "ballons", "V;NFIN": "baller"},
        ),
        (
            "es",
            ("desollar", "desuello", "V;IND;PRS;1;SG"),
            {"V;IND;PRS;3;PL": "desuellan", "V;SBJV;PRS;2;SG": "desuelles"},
            {"V;IND;PRS;1;PL": "desollamos"},
        ),
    ],
)
def test_a_typed_stem_spreads_to_the_cells_that_share_it(lang, known, changed, unchanged):
    cells = morphdemo.inflect(known[0], lang, pos="V", known=[known]).cells
    assert {cell: cells[cell].form for cell in changed | unchanged} == changed | unchanged


@pytest.mark.parametrize(
    ("lemma", "form"),
    [("aufwachen", "wacht auf"), ("vorlesen", "liest vor"), ("mitkommen", "kommt mit"), ("verstehen", "versteht")],
)
def test_a_separable_prefix_follows_its_verb(lemma, form):
    assert morphdemo.fill([(lemma, "", "V;IND;PRS;3;SG")], "de")[0].form == form
