"""What `tag` makes of the files that people have, and how it marks its own guesses."""

import json

import pytest
from conftest import command

import morphdemo
from morphdemo import UserError
from morphdemo.formats import conllu
from morphdemo.models.library import Library
from morphdemo.models.pipeline import Pipeline
from morphdemo.tagging.tagger import Tagger

TEXT = "Los niños soñaban. Ella cantó."
HALF_LABELLED = (
    "1\tElla\tella\tPRON\t_\tPerson=3\t_\t_\t_\t_\n2\tcantó\t_\tVERB\t_\tMood=Ind\t_\t_\t_\t_\n3\tayer" + "\t_" * 8
)


def as_conllu(tagged):
    return conllu.format_all(item.sentence for item in tagged)


@pytest.mark.parametrize(("saved_as", "named"), [("utf-16", None), ("utf-8-sig", None), ("cp1252", "windows-1252")])
def test_an_encoding_changes_nothing(tmp_path, saved_as, named):
    (tmp_path / "a.txt").write_text(TEXT, encoding=saved_as)
    assert as_conllu(morphdemo.tag_file(tmp_path / "a.txt", "es", encoding=named)) == as_conllu(
        morphdemo.tag(TEXT, "es")
    )


def test_the_taggers_own_output_is_not_gold(tmp_path):
    sentences = [item.sentence for item in morphdemo.tag(TEXT, "es")]
    assert {word.note("Suggested") for sentence in sentences for word in sentence.words} == {"Yes"}
    with pytest.raises(UserError, match="Every label is marked Suggested=Yes"):
        morphdemo.finetune("es", tmp_path / "model", sentences)
    with pytest.raises(UserError, match="Every label is marked Suggested=Yes"):
        morphdemo.evaluate_sentences(sentences, "es")
    sentences[1].words[0].set_guessed(())
    assert morphdemo.evaluate_sentences(sentences, "es").words == 1
    assert "Suggested" not in as_conllu(morphdemo.tag(TEXT, "es", marked=False))


def test_only_the_blanks_that_were_filled_are_guesses():
    filled = as_conllu(morphdemo.tag(HALF_LABELLED, "es", only_blank=True))
    (sentence,) = conllu.parse(filled)
    assert [word.misc for word in sentence.words] == ["_", "Guessed=LEMMA", "Suggested=Yes"]
    assert sentence.without_guesses() == conllu.parse(HALF_LABELLED)[0]
    assert as_conllu(morphdemo.tag(filled.replace("cantar", "xxx"), "es", only_blank=True)) == filled


def test_conllu_plus_keeps_its_columns_on_the_command_line(tmp_path):
    text = "# global.columns = FORM UPOS X:NE\nMaría\t_\tPER\n\nsoñó\t_\tO\n\n"
    (tmp_path / "a.cupt").write_text(text, encoding="cp1252")
    lines = command("tag", tmp_path / "a.cupt", "--lang", "es", "--encoding", "latin-1").stdout.splitlines()
    assert lines[0] == "# global.columns = FORM UPOS X:NE LEMMA FEATS MISC"
    assert lines[1].split("\t")[:3:2] == ["María", "PER"]
    assert lines[3].split("\t")[::5] == ["soñó", "Suggested=Yes"]


@pytest.mark.parametrize(
    "text", ["\\t los gatos\n\\m lo-s gato-s\n\\g the-PL cat-PL\n", "text\ttranslation\nlos gatos\tthe cats\n"]
)
def test_interlinear_text_is_read_as_what_it_is(text):
    (tagged,) = morphdemo.tag(text, "es")
    assert [(word.form, word.upos) for word in tagged.sentence.words] == [("los", "DET"), ("gatos", "NOUN")]


@pytest.mark.parametrize("text", ['<?xml version="1.0"?>\n<TEI><p>Hola.</p></TEI>', "<html><body>Hola.</body></html>"])
def test_other_xml_is_refused_by_name(text):
    with pytest.raises(UserError, match="is XML"):
        morphdemo.tag(text, "es")


def test_text_in_no_known_language_gets_no_labels(monkeypatch):
    monkeypatch.setattr(Tagger, "identify", lambda _, sentences: [{"und": 0.7, "es": 0.3}] * len(sentences))
    (tagged,) = morphdemo.tag("Ka del mi.")
    assert [(word.form, word.lemma, word.upos) for word in tagged.sentence.words[:2]] == [
        ("Ka", "_", "_"),
        ("del", "_", "_"),
    ]
    assert "Suggested" not in as_conllu([tagged])
    record = json.loads(json.dumps(tagged.to_json()))
    assert (record["lang"], record["words"][0]["upos"]) == ("und", None)
    assert next(Pipeline(Library.of(), nearest=True).run_sentences([tagged.sentence])).lang == "es"


@pytest.mark.parametrize(
    ("name", "code"), [("pt-BR", "pt"), ("es_MX", "es"), ("Slovene", "sl"), ("Farsi", "fa"), ("ekk", "et")]
)
def test_a_language_by_a_regional_code_or_its_usual_name(name, code):
    assert Library.of().find("tagger", name)[1] == code


def test_ga_is_not_irish():
    assert Library.of().find("tagger", "ga")[1] == "ga"
    with pytest.raises(UserError, match="no tagger for Ga"):
        morphdemo.tag("Mi ba.", "Ga")
