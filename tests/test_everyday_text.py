"""Text as people type it: its sentences, its words, and the spellings that a language treats as one."""

import pytest

import morphdemo
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Row, Sentence
from morphdemo.formats.files import Unfinished, split_lines
from morphdemo.formats.text import Layout
from morphdemo.models.library import Library
from morphdemo.models.pipeline import tokenize
from morphdemo.tokenizing.learning import adapt, learn
from morphdemo.tokenizing.orthography import Orthography
from morphdemo.tokenizing.orthography_learning import learn_orthography
from morphdemo.tokenizing.tokenizer import Tokenizer

ACUTE = "\u0301"


def split(text, tokenizer=None, lang=None):
    return [sentence.text for sentence in tokenize(split_lines(text), tokenizer or Tokenizer(), lang, Layout.PROSE)]


def written(*texts):
    return [Tokenizer().tokenize(text) for text in texts]


def nouns(words, times=1):
    """A sentence from `form/lemma`, or from a form that is its own lemma."""
    pairs = [word.partition("/") for word in words.split()]
    return [Sentence([Row(str(i), form, lemma or form, "NOUN") for i, (form, _, lemma) in enumerate(pairs, 1)])] * times


@pytest.mark.parametrize(
    "text",
    [
        "Πού πας; |Στο σπίτι.",
        "Նա եկավ: |Մենք գնացինք:",
        "ልጁ መጣ።|እናቱ ሄደች።",
        "वह आया।|हम गए।",
        "The dam broke.[12] |Nobody knew.",
        "The dam broke.² |Nobody knew.",
        "The dam broke.12 |Nobody knew.",
        "They slept. |14 Then they rose.",
        "Han gillar t.ex. Oslo och bl.a. fisk.",
        "See chap. 4 and fig. 2, please.",
        "Write to shop.example.org. |They answer.",
        "1. Boil the water. |2. Add salt.",
        "J. R. Smith met Dr. Jones; he waved: twice.",
        "“Stop!” she said. |He did.",
        "ka mi ta. |su Pedro la. |ni ka.",
        "Pedro mi tamaru. |su la tamaru. |ni ka.",
        "ბავშვი მოვიდა. |ის Google-ში მუშაობს. |ჩვენ წავედით.",
        "ka mi no. |Su la.",
        "I don't. |It is Ann's. |See tab. 3. |Then stop.",
    ],
)
def test_sentence_ends_in_any_language(text):
    assert split(text.replace("|", "")) == [sentence.strip() for sentence in text.split("|")]


def test_sentences_teach_ordinals_abbreviations_and_what_only_looks_like_one():
    german = learn(written(*["Dann kam er am 3. Mai.", "Er hat dann ziff. Vier gelesen."] * 5), lang="de")
    assert len(split("Im 12. Stock steht ziff. Zwei.", german, "de")) == 1
    assert len(split("Sie wurde 12. Dann ging sie.", german, "de")) == 2
    spanish = learn(written(*["El mar es azul.", "Vemos el mar."] * 2), lang="es")
    assert len(split("Fuimos al mar. Ana nadó.", spanish, "es")) == 2
    assert len(split("Nació el 3 mar. 1990 en Lugo.", spanish, "es")) == 1


@pytest.mark.parametrize("odd", ["?", "!", " Maria", "."])
@pytest.mark.parametrize("case", [str, str.capitalize])
def test_a_transcript_keeps_its_lines(odd, case):
    lines = ["ka mi ta", "su la ni" + odd, "tamaru ni ka so lemi tamaru ni ka so lemi", "ro pa", "mi su"]
    assert split("\n".join(map(case, lines))) == list(map(case, lines))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ka\u200bmi\u200bta", "ka mi ta"),
        ("\u202bka mi.\u202c", "ka mi ."),
        ("ta\u00adma\u00ad\nru", "tamaru"),
        ("¹²Ka mi³ ta", "¹² Ka mi ³ ta"),
        ("16Kami 3D m² ka³la", "16 Kami 3D m² ka³la"),
        ("(shop.example.de/a?b=1), notes.pdf.", "( shop.example.de/a?b=1 ) , notes.pdf ."),
        ("o‘zbek l´an", "o‘zbek l´an"),
    ],
)
def test_word_boundaries_in_any_language(text, words):
    (sentence,) = tokenize(split_lines(text), Tokenizer(), None, Layout.PROSE)
    assert sentence.forms == words.split()


def test_a_line_of_any_length_is_cut_only_between_sentences():
    text = "The river rose quickly. Mr. Ames left. " * 8_000
    pieces = [Unfinished(text[start : start + 999]) for start in range(0, len(text), 999)]
    texts = [sentence.text for sentence in tokenize([*pieces, ""], Tokenizer(), "en", Layout.PROSE)]
    assert texts == ["The river rose quickly.", "Mr. Ames left."] * 8_000


def multiword(token, *words, feats="VerbForm=Inf"):
    rows = [Row(str(i), word, word, "PRON", feats="PronType=Prs") for i, word in enumerate(words, 1)]
    rows[0].upos, rows[0].feats = "VERB", feats
    return Sentence([Row(f"1-{len(words)}", token), *rows])


