"""A few examples must not spoil a base, and a dictionary must help."""

import random
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import pytest
from samples import STEMS, toy_sentences

import morphdemo
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import Tag
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.treebank_forms import entries_from_words, without_slips
from morphdemo.models.checkpoint import PUBLIC_FILES
from morphdemo.models.library import Library
from morphdemo.tagging.dictionary import Dictionary, count_changes
from morphdemo.tagging.marker_cues import find_affixes, word_cues
from morphdemo.tagging.recombination import Recombinations
from morphdemo.tagging.training import Example, to_examples
from morphdemo.training.finetune import FineTuning

GALICIAN = "O libro é novo. A casa é grande e ten tres portas. Os homes falaron do traballo durante a noite."


def labels(tagger, lang, text):
    return tagger.label([tagged.sentence.forms for tagged in morphdemo.tag(text, "pt")], lang)


def test_three_accepted_sentences_leave_a_relatives_suggestions_as_good():
    accepted = morphdemo.tag("O neno come pan. A nena bebe auga. Ti cantas ben.", "pt", marked=False)
    tuned = FineTuning("gl", "Galician", Library.of(), "pt").quick("tagger", [tagged.sentence for tagged in accepted])
    before = labels(Library.of().find("tagger", "pt")[0].tagger, "pt", GALICIAN)
    after = labels(tuned.part, "gl", GALICIAN)
    assert [(tag.upos, lemma) for tag, lemma in after[1:3]] == [("NOUN", "libro"), ("AUX", "ser")]
    assert fmean((old.upos, a) == (new.upos, b) for (old, a), (new, b) in zip(before, after, strict=True)) > 0.9


def test_a_correction_in_a_single_sentence_is_kept_when_the_model_is_saved(tmp_path):
    (tagged,) = morphdemo.tag("O neno come pan.", "pt", marked=False)
    word = tagged.sentence.words[1]
    word.lemma = "neniño"
    word.feats = "Tone=High"
    model = morphdemo.finetune("gl", tmp_path, [tagged.sentence], base="romance")
    again = morphdemo.tag("Vexo o neno.", model=model.folder)[0].sentence.words[2]
    assert (again.lemma, again.feats) == ("neniño", "Tone=High")


@pytest.fixture(scope="module")
def swahili_tables():
    """The table of a new verb, before and after learning the present tense under other tags."""
    prefixes = {"1;SG": "nina", "2;SG": "una", "3;SG": "ana", "1;PL": "tuna", "2;PL": "mna", "3;PL": "wana"}
    stems = ["soma", "pika", "cheza", "lala", "taka"]
    forms = [Entry(stem, prefix + stem, f"V;PRS;{who}") for stem in stems for who, prefix in prefixes.items()]
    before = {cell: filled.form for cell, filled in morphdemo.inflect("penda", "sw", pos="V").cells.items()}
    tuned = FineTuning("sw", "Swahili", Library.of()).quick("inflector", forms).part
    after = {cell: filled.form for cell, filled in tuned.paradigms("sw", ["penda"], "V")[0].cells.items()}
    (asked,) = tuned.fill("sw", [("penda", "V;PRS;3;PL")], tuned.known_forms("sw"))
    assert (asked.form, asked.warning) == ("wanapenda", "")
    return before, after


def test_a_tense_learnt_under_other_tags_is_listed_once(swahili_tables):
    before, after = swahili_tables
    assert after.keys() == before.keys()


def test_learning_one_tense_of_a_known_language_leaves_the_others(swahili_tables):
    before, after = swahili_tables
    assert {cell: form for cell, form in after.items() if "PRS" not in cell}.items() <= before.items()


def test_a_new_dictionary_entry_helps_at_once(toy_model):
    """A stem that ends like the plural is cut short, until the dictionary lists the word."""
    sentence = [["კურები", "დორუფ", "."]]
    assert toy_model.tagger.label(sentence, "toyish")[0][1] == "კურა"
    listed = toy_model.with_dictionary([Lexeme("კურე", upos="NOUN"), Lexeme("დორე", upos="VERB")])
    assert [lemma for _, lemma in listed.tagger.label(sentence, "toyish")] == ["კურე", "დორე", "."]


def test_a_dictionary_with_wrong_parts_of_speech_does_not_overrule_clear_endings(toy_model):
    gold = toy_sentences(STEMS[10:], 12)
    wrong = toy_model.with_dictionary([Lexeme(stem + "ა", upos="VERB") for stem in STEMS])
    assert (
        morphdemo.evaluate_sentences(gold, model=wrong).tags >= morphdemo.evaluate_sentences(gold, model=toy_model).tags
    )


