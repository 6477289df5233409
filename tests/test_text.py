import pytest

from morphdemo import UserError
from morphdemo.core import languages
from morphdemo.core.sentences import from_forms
from morphdemo.formats.files import split_lines
from morphdemo.formats.text import Layout
from morphdemo.models.pipeline import tokenize
from morphdemo.tokenizing.learning import learn
from morphdemo.tokenizing.tokenizer import Tokenizer


def texts(text, layout=Layout.PROSE):
    return [sentence.text for sentence in tokenize(split_lines(text), Tokenizer(), "es", layout)]


@pytest.mark.parametrize("word", ["м'яч", "м’яч", "мʼяч", "k’ayb’al", "b'aq'", "a:ka", "well-made", "3,5", "с̌а́й"])
def test_an_unknown_language_keeps_its_words_whole(word):
    assert Tokenizer().tokenize(f"({word}), {word}.").forms == ["(", word, ")", ",", word, "."]


def test_quotation_marks_are_not_letters():
    assert Tokenizer().tokenize("say 'ka ta' now").forms == ["say", "'", "ka", "ta", "'", "now"]


def test_corrections_teach_the_tokenizer():
    taught = from_forms(["d'", "aba", "ten"])
    taught.rows[0].misc = "SpaceAfter=No"
    assert learn([taught]).tokenize("ten d'ola").forms == ["ten", "d'", "ola"]


def test_prose_may_be_wrapped_and_have_headings():
    text = "Capítulo uno\nEl Sr. Pérez vive en una casa muy grande cerca de\nMadrid con su\nhermana. No trabaja.\n\nFin"
    assert texts(text) == [
        "Capítulo uno",
        "El Sr. Pérez vive en una casa muy grande cerca de Madrid con su hermana.",
        "No trabaja.",
        "Fin",
    ]


def test_lines_without_punctuation_are_sentences():
    assert texts("ka ta mi\nsu la") == ["ka ta mi", "su la"]


def test_the_user_can_name_the_layout():
    assert texts("Sí. No.\ny más", Layout.LINES) == ["Sí. No.", "y más"]
    assert texts("ka ta\nMi su", Layout.WRAPPED) == ["ka ta Mi su"]
    assert next(tokenize(["a. b,c"], Tokenizer(), None, Layout.TOKENS)).forms == ["a.", "b,c"]


def test_an_unpaired_quotation_mark_hides_no_sentence_end():
    assert len(texts("”Uno. Dos. Tres. Cuatro ”así”.")) == 4


def test_an_endless_word_is_refused():
    with pytest.raises(UserError, match="limit"):
        texts("a" * 100_000)


@pytest.mark.parametrize("name", ["gl", "glg", "Galician", " galego "])
def test_a_language_by_name_or_code(name):
    assert languages.identify(name) == ("gl", "Galician")


def test_a_language_on_no_list():
    assert languages.identify("Hill Toyish") == ("hill-toyish", "Hill Toyish")
