"""The glosser itself, on an invented language."""

from dataclasses import replace

import pytest
from glossed import STEMS, utterances

from morphdemo.core.dictionary import Lexeme, MorphType
from morphdemo.core.morphemes import Morpheme, gloss_line, morpheme_line, parse_morphemes
from morphdemo.glossing.completion import Completer
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.lexicon import Lexicon, Tally
from morphdemo.glossing.records import Utterance
from morphdemo.glossing.scoring import Lookup, Scorer
from morphdemo.glossing.training import STEPS, train

TRAINING = utterances(60)
HELD_OUT = utterances(60, seed=1)


@pytest.fixture(scope="module")
def trained():
    return train(TRAINING)


@pytest.fixture
def glosser(trained):
    return trained.with_dictionary(())


def scores(method, gold=HELD_OUT):
    scorer = Scorer(Lookup(TRAINING).analyses)
    for sentence, words in zip(gold, method.gloss(replace(sentence, analyses=()) for sentence in gold), strict=True):
        scorer.add(sentence, words)
    return scorer.scores()


def answer(glosser, word, translation="", given=()):
    return next(glosser.gloss([Utterance([word], translation, [given])]))[0]


def lines(word):
    return morpheme_line(word.analysis), gloss_line(word.analysis)


def test_it_glosses_new_words_that_lookup_cannot(glosser):
    figures = scores(glosser)
    assert scores(Lookup(TRAINING)).accuracy < 0.7
    assert figures.accuracy > 0.93
    assert figures.unseen_accuracy > 0.9
    assert figures.segmentation_f1 > 0.95
    assert figures.calibration_error < 0.06


def test_a_stem_gets_its_underlying_form_in_a_spelling_that_it_never_had(glosser):
    glosser.learn("zuvage", parse_morphemes("zuva-ge", "drum-ACC"))
    assert lines(answer(glosser, "zuvimna")) == ("zuva-im-na", "drum-PL-LOC")


def test_one_suffix_is_glossed_by_the_class_of_its_stem(glosser):
    glosser.learn("zuvage", parse_morphemes("zuva-ge", "drum-ACC"))
    glosser.learn("nizivoho", parse_morphemes("ni-zivo-ho", "1SG-sing-FUT"))
    assert lines(answer(glosser, "zuvana"))[1] == "drum-LOC"
    assert lines(answer(glosser, "yazivona"))[1] == "3PL-sing-PST"


def test_the_translation_decides_between_homonyms(glosser):
    glosser.learn("zuvage", parse_morphemes("zuva-ge", "drum-ACC"))
    glosser.learn("zuvage", parse_morphemes("zuva-ge", "lizard-ACC"))
    for meaning in ("drum", "lizard"):
        word = answer(glosser, "zuvage", f"I saw the {meaning}s")
        assert lines(word)[1] == f"{meaning}-ACC"
        assert word.morphemes[0].runners_up[0].gloss in {"drum", "lizard"} - {meaning}


def test_an_unknown_stem_is_a_gap_between_its_affixes(glosser):
    word = answer(glosser, "wuzivizuho")
    assert lines(word) == ("wu-zivizu-ho", "2SG--FUT")
    assert [morpheme.unknown for morpheme in word.morphemes] == [False, True, False]
    assert word.confidence == word.morphemes[1].confidence == 0


def test_an_unknown_stem_is_guessed_from_what_the_other_words_leave_of_the_translation(glosser):
    words = [STEMS["river"] + "na", "zuvizage", f"ni{STEMS['see']}ho"]
    stem = next(glosser.gloss([Utterance(words, "I will see the lizard at the river.")]))[1].morphemes[0]
    assert stem.unknown
    assert "lizard" in [stem.gloss, *(other.gloss for other in stem.runners_up[:1])]


def test_a_guess_is_never_confident(glosser):
    stems = [
        m for words in glosser.gloss(replace(s, analyses=()) for s in HELD_OUT) for w in words for m in w.morphemes
    ]
    guesses = [stem.confidence for stem in stems if stem.unknown and stem.gloss]
    assert len(guesses) > 10
    assert max(guesses) <= 0.75


def test_a_correction_serves_the_next_word_and_its_stem_serves_others(glosser, trained):
    word = TRAINING[1].words[1]
    glosser.correct(word, parse_morphemes(f"{word[:-2]}-ge", "whale-OBJ"))
    assert lines(answer(glosser, word, TRAINING[1].translation))[1] == "whale-OBJ"
    assert lines(answer(trained, word))[1] == gloss_line(TRAINING[1].analyses[1])
    glosser.correct("zuvage", parse_morphemes("zuva-ge", "drum-ACC"))
    assert lines(answer(glosser, "Zuvana,"))[1] == "drum-LOC"


