"""Common but irregular words. One that the bundled models get wrong stays here, as a strict expected failure."""

import pytest

import morphdemo

STILL_WRONG = pytest.mark.xfail(strict=True, raises=AssertionError, reason="the bundled models get it wrong")


@pytest.mark.parametrize(
    ("lang", "text", "form", "lemma", "person", "number"),
    [
        pytest.param("es", "¿Sueñas con el mar?", "Sueñas", "soñar", "2", "Sing", marks=STILL_WRONG),
        pytest.param("es", "Tú sueñas con el mar.", "sueñas", "soñar", "2", "Sing", marks=STILL_WRONG),
        ("is", "Við tölum íslensku.", "tölum", "tala", "1", "Plur"),
    ],
)
def test_a_verb_whose_stem_changes(lang, text, form, lemma, person, number):
    word = next(word for word in morphdemo.tag(text, lang)[0].to_json()["words"] if word["form"] == form)
    assert (word["upos"], word["lemma"]) == ("VERB", lemma)
    assert (word["feats"].get("Person"), word["feats"].get("Number")) == (person, number)


@STILL_WRONG
def test_all_persons_of_soñar():
    cells = morphdemo.inflect("soñar", "es").cells
    present = [cells[f"V;IND;PRS;{person};{number}"].form for number in ("SG", "PL") for person in "123"]
    assert present == ["sueño", "sueñas", "sueña", "soñamos", "soñáis", "sueñan"]


def test_a_prefixed_perfective_has_no_present():
    assert "V;PRS;1;SG" in morphdemo.inflect("переписывать", "ru").cells
    assert "V;PRS;1;SG" not in morphdemo.inflect("переписать", "ru").cells
