"""The bundled taggers."""

import unicodedata

import pytest
from samples import TREEBANK

import morphdemo
from morphdemo import UserError
from morphdemo.core import languages
from morphdemo.formats import conllu
from morphdemo.models.library import Library


def words(text, lang=None, **options):
    return [word for one in morphdemo.tag(text, lang, **options) for word in one.to_json()["words"]]


@pytest.mark.parametrize(
    ("lang", "text", "form", "lemma", "person", "number"),
    [
        ("es", "¿Cantas en el coro?", "Cantas", "cantar", "2", "Sing"),
        ("es", "Mañana comemos en casa.", "comemos", "comer", "1", "Plur"),
        ("ca", "Tu parles molt bé.", "parles", "parlar", "2", "Sing"),
        ("fr", "Vous préparez la soupe.", "préparez", "préparer", "2", "Plur"),
        ("it", "Io compro il pane.", "compro", "comprare", "1", "Sing"),
        ("pt", "Tu falas muito bem.", "falas", "falar", "2", "Sing"),
        ("ro", "Noi lucrăm în oraș.", "lucrăm", "lucra", "1", "Plur"),
        ("ru", "Ты читаешь книгу.", "читаешь", "читать", "2", "Sing"),
        ("cs", "Co děláte večer?", "děláte", "dělat", "2", "Plur"),
        ("is", "Við borðum fisk.", "borðum", "borða", "1", "Plur"),
        ("fi", "Sinä puhut hyvin suomea.", "puhut", "puhua", "2", "Sing"),
        ("et", "Ma elan väikeses majas.", "elan", "elama", "1", "Sing"),
    ],
)
def test_everyday_sentences(lang, text, form, lemma, person, number):
    word = next(word for word in words(text, lang) if word["form"] == form)
    assert (word["upos"], word["lemma"], word["feats"]["Person"], word["feats"]["Number"]) == (
        "VERB",
        lemma,
        person,
        number,
    )


def test_each_feature_has_its_own_confidence():
    for word in words("Las niñas cantaban canciones.", "es"):
        sure = word["confidence"]
        assert sure["feats"].keys() == word["feats"].keys()
        assert all(0 < sure["tag"] <= value + 1e-3 <= 1.002 for value in (sure["upos"], *sure["feats"].values()))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("es", "Dámelo antes del lunes", "Da me lo antes de el lunes"),
        ("ca", "Veig l'home", "Veig l' home"),
        ("ca", "Veig l’home", "Veig l’ home"),
        ("fr", "Il va au marché", "Il va à le marché"),
        ("pt", "Passou pelos campos", "Passou por os campos"),
        ("uk", "Це м'яч і мʼяч", "Це м'яч і мʼяч"),
    ],
)
def test_words_are_split_as_the_treebank_splits_them(lang, text, expected):
    assert [word["form"] for word in words(text, lang)] == expected.split()


def test_offsets_point_into_the_text():
    record = morphdemo.tag("Vengo del mar.", "es")[0].to_json()
    assert [record["text"][word["start"] : word["end"]] for word in record["words"]] == [
        "Vengo",
        "del",
        "del",
        "mar",
        ".",
    ]
    assert record["multiword_tokens"][0]["id"] == "2-3"


def test_decomposed_accents_change_nothing():
    text = "Él soñó con canciones."
    assert words(unicodedata.normalize("NFD", text), "es") == words(text, "es")


def test_languages_are_identified_sentence_by_sentence():
    text = (
        "Mi hermana trabaja en una escuela pequeña cerca del río.\n\n"
        "Minun siskoni asuu pienessä talossa lähellä suurta järveä.\n\n"
        "Моя сестра работает в маленькой школе рядом с рекой.\n\nMy sister works in a small school near the river."
    )
    tagged = morphdemo.tag(text)
    assert [one.lang for one in tagged] == ["es", "fi", "ru", "en"]
    assert "el" in tagged[0].sentence.forms
    assert tagged[0].languages["es"] > 0.9


def test_the_bundled_models_cover_their_languages():
    assert (len(Library.of().languages("tagger")), len(Library.of().languages("inflector"))) == (96, 82)


def test_a_language_without_a_model_is_not_tagged_as_another():
    with pytest.raises(UserError, match=r"no tagger for Galician.*Start a project"):
        morphdemo.tag("O neno come.", "gl")


def test_only_lemma_upos_and_feats_change():
    def rest(sentences):
        return [
            (s.comments, [(r.id, r.form, r.xpos, r.head, r.deprel, r.deps, r.misc) for r in s.rows]) for s in sentences
        ]

    tagged, original = [one.sentence for one in morphdemo.tag(TREEBANK, "pt", marked=False)], conllu.parse(TREEBANK)
    assert rest(tagged) == rest(original)
    assert [row for row in tagged[0].rows if not row.id.isdigit()] == [
        row for row in original[0].rows if not row.id.isdigit()
    ]
    assert "Tone" not in tagged[0].words[3].feats


def test_only_blank_keeps_labels():
    first, second = (one.sentence for one in morphdemo.tag(TREEBANK, "pt", only_blank=True))
    assert first == conllu.parse(TREEBANK)[0]
    assert second.words[3].upos != "_"


def test_the_fast_path_gives_the_same_labels(tmp_path):
    (tmp_path / "a.txt").write_text("Las niñas cantaban. Nadie las oyó desde la calle.", encoding="utf-8")
    fast, full = (
        [one.sentence for one in morphdemo.tag_file(tmp_path / "a.txt", "es", confidences=c)] for c in (False, True)
    )
    assert fast == full


def test_a_projects_language_code_is_the_models_code():
    codes = {*Library.of().languages("tagger"), *Library.of().languages("inflector")}
    assert {languages.identify(code)[0] for code in codes} == codes
