"""Common but irregular words. One that the bundled models get wrong stays here, as a strict expected failure."""

import pytest
from projects import add_text, view

import morphdemo
from annotate.project import Workspace

STILL_WRONG = pytest.mark.xfail(strict=True, raises=AssertionError, reason="the bundled models get it wrong")


@pytest.mark.parametrize(
    ("lang", "text", "form", "lemma", "person", "number"),
    [
        ("es", "¿Sueñas con el mar?", "Sueñas", "soñar", "2", "Sing"),
        ("es", "Tú sueñas con el mar.", "sueñas", "soñar", "2", "Sing"),
        ("is", "Við tölum íslensku.", "tölum", "tala", "1", "Plur"),
    ],
)
def test_a_verb_whose_stem_changes(lang, text, form, lemma, person, number):
    word = next(word for word in morphdemo.tag(text, lang)[0].to_json()["words"] if word["form"] == form)
    assert (word["upos"], word["lemma"]) == ("VERB", lemma)
    assert (word["feats"].get("Person"), word["feats"].get("Number")) == (person, number)


def test_all_persons_of_soñar():
    cells = morphdemo.inflect("soñar", "es").cells
    present = [cells[f"V;IND;PRS;{person};{number}"].form for number in ("SG", "PL") for person in "123"]
    assert present == ["sueño", "sueñas", "sueña", "soñamos", "soñáis", "sueñan"]


def test_a_prefixed_perfective_has_no_present():
    assert "V;PRS;1;SG" in morphdemo.inflect("переписывать", "ru").cells
    assert "V;PRS;1;SG" not in morphdemo.inflect("переписать", "ru").cells


@pytest.mark.parametrize(
    ("lang", "text", "lemma", "upos"),
    [
        pytest.param("fr", "Tu bois du lait.", "boire", "VERB", marks=STILL_WRONG),
        pytest.param("it", "Uomini bevono vino.", "bere", "VERB", marks=STILL_WRONG),
        ("it", "Io vado a scuola.", "andare", "VERB"),
        ("pt", "Os cães dormem.", "cão", "NOUN"),
    ],
)
def test_a_common_word_with_another_stem(lang, text, lemma, upos):
    word = morphdemo.tag(text, lang)[0].sentence.words[1]
    assert (word.lemma, word.upos) == (lemma, upos)


@pytest.mark.parametrize(("text", "lemma"), [("Ayúdame con la maleta.", "ayudar"), ("Cuéntale la historia.", "contar")])
def test_a_word_that_a_pronoun_is_attached_to_is_a_verb(tmp_path, text, lemma):
    word = morphdemo.tag(text, "es")[0].sentence.words[0]
    assert (word.lemma, word.upos) == (lemma, "VERB")
    project = Workspace(tmp_path).create("Spanish")
    add_text(project, text)
    suggested = view(project, 1).words[0].suggestion.values
    assert (suggested.lemma, suggested.tag) == (word.lemma, word.tag)
