"""The bundled models have learnt their languages' everyday writing."""

import pytest

import morphdemo


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("fr", "Prends-le et donne-le-moi.", "Prends -le et donne -le -moi ."),
        ("fr", "Y a-t-il un rendez-vous à Aix-en-Provence ?", "Y a -t-il un rendez-vous à Aix-en-Provence ?"),
        ("ca", "Compra-les. Anem-hi.", "Compra les . | Anem hi ."),
        ("pt", "Dá-me o guarda-chuva.", "Dá me o guarda-chuva ."),
        ("es", "Cómpralo, dámelo y cuéntanos.", "Compra lo , da me lo y cuenta nos ."),
        (
            "es",
            "Fuimos al mar. Pedro dijo que no. Luego vino.",
            "Fuimos a el mar . | Pedro dijo que no . | Luego vino .",
        ),
        ("it", "Portalo qui. Prendili.", "Porta lo qui . | Prendi li ."),
        ("en", "Its tail. It's late. He said no. John left.", "Its tail . | It 's late . | He said no . | John left ."),
        ("de", "Der 2. Weltkrieg ist vorbei.", "Der 2. Weltkrieg ist vorbei ."),
    ],
)
def test_sentences_and_words(lang, text, words):
    assert " | ".join(" ".join(item.sentence.forms) for item in morphdemo.tag(text, lang)) == words


@pytest.mark.parametrize(
    ("lang", "typed", "usual"),
    [
        ("bg", "Деца́та чета́т кни́ги.", "Децата четат книги."),
        ("la", "Puella rosās amīcō dat.", "Puella rosas amico dat."),
        ("ar", "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ.", "ذهب الولد إلى المدرسة."),
        ("he", "הַיֶּלֶד קָרָא סֵפֶר בַּבַּיִת.", "הילד קרא ספר בבית."),
        ("ro", "Ţara este mare şi veche.", "Țara este mare și veche."),
        ("fa", "اين كتاب كوچك است.", "این کتاب کوچک است."),
    ],
)
def test_another_spelling_has_the_same_labels(lang, typed, usual):
    (first,), (second,) = morphdemo.tag(typed, lang), morphdemo.tag(usual, lang)
    assert first.sentence.forms != second.sentence.forms
    assert first.analyses == second.analyses
