"""Floors for each bundled model, on everyday words and sentences written for these tests (model-labelled)."""

from statistics import fmean

import pytest

import morphdemo
from morphdemo.core.languages import UNKNOWN
from morphdemo.models.library import Library, bundled

# By model: a language, then sentences in which `form/lemma/UPOS` marks the words that are checked.
SENTENCES = {
    "romance": {
        "es": "Los niños duermen/dormir/VERB mucho. ¿Quieres/querer/VERB agua? Hice/hacer/VERB la cena/cena/NOUN.",
        "fr": "Tu bois/boire/VERB du lait. Nous irons/aller/VERB demain. Les chevaux/cheval/NOUN mangent/manger/VERB.",
        "it": "Io vado/andare/VERB a scuola. Gli uomini/uomo/NOUN bevono/bere/VERB vino. Vuoi/volere/VERB un caffè?",
        "pt": "Eu faço/fazer/VERB o jantar. Os cães/cão/NOUN dormem/dormir/VERB. Tu sabes/saber/VERB a resposta?",
    },
    "slavic": {
        "ru": "Я иду/идти/VERB домой. Люди/человек/NOUN пьют/пить/VERB чай. Ты хочешь/хотеть/VERB спать?",
        "pl": "Psy/pies/NOUN jedzą/jeść/VERB mięso. Idę/iść/VERB do domu/dom/NOUN. Czy masz/mieć/VERB czas?",
        "cs": "Děti/dítě/NOUN pijí/pít/VERB mléko. Jdu/jít/VERB do školy/škola/NOUN. Máš/mít/VERB hlad?",
    },
    "germanic": {
        "sv": "Barnen/barn/NOUN drack/dricka/VERB mjölk. Vi gick/gå/VERB hem. Hon läser/läsa/VERB böcker/bok/NOUN.",
        "da": "Mændene/mand/NOUN sov/sove/VERB længe. Jeg gik/gå/VERB hjem. Hun skrev/skrive/VERB bøger/bog/NOUN.",
    },
    "uralic": {
        "fi": "Lapset/lapsi/NOUN juovat/juoda/VERB vettä/vesi/NOUN. Menetkö/mennä/VERB kotiin? Teen/tehdä/VERB ruokaa.",
        "hu": "A lovak/ló/NOUN vizet/víz/NOUN isznak/iszik/VERB. Hová mész/megy/VERB? Látom/lát/VERB a házat/ház/NOUN.",
    },
    "mixed": {
        "en": "The women/woman/NOUN sang/sing/VERB. He bought/buy/VERB two knives/knife/NOUN. We ate/eat/VERB bread.",
        "de": "Du schläfst/schlafen/VERB lange. Die Bäume/Baum/NOUN wachsen/wachsen/VERB. Wir aßen/essen/VERB Brot.",
        "nl": "De kinderen/kind/NOUN dronken/drinken/VERB melk. Hij kocht/kopen/VERB twee boeken/boek/NOUN.",
    },
    "general": {
        "af": "Die kinders/kind/NOUN speel/speel/VERB in die tuin/tuin/NOUN. Ons lees/lees/VERB boeke/boek/NOUN.",
        "eo": "La hundoj/hundo/NOUN manĝas/manĝi/VERB viandon/viando/NOUN. Mi legis/legi/VERB la libron/libro/NOUN.",
    },
}
# A lemma, its part of speech, and forms that its table must hold.
TABLES = {
    "romance": {
        "es": ["poner V pongo puse pondré puesto", "dormir V duermo durmió", "luz N luces"],
        "fr": ["aller V vais irons aille", "boire V buvons boivent bu", "cheval N chevaux"],
        "it": ["andare V vado andrò vanno", "uomo N uomini"],
    },
    "slavic": {
        "ru": ["хотеть V хочу хотим", "человек N люди", "брать V беру"],
        "pl": ["robić V robię robił", "iść V idę szedł", "pies N psa psy"],
        "cs": ["psát V píšu píšeš", "dělat V dělám děláme"],
    },
    "germanic": {"sv": ["gå V gick gått", "bok N böcker"], "da": ["drikke V drak drukket", "barn N børn"]},
    "uralic": {"fi": ["tehdä V teen tekee", "vesi N veden vettä"], "hu": ["ló N lovak lovat"], "et": ["käsi N käe"]},
    "mixed": {
        "en": ["go V goes went gone", "foot N feet", "good ADJ better best"],
        "de": ["nehmen V nimmst nahm genommen", "Baum N Bäume", "anfangen V fange_an fängst_an"],
        "tr": ["ev N evim evlerde", "gitmek V gidiyorum"],
    },
    "general": {"az": ["kitab N kitablar kitabda"], "sw": ["soma V ninasoma tulisoma"], "qu": ["wasi N wasikuna"]},
}
FLOOR = 0.85