def noun(form, lemma, feats):
    return Sentence([Row("1", form, lemma, "NOUN", feats=feats), Row("2", ".", ".", "PUNCT")])


SYLLABLES = [consonant + vowel for consonant in "bdglmp" for vowel in "ao"]
NOUNS = [first + second + "r" for first, second in zip(SYLLABLES * 2, SYLLABLES[5:] + SYLLABLES[::-1], strict=False)]
MARKERS = {"Case=Dat": "ku{}", "Number=Plur": "{}niz", "Poss=Yes": "{}shu", "Polarity=Neg": "ye{}"}
UNMARKED = {"Case=Dat": "Case=Nom", "Number=Plur": "Number=Sing", "Poss=Yes": "Poss=No", "Polarity=Neg": "Polarity=Pos"}


def agglutinated(stem, marked):
    form = stem
    for value in marked:
        form = MARKERS[value].format(form)
    return noun(form, stem, "|".join(sorted(value if value in marked else UNMARKED[value] for value in MARKERS)))


ONLY_SEEN_LAST = pytest.mark.xfail(strict=True, reason="a suffix that was always last is missed before another")


@pytest.mark.parametrize("most_marked", [pytest.param(1, marks=ONLY_SEEN_LAST), 2])
def test_a_tag_is_composed_from_values_that_never_stood_together(most_marked):
    seen = [marked for count in range(most_marked + 1) for marked in combinations(MARKERS, count)]
    sentences = [agglutinated(stem, marked) for stem in NOUNS for marked in seen]
    tagger = FineTuning("qaa", "Qaan", Library.of("uralic"), "fi").quick("tagger", sentences).part
    (word, _) = agglutinated("dalor", list(MARKERS)[: most_marked + 2]).words
    assert word.tag not in tagger.schemes["qaa"].tags
    assert tagger.label([[word.form, "."]], "qaa")[0][0] == word.tag
    assert tagger.analyse([[word.form, "."]], "qaa")[0][0].tag == word.tag


def gendered_nouns():
    """Each stem's gender, and sentences in which the first six have no plural."""
    gender = {stem: ("Fem", "Masc")[number % 3 == 0] for number, stem in enumerate(NOUNS)}
    sentences = [noun(stem, stem, f"Gender={gender[stem]}|Number=Sing") for stem in NOUNS]
    sentences += [noun(f"ki{stem}u", stem, f"Gender={gender[stem]}|Number=Plur") for stem in NOUNS[6:]]
    return gender, sentences


def test_every_new_form_of_a_known_lemma_has_its_gender(tmp_path):
    gender, sentences = gendered_nouns()
    tagger = morphdemo.finetune("qaa", tmp_path, sentences).tagger
    labels = tagger.label([[f"ki{stem}u", "."] for stem in NOUNS[:6]], "qaa")[::2]
    assert [(lemma, tag.features["Gender"]) for tag, lemma in labels] == [(stem, gender[stem]) for stem in NOUNS[:6]]


def test_a_known_lemma_gives_its_gender_to_a_new_form_and_is_never_published(tmp_path):
    gender, sentences = gendered_nouns()
    folder = morphdemo.finetune("qaa", tmp_path, sentences, base="uralic").folder
    tagger = morphdemo.load_model(folder).tagger

    def sureness(tagger):
        analyses = tagger.analyse([[f"ki{stem}u", "."] for stem in NOUNS[:6]], "qaa")
        assert [word.lemma for word, _ in analyses] == NOUNS[:6]
        return fmean(word.values["Gender"].get(gender[word.lemma], 0) for word, _ in analyses)

    assert sureness(tagger) > max(sureness(replace(tagger, learnt_lemmas=())), 0.6)
    public = b"".join((folder / name).read_bytes() for name in PUBLIC_FILES if (folder / name).exists())
    assert not any(stem.encode() in public for stem in NOUNS)


def test_a_lemma_is_put_into_the_affixes_of_another_of_its_gender():
    gender, sentences = gendered_nouns()
    examples = to_examples(sentences)
    recombinations = Recombinations(examples)
    rng = random.Random(0)
    plurals = [recombinations.vary(example, 1, rng) for example in examples[len(NOUNS) :] * 20]
    for (form, _), (tag, _), (lemma, _) in ((e.forms, e.tags, e.lemmas) for e in plurals):
        assert (form, tag.feats) == (f"ki{lemma}u", f"Gender={gender[lemma]}|Number=Plur")
    assert {example.lemmas[0] for example in plurals} == set(NOUNS)