def test_tables_teach_the_imperatives_that_take_pronouns():
    stems = [a + b for a in ("tom", "bus", "mir", "cort", "pint") for b in ("", "il", "on", "ug", "et")]
    sentences = [multiword(f"{stem}ar{clitic}", f"{stem}ar", clitic) for stem in stems for clitic in ("lo", "me")]
    sentences.append(multiword("tomándolo", "tomando", "lo", feats="VerbForm=Ger"))
    entries = [Entry("lavar", "lava", "V;IMP;2;SG"), Entry("pétalo", "pétalo", "N;SG")]
    tokenizer = learn(sentences, entries=entries)
    assert tokenizer.tokenize("Lávalo").forms == ["Lava", "lo"]
    assert tokenizer.tokenize("LÁVAME YA").forms == ["LAVA", "ME", "YA"]
    assert tokenizer.tokenize("Pétalo sin secarme").forms == ["Pétalo", "sin", "secar", "me"]


def test_a_treebanks_typo_does_not_split_a_real_word():
    typos = [multiword(word, word[:-1], "s", feats="Typo=Yes") for word in ("Its", "Its", "thats", "thats")]
    assert learn([*typos, *written("its cats")]).tokenize("Its bats thats").forms == ["Its", "bats", "that", "s"]


def test_a_word_is_cut_between_letters_and_keeps_its_marks():
    sentences = [multiword(f"ה{noun}", "ה", noun) for noun in ("ילד", "ספר", "בית")]
    assert learn(sentences * 3, orthography=Orthography("Hebrew", optional_marks="\u05b6\u05b7\u05bc")).tokenize(
        "הַיֶּלֶד"
    ).forms == ["הַ", "יֶּלֶד"]
    assert learn(sentences * 3).tokenize("הַיֶּלֶד").forms == ["הַיֶּלֶד"]


def test_the_data_say_which_of_two_lookalikes_is_the_languages_own():
    assert learn_orthography(nouns("școală", 30)).plain("Şase") == "Șase"
    assert learn_orthography(nouns("şeker", 30)).plain("șu") == "şu"
    assert learn_orthography(nouns("şeker școală", 30)).plain("șş") == "șş"
    assert learn_orthography(nouns("вода", 600)).plain("к" + "o" + "ра") == "кора"


@pytest.mark.parametrize(
    ("sentences", "entries", "dropped"),
    [
        (nouns("kala mito", 400), [], False),
        (nouns("kala kála mito", 400), [Entry("kála", "kálani", "N;PL")], False),
        (nouns("kala mito", 400), [Entry("kála", "kálani", "N;PL")], True),
        (nouns("kala/kála mito/míto", 400), [], True),
        (nouns("kala kála/kala mito míto/mito suna súna/suna"), [], True),
        (nouns("kala kála/kala mito míto/mito suna súna/suna pe pé/peta"), [], False),
    ],
    ids=["never seen", "written", "in tables only", "in lemmas only", "free", "tells words apart"],
)
def test_a_mark_is_dropped_only_where_the_data_show_it_optional(sentences, entries, dropped):
    assert learn_orthography(sentences, entries).plain("túpa") == ("tupa" if dropped else "túpa")


def test_a_project_does_not_inherit_its_relatives_spelling():
    russian = learn(nouns("вода", 600))
    toned = nouns(f"ка{ACUTE}ла кала")
    assert russian.orthography.plain(f"ка{ACUTE}ла") == "кала"
    assert adapt(russian, toned, "toyish", "ru").orthography.plain(f"ка{ACUTE}ла") == f"ка{ACUTE}ла"
    assert adapt(russian, nouns("кора"), "ru", "ru").orthography == russian.orthography


def test_typography_changes_no_label_and_the_form_stays():
    (usual,), (printed,) = (morphdemo.tag(text, "en") for text in ("The first flowers died.", "The ﬁrst ﬂowers died."))
    assert printed.sentence.forms[1:3] == ["ﬁrst", "ﬂowers"]
    assert printed.analyses == usual.analyses


def test_text_in_capitals_is_read_in_ordinary_case(monkeypatch):
    tagger = Library.of().find("tagger", "es")[0].tagger
    monkeypatch.setattr(tagger.tokenizers["es"], "orthography", learn_orthography(nouns("casa", 9)))
    text = "Los niños estaban en la escuela con sus amigos."
    (usual,), (shouted,) = morphdemo.tag(text, "es"), morphdemo.tag(text.upper(), "es")
    assert shouted.sentence.forms[1] == "NIÑOS"
    assert shouted.analyses == usual.analyses


def test_capitals_stay_where_they_are_letters_of_their_own():
    assert learn_orthography(nouns("ÁLEṈ SKÁL ṮÁU", 9)).capitalised == []
    assert learn_orthography(nouns("das Haus Tür", 9)).capitalised == ["PROPN", "NOUN"]


def test_a_relatives_tagger_drops_no_marks(monkeypatch):
    tagger = Library.of().find("tagger", "ru")[0].tagger
    monkeypatch.setattr(tagger.tokenizers["ru"], "orthography", learn_orthography(nouns("вода", 600)))
    forms = [[f"во{ACUTE}здух"]]
    assert tagger.label(forms, "ru")[0][1] == "воздух"
    assert tagger.as_relative.read(forms, "ru").spellings == forms[0]