def test_every_model_has_its_floors():
    assert SENTENCES.keys() == TABLES.keys() == bundled().keys()


@pytest.mark.parametrize("model", SENTENCES)
def test_everyday_words_get_their_lemmas_and_parts_of_speech(model):
    outcomes = {}
    for lang, marked in SENTENCES[model].items():
        assert Library.of().find("tagger", lang)[0].name == model
        text = " ".join(
            word.split("/")[0] + (word[-1] if "/" in word and word[-1] in ".?" else "") for word in marked.split()
        )
        found = {f"{w.form}/{w.lemma}/{w.upos}" for tagged in morphdemo.tag(text, lang) for w in tagged.sentence.words}
        outcomes |= {word: word.strip("¿.?") in found for word in marked.split() if "/" in word}
    assert fmean(outcomes.values()) >= FLOOR, [word for word, right in outcomes.items() if not right]


@pytest.mark.parametrize("model", TABLES)
def test_everyday_lemmas_get_their_forms(model):
    outcomes = {}
    for lang, tables in TABLES[model].items():
        assert Library.of().find("inflector", lang)[0].name == model
        for lemma, pos, *forms in map(str.split, tables):
            shown = {filled.form for filled in morphdemo.inflect(lemma, lang, pos=pos).cells.values()}
            outcomes |= {form: form.replace("_", " ") in shown for form in forms}
    assert fmean(outcomes.values()) >= FLOOR, [form for form, right in outcomes.items() if not right]


@pytest.mark.parametrize(("lang", "lemma", "pos"), [("en", "woman", "N"), ("en", "eat", "V"), ("de", "Haus", "N")])
def test_a_common_lemma_gets_its_part_of_speech(lang, lemma, pos):
    assert morphdemo.inflect(lemma, lang).pos == pos


@pytest.mark.parametrize(
    "text",
    [
        "Watoto wanacheza mpira uwanjani. Mama anapika chakula jikoni. Kesho tutakwenda sokoni kununua matunda.",
        "Kei te tākaro ngā tamariki ki te kura. Ka haere mātou ki te moana āpōpō. He nui ngā ika o tēnei awa.",
        "아이들이 학교에서 놀고 있어요. 엄마는 밥을 짓습니다. 내일 시장에 갈 거예요.",
    ],
)
def test_a_language_with_no_relative_is_unknown(text):
    for tagged in morphdemo.tag(text):
        assert tagged.lang == UNKNOWN
        assert len(tagged.languages) > 1  # the nearest are still offered
        assert not any(word.tag for word in tagged.sentence.words)


def test_known_languages_are_told_apart_sentence_by_sentence():
    text = (
        "Die Kinder spielen heute im Garten hinter dem Haus. Ja. Morgen fahren wir mit dem Zug in die Stadt.\n\n"
        "Los niños juegan hoy en el jardín detrás de la casa. Lapset leikkivät tänään puutarhassa talon takana."
    )
    assert [tagged.lang for tagged in morphdemo.tag(text)] == ["de", "de", "de", "es", "fi"]