def test_fine_tuning_a_fine_tuned_tagger_keeps_the_lemmas_of_both(toy_model):
    more = FineTuning("toyish", "Toyish", Library([toy_model])).quick("tagger", [noun("zuvik", "zuvik", "Number=Sing")])
    assert set(more.part.learnt_lemmas) == {("zuvik", "NOUN"), *toy_model.tagger.learnt_lemmas}


def test_a_projects_affixes_are_cues_and_allomorphs_share_one():
    words = [Row("1", "", misc=f"MSeg={cut}|MGloss=hand-PL") for cut in ("kol-lar", "el-ler")]
    affixes = find_affixes(words)
    cues = [{cue for cue in word_cues(word, affixes) if cue.startswith("gloss")} for word in ("atlar", "evler", "kol")]
    assert cues[0] == cues[1] != cues[2] == set()


@pytest.mark.parametrize(("form", "headwords"), [("совы", ["сова́"]), ("170", [])])
def test_a_headword_is_found_despite_its_stress_mark_and_a_number_only_whole(form, headwords):
    changes = count_changes([Example(["козы"], [Tag("NOUN")], ["коза́"])])
    dictionary = Dictionary([Lexeme("сова́", upos="NOUN"), Lexeme("1700", upos="NUM")], changes)
    assert [match.headword for match in dictionary.matches(form)] == headwords


def test_a_word_in_the_texts_is_evidence_for_a_form():
    inflector = Library.of().find("inflector", "es")[0].inflector

    def first_person(words):
        reading = replace(inflector, words=frozenset(words))
        return reading.fill("es", [("trolgar", "V;IND;PRS;1;SG")], reading.known_forms("es"))[0]

    before = first_person([])
    rival, chance = before.alternatives[0]
    after = first_person([rival, "trolgar"])
    assert after.form == rival or dict(after.alternatives)[rival] > 2 * chance


def test_the_words_of_the_training_sentences_are_kept_for_the_inflector(toy_model):
    assert toy_sentences(STEMS[:10], 30)[0].forms[0] in morphdemo.load_model(toy_model.folder).inflector.words


def test_a_cell_that_the_project_never_showed_is_less_sure(toy_model):
    inflector = toy_model.inflector
    orthography = inflector.orthographies["toyish"]
    asked = [(STEMS[12] + "ა", next(cell for cell in orthography.shown if cell.startswith("N")))]
    unshown = replace(inflector, orthographies={"toyish": replace(orthography, shown=[])})
    (shown,), (new,) = (part.fill("toyish", asked, part.known_forms("toyish")) for part in (inflector, unshown))
    assert new.form == shown.form
    assert new.confidence < shown.confidence


def test_one_slip_in_a_treebank_is_not_learnt_as_a_form():
    second = Row("1", "", upos="VERB", feats="Mood=Ind|Number=Sing|Person=2|Tense=Pres")
    stems = [first + vowel + "n" for first in "bcdfglmnps" for vowel in "aeo"]
    rows = [replace(second, form=stem + "es", lemma=stem + "er") for stem in stems]
    sentences = [Sentence([row]) for row in [*rows, replace(second, form="tener", lemma="tener")]]
    kept = without_slips(entries_from_words(sentences), sentences)
    assert {entry.lemma for entry in kept} == {stem + "er" for stem in stems}


@pytest.mark.parametrize(("missing", "shown"), [("V;IMP;2;SG", True), ("V;PRS;1;SG V;PRS;2;SG", False)])
def test_an_accidental_gap_is_filled_and_a_missing_category_is_not(missing, shown):
    cells = ["V;PRS;1;SG", "V;PRS;2;SG", "V;PST;1;SG", "V;PST;2;SG", "V;IMP;2;SG"]
    common = [Entry(stem + "at", stem, cell) for stem in ("bor", "dal", "kem", "lun") for cell in cells]
    common += [Entry("mirat", "mir", cell) for cell in cells if cell not in missing.split()]
    shapes = learn_shapes("xx", Evidence([], common=common))
    assert shapes.guess("borat")[1] == set(cells)
    assert shapes.guess("mirat")[1] == (set(cells) if shown else set(cells) - set(missing.split()))