def test_a_dictionary_entry_serves_at_once_and_can_be_taken_back(glosser):
    glosser.set_dictionary(
        [Lexeme("zuva", gloss="slit drum, gong"), Lexeme("qe", gloss="Q", morph_type=MorphType.ENCLITIC)]
    )
    assert lines(answer(glosser, "zuvimge")) == ("zuva-im-ge", "slit.drum-PL-ACC")
    assert lines(answer(glosser, "zuvageqe"))[1] == "slit.drum-ACC=Q"
    glosser.set_dictionary([])
    assert answer(glosser, "zuvimge").morphemes[0].unknown


def test_a_dictionary_of_every_stem_in_the_texts_does_not_hide_that_stems_can_be_unknown():
    stems = {m for sentence in TRAINING for word in sentence.analyses for m in word if m.gloss.islower()}
    glosser = train(TRAINING, [Lexeme(form, gloss=gloss) for form, gloss, _ in sorted(stems)])
    assert scores(glosser).accuracy > 0.9


def test_taking_words_back_leaves_no_trace():
    def counts(part):
        return [
            counts(value) if not isinstance(value, Tally) else value.rows
            for value in vars(part).values()
            if hasattr(value, "copy")
        ]

    lexicon = Lexicon()
    entry = Lexeme(STEMS["dog"], "n", gloss="dog", variants=("tuk",))
    words = [(word, lexicon.parse(word, m)) for s in TRAINING for word, m in zip(s.words, s.analyses, strict=True)]
    for sign in (1, -1):
        lexicon.add_entry(entry, sign)
        for word, parse in words:
            lexicon.add(word.title(), parse, sign)
    assert counts(lexicon) == counts(Lexicon())
    assert lexicon.size == 0


def test_it_learns_from_glosses_with_no_morpheme_line():
    uncut = [replace(s, analyses=[[m._replace(form="") for m in word] for word in s.analyses]) for s in TRAINING]
    figures = scores(train(uncut))
    assert figures.accuracy > 0.88
    assert figures.segmentation_f1 > 0.75


def test_it_learns_with_no_translations():
    untranslated = [[replace(sentence, translation="") for sentence in some] for some in (TRAINING, HELD_OUT)]
    figures = scores(train(untranslated[0]), untranslated[1])
    assert figures.accuracy > 0.82  # a ninth of the words have a new stem
    assert figures.calibration_error < 0.06


@pytest.mark.parametrize("count", [1, 2, 5])
def test_very_few_sentences_are_enough_to_train_on(count):
    steps = []
    glosser = train(TRAINING[:count], report=steps.append)
    assert scores(glosser, TRAINING[:count]).accuracy == 1
    assert steps == list(range(1, STEPS + 1))


def test_an_untrained_glosser_works_from_its_first_words():
    glosser = Glosser()
    assert answer(glosser, "zuvage").morphemes[0].unknown
    glosser.learn("zuvage", parse_morphemes("zuva-ge", "drum-ACC"))
    glosser.learn("tikona", parse_morphemes("tiko=na", "hill=LOC"))
    assert lines(answer(glosser, "zuvana")) == ("zuva=na", "drum=LOC")


def test_what_a_word_already_has_is_kept(glosser):
    dog = STEMS["dog"]
    cut = [Morpheme(dog.upper()), Morpheme("im", "", "="), Morpheme("ge", "OBJ", "-")]
    assert lines(answer(glosser, dog[:-1] + "imge", given=cut)) == (f"{dog.upper()}=im-ge", "dog=PL-OBJ")
    assert lines(answer(glosser, "zuvizage", given=parse_morphemes("", "drum-ACC"))) == ("zuviza-ge", "drum-ACC")


@pytest.mark.parametrize("word", ["a", "a" * 2000, "na" * 29, "İİ", "42", "x\u0301", "🙂a", "a b", "-na", "\ud800a"])
def test_any_word_gets_one_aligned_answer(glosser, word):
    words = next(glosser.gloss([Utterance(["«", word, "»"], "İ " * 500)]))
    assert words[0] is words[2] is None
    assert words[1].morphemes
    assert all(0 <= morpheme.confidence <= 1 for morpheme in words[1].morphemes)


def test_a_sentence_is_glossed_alike_alone_and_among_others(glosser):
    unglossed = [replace(sentence, analyses=()) for sentence in HELD_OUT[:10]]
    together = list(glosser.gloss([Utterance([]), *unglossed]))[1:]
    for sentence, words in zip(unglossed, together, strict=True):
        alone = next(glosser.gloss([sentence]))
        assert [word.analysis for word in alone] == [word.analysis for word in words]
        assert [word.confidence for word in alone] == pytest.approx([word.confidence for word in words], abs=1e-4)


def test_known_morphemes_complete(glosser):
    glosser.set_dictionary([Lexeme("Nágo", gloss="lizard")])
    completer = Completer(glosser.lexicon)
    assert [(option.form, option.gloss) for option in completer.forms("na")] == [
        ("na", "LOC"),
        ("na", "PST"),
        ("Nágo", "lizard"),
    ]
    assert [option.gloss for option in completer.glosses("p", form="na")][:2] == ["PST", "PL"]
