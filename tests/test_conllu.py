import pytest
from samples import TREEBANK

from morphdemo import UserError
from morphdemo.core.guesses import gold_sentences
from morphdemo.core.tags import format_feats
from morphdemo.formats import conllu


def test_a_file_comes_back_byte_for_byte(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_bytes(TREEBANK.encode())
    assert conllu.format_all(conllu.read(path)).encode() == path.read_bytes()


def test_ranges_and_empty_nodes_are_not_words():
    first, second = conllu.parse(TREEBANK)
    assert first.forms == ["Vou", "a", "o", "mar", "10 000", "veces", "."]
    assert first.spelled() == first.text
    assert second.forms == ["_", "#", '"', "a\u2028b"]
    assert second.words[3].tag is None


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TREEBANK,
        TREEBANK.replace("\n", "\r\n"),
        TREEBANK.rstrip("\n"),
        "\n\n" + TREEBANK.replace("\n\n", "\n \t\n\n"),
    ],
    ids=["bom", "crlf", "no last line", "extra lines"],
)
def test_ordinary_slips_read_as_the_clean_file(tmp_path, saved):
    (tmp_path / "a").write_bytes(saved.encode())
    assert conllu.read(tmp_path / "a") == conllu.parse(TREEBANK)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2-3\t", "03-Feb\t", "line 9: .*date"),
        ("2-3\t", "2-30\t", "line 9: .*reaches word 30"),
        ("4\tmar\tmar", "4\tmar", "line 13: expected 10 columns"),
        ("6\tveces", "9\tveces", "line 15: expected the id 6"),
        ("Number=Plur", "Plural", "line 15: features are written"),
        ("\n\n# sent_id = two", "\n# sent_id = two", "line 17: .*blank line"),
    ],
)
def test_a_broken_line_is_named(old, new, message):
    with pytest.raises(UserError, match=f"a.conllu, {message}"):
        conllu.parse(TREEBANK.replace(old, new), "a.conllu")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_other_encodings_are_named_as_the_cause(tmp_path, encoding):
    (tmp_path / "a").write_bytes("1\tsoñar\t_\t_\t_\t_\t_\t_\t_\t_\n".encode(encoding))
    with pytest.raises(UserError, match="UTF-8"):
        conllu.read(tmp_path / "a")


PLUS = [
    "# global.columns = ID FORM LEMMA UPOS\n1\tHens\then\tNOUN\n\n# a = b\n1\tGo\t_\t_\n\n",
    "#global.columns =  UPOS FORM X:NE LEMMA\nNOUN\tHens\tB|5% a\then\n\n_\tGo\t_\t_\n\n",
    "# global.columns = ID FORM UPOS LEMMA XPOS FEATS HEAD DEPREL DEPS MISC X:NE\n"
    "1\tHens\tNOUN\then\t_\t_\t0\troot\t_\tSpaceAfter=No\tO\n\n1\tGo" + "\t_" * 8 + "\t*\n\n",
]


@pytest.mark.parametrize("text", PLUS)
def test_conllu_plus_is_read_by_its_columns_and_keeps_them(text):
    first, second = sentences = conllu.parse(text)
    assert (first.words[0].form, first.words[0].lemma, first.words[0].upos) == ("Hens", "hen", "NOUN")
    assert second.forms == ["Go"]
    assert conllu.format_all(sentences) == "".join(conllu.format_each(sentences)) == text


def test_conllu_plus_gains_the_columns_that_new_labels_need():
    sentences = conllu.parse(PLUS[1])
    sentences[1].words[0].feats = "Mood=Imp"
    assert conllu.format_all(sentences).splitlines() == [
        "# global.columns = UPOS FORM X:NE LEMMA FEATS",
        *("NOUN\tHens\tB|5% a\then\t_", "", "_\tGo\t_\t_\tMood=Imp", ""),
    ]


def test_plain_and_plus_files_join_without_loss():
    sentences = conllu.parse(TREEBANK) + conllu.parse(PLUS[1]) + conllu.parse(PLUS[2])
    joined = conllu.format_all(sentences)
    assert joined.count("global.columns") == 1
    assert [sentence.rows for sentence in conllu.parse(joined)] == [sentence.rows for sentence in sentences]


def test_a_row_that_lacks_a_declared_column_is_named():
    with pytest.raises(UserError, match=r"line 2: expected 4 columns .* CoNLL-U Plus"):
        conllu.parse(PLUS[0].replace("\then", ""))


def test_guesses_are_not_gold():
    row = "\tsoñé\tsoñar\tVERB\t_\tTense=Past\t_\t_\t_\t"
    (sentence,) = gold_sentences(conllu.parse(f"1{row}Suggested=Yes\n2{row}Guessed=LEMMA|A=b\n3{row}_\n"))
    assert [(word.lemma, word.upos, word.feats, word.misc) for word in sentence.words] == [
        ("_", "_", "_", "_"),
        ("_", "VERB", "Tense=Past", "A=b"),
        ("soñar", "VERB", "Tense=Past", "_"),
    ]
    with pytest.raises(UserError, match="Every label is marked Suggested=Yes"):
        gold_sentences(conllu.parse(f"1{row}Suggested=Yes\n"))


def test_an_endless_sentence_is_refused():
    with pytest.raises(UserError, match="limit is 2,000"):
        conllu.parse("".join(f"{i}\ta" + "\t_" * 8 + "\n" for i in range(1, 3000)))


def test_features_sort_without_regard_to_case():
    assert (
        format_feats({"NumType": "Card", "PronType": "Rel,Int", "Number": "Sing"})
        == "Number=Sing|NumType=Card|PronType=Int,Rel"
    )
