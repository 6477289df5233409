"""Examples for a paper."""

import lxml.html
from fieldwork_samples import GLOSSED

from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import Tier
from morphdemo.formats import conllu, corpora
from morphdemo.formats.examples import Cited, cite, format_examples


def story():
    return corpora.read(GLOSSED["flextext"]).sentences


def test_morphemes_and_glosses_line_up_with_a_source_and_abbreviations():
    examples = format_examples([cite(sentence, "Birds", 0) for sentence in story()[1:]])
    assert examples.text.splitlines() == [
        "(1)  miran  tola-m=sa.",
        "     bird   sing-PST=Q",
        "     ‘Did the bird really sing?’ (Birds, 2)",
        "",
        "(2)  ōr-uk     ni-tola-m.",
        "     tree-LOC  1SG-sing-PST",
        "     ‘I sang in the tree.’ (Birds, 3)",
        "",
        "Abbreviations: 1 first person, LOC locative, PST past, Q question marker, SG singular.",
    ]
    assert "\\gll miran tola-m=sa. \\\\\n     bird sing-\\textsc{pst}=\\textsc{q} \\\\\n\\glt `Did" in examples.gb4e
    assert "\\gla ōr-uk ni-tola-m. //\n\\glb tree-\\textsc{loc} \\textsc{1sg}-sing-\\textsc{pst} //" in examples.expex
    table = lxml.html.fragments_fromstring(examples.html)[0]
    assert [[cell.text_content() for cell in row] for row in table] == [
        ["(1)", "miran", "tola-m=sa."],
        ["", "bird", "sing-pst=q"],
    ]
    assert table.xpath(".//span[@style='font-variant:small-caps']/text()") == ["pst", "q"]


def test_underlying_forms_get_the_text_above_them_and_guesses_are_left_out():
    sentence = story()[0]
    sentence.words[0].set_morphemes([Morpheme("n", "I"), Morpheme("katu", "look at", "-")])
    sentence.words[1].set_guessed([Tier.MORPHEMES, Tier.GLOSSES])
    examples = format_examples([Cited(sentence, "")])
    assert examples.text.splitlines()[:3] == ["(1)  Nikatu miranek.", "     n-katu     miranek.", "     I-look.at  ?"]
    assert not examples.abbreviations


def test_tags_stand_in_for_glosses_and_text_stays_text():
    (sentence,) = conllu.parse(
        "# text_en = <b>a//b</b>\n"
        "1\tSoñabas\tsoñar\tVERB\t_\tNumber=Sing|Person=2|Tense=Imp|VerbForm=Fin\t_\t_\t_\tGloss=dream\n"
        "2\t5%\t5%\tSYM\t_\t_\t_\t_\t_\tSpaceAfter=No\n3\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_\n"
    )
    examples = format_examples([Cited(sentence, "")])
    assert examples.text.splitlines()[:2] == ["(1)  Soñabas             5%.", "     dream.PST.IPFV.2SG  5%"]
    assert r"dream.\textsc{pst}.\textsc{ipfv}.\textsc{2sg} 5\% \\" in examples.gb4e
    assert "a/{}/b" in examples.expex
    assert "<b>" not in examples.html


def test_a_long_example_wraps():
    (sentence,) = corpora.read(
        corpora.Source("", ("\\t" + " miranek" * 30 + "\n\\g" + " bird-PL" * 30).encode())
    ).sentences
    assert max(map(len, format_examples([Cited(sentence, "")]).text.splitlines())) < 72
