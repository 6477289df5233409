"""Texts as FLEx, ELAN, Toolbox, CLDF and spreadsheets save them."""

import difflib
import io
import re
import subprocess
import sys

import openpyxl
import pytest
from fieldwork_samples import (
    ANALYSES,
    GLOSSED,
    TOOLBOX,
    TRANSLATIONS,
    UNGLOSSED,
    analyses,
    elan,
    flextext,
    sheet,
    source,
)
from lxml import etree

import morphdemo
from morphdemo.core.morphemes import Morpheme, parse_morphemes
from morphdemo.core.sentences import Tier
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats import conllu, corpora
from morphdemo.formats.corpora import ReadOptions, Role


def read(text, name="story.txt", **options):
    return corpora.read(source(text, name), ReadOptions(**options)).sentences


def changed_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(True), after.splitlines(True)) if line[0] in "+-"]


def gloss_all(sentences):
    for sentence, words in zip(sentences, ANALYSES, strict=True):
        for word, (_, segmented, glossed) in zip(sentence.words, words, strict=True):
            word.set_morphemes(parse_morphemes(segmented, glossed))
    return sentences


@pytest.mark.parametrize("name", GLOSSED)
def test_every_format_gives_the_same_story_and_comes_back_as_it_was(name):
    sentences = corpora.read(GLOSSED[name]).sentences
    assert analyses(sentences) == ANALYSES
    assert [sentence.translation for sentence in sentences] == TRANSLATIONS
    assert not any(word.guessed for sentence in sentences for word in sentence.words)
    assert corpora.write_back(GLOSSED[name], sentences) == GLOSSED[name].data
    assert analyses(conllu.parse(corpora.write([Text("", sentences)], "conllu").decode())) == ANALYSES


@pytest.mark.parametrize("original", (GLOSSED | UNGLOSSED).values(), ids=list(GLOSSED | UNGLOSSED))
def test_the_guessed_roles_give_the_same_when_they_are_chosen(original):
    corpus = corpora.read(original)
    assert corpora.read(original, ReadOptions({tier.name: tier.role for tier in corpus.tiers})) == corpus


@pytest.mark.parametrize(
    ("name", "title", "recording", "facts"),
    [
        ("toolbox", "Birds", "", ("birds.001", "Ana", (1500, 3250))),
        ("flextext", "Birds", "birds 1.wav", ("1", "Ana", (1000, 1900))),
        ("elan", "story", "birds.wav", ("birds.001", "Ana", (0, 900))),
    ],
)
def test_titles_speakers_and_times(name, title, recording, facts):
    (text,) = corpora.read(GLOSSED[name]).texts
    first = text.sentences[0]
    assert (text.title, text.recording, (first.reference, first.speaker, first.times)) == (title, recording, facts)


@pytest.mark.parametrize("name", UNGLOSSED)
def test_a_file_with_no_analyses_gains_them(name):
    sentences = gloss_all(corpora.read(UNGLOSSED[name]).sentences)
    assert analyses(read(corpora.write_back(UNGLOSSED[name], sentences), UNGLOSSED[name].name)) == ANALYSES


def test_the_shared_tasks_layout_gains_only_its_two_lines():
    bare = source("\\t «Nikatu» , - miranek!\r\n\\l I see.\r\n")
    corpus = corpora.read(bare)
    assert corpus.sentences[0].forms == ["«", "Nikatu", "»", ",", "-", "miranek", "!"]
    corpus.sentences[0].words[5].set_morphemes([Morpheme("miran", "small bird"), Morpheme("ek", "", "-")])
    lines = corpora.write_back(bare, corpus.sentences).decode().split("\r\n")
    assert lines[1:3] == ["\\m *** , - miran-ek", "\\g *** , - small.bird-***"]
    assert not corpus.has_room_for_marks


def test_toolbox_changes_one_bundle_and_keeps_its_columns():
    sentences = read(TOOLBOX)
    sentences[0].words[0].set_morphemes(parse_morphemes("ni-katu", "1SG-look at"))
    assert [
        line
        for line in changed_lines(TOOLBOX, corpora.write_back(source(TOOLBOX), sentences).decode())
        if line[0] == "+"
    ] == [
        "+ \\tx Nikatu       miranek.\n",
        "+ \\mb ni-  katu    miran -ek\n",
        "+ \\ge 1SG- look at bird  -PL\n",
        "+ \\gn 1SG- ver     ave   -PL\n",
        "+ \\ps pfx- vt      n     -sfx\n",
    ]


@pytest.mark.parametrize(
    "bundle",
    [
        "\\tx ōōrek        um nitola\n\\mb ōōr      -ek    ni- tola\n\\ge big tree -PL    I-  sing\n",
        "\\tx ōōrek um nitola\n\\mb ōōr - ek ni - tola\n\\ge big_tree - PL I - sing\n",
        "\\tx ōōrek\tum\tnitola\n\\mb ōōr-ek\t\tni-tola\n\\ge big tree-PL\t\tI-sing\n",
        "\\tx ōōrek        um nitola\n\\mb ōōr      -ek    ni- tola\n\\ge big tree   -PL    I-  sing\n",
    ],
    ids=["by letters", "lone hyphens", "tabs", "by bytes"],
)
def test_lines_with_an_unparsed_word_and_a_gloss_of_two_words(bundle):
    (words,) = analyses(read(bundle.replace("_", ".")))
    assert [(form, morphemes, gloss.replace(".", " ")) for form, morphemes, gloss in words] == [
        ("ōōrek", "ōōr-ek", "big tree-PL"),
        ("um", "", ""),
        ("nitola", "ni-tola", "I-sing"),
    ]


def test_glosses_that_cannot_be_lined_up_are_only_guesses():
    good, short = read("\\t a b\n\\m a b\n\\g x y\n\n\\t ka mi tu\n\\m ka mi tu\n\\g x z\n")
    assert [word.guessed for word in (good.words[0], short.words[0])] == [frozenset(), {Tier.GLOSSES}]


def test_a_colon_that_the_morphemes_keep_is_a_letter():
    (sentence,) = read("\\t ni: tola: go(es),\n\\m ni: tola go(es)\n\\g I say go\n")
    assert sentence.forms == ["ni:", "tola", ":", "go(es)", ","]


def test_encodings():
    old = "\\ref 1\n\\t pök\n\\g on\n".encode("cp1252")
    with pytest.raises(UserError, match=r"story.txt, line 2: .*--encoding"):
        read(old)
    options = ReadOptions(encoding="windows-1252")
    (sentence,) = corpora.read(source(old), options).sentences
    sentence.words[0].set_morphemes([Morpheme("", "über")])
    assert corpora.write_back(source(old), [sentence], options) == old.replace(b"on", "über".encode("cp1252"))
    sentence.words[0].set_morphemes([Morpheme("", "над")])
    with pytest.raises(UserError, match="has no letter “н”"):
        corpora.write_back(source(old), [sentence], options)


def test_a_note_in_another_encoding_is_kept():
    mixed = "\\ref 1\n\\t pök\n\\g on\n".encode() + b"\\nt \xc4pfel\n"
    (sentence,) = read(mixed)
    sentence.words[0].set_morphemes([Morpheme("", "at")])
    assert corpora.write_back(source(mixed), [sentence]) == mixed.replace(b"on", b"at")


def test_roles_can_be_corrected():
    (first, *_) = read(TOOLBOX, roles={"\\gn": Role.GLOSSES})
    assert analyses([first])[0][0] == ("Nikatu", "ni-katu", "1SG-ver")
    (first, *_) = read(flextext(), roles={"word-txt-qaa-fonipa": Role.WORDS, "morph-gls-es": Role.GLOSSES})
    assert analyses([first])[0][0] == ("nikatu", "ni-katu", "algo-algo")
    assert [
        sentence.speaker for sentence in read(elan(), roles={f"{name}@Ben": Role.IGNORE for name in ("tx", "wd", "mb")})
    ] == ["Ana", "Ana"]


def test_flex_gets_entries_that_it_can_link_and_guesses_that_it_skips():
    original = GLOSSED["flextext"]
    sentences = corpora.read(original).sentences
    first, second = sentences[0].words[:2]
    first.set_morphemes(parse_morphemes("ni-tola=ka", "1SG-sing=FOC"))
    first.upos = "VERB"
    second.set_guessed([Tier.MORPHEMES, Tier.GLOSSES])
    root = etree.fromstring(corpora.write_back(original, sentences))
    assert root.xpath("//morphemes/@analysisStatus") == ["humanApproved", "guess"]
    morphs = root.xpath("(//morphemes)[1]/morph")
    assert [morph.xpath("@type|item[@type='cf' or @type='hn']/text()") for morph in morphs] == [
        ["prefix", "ni-", "2"],
        ["root", "tola", "2"],
        ["enclitic", "=ka"],
    ]
    assert not root.xpath("//item[@type='pos']")
    assert len(root.xpath("//item[@lang='qaa-fonipa']")) == 6 and root.xpath("comment()")
    before = etree.fromstring(original.data)
    assert list(map(etree.tostring, root.xpath("//phrase")[1:])) == list(
        map(etree.tostring, before.xpath("//phrase")[1:])
    )


def test_guesses_in_a_file_stay_until_they_are_replaced():
    guessed = source(flextext().replace("<morphemes>", '<morphemes analysisStatus="guessByHumanApproved">', 1))
    sentences = corpora.read(guessed).sentences
    assert sentences[0].words[0].guessed == {Tier.MORPHEMES, Tier.GLOSSES}
    assert corpora.write_back(guessed, [sentence.without_guesses() for sentence in sentences]) == guessed.data
    sentences[0].words[0].set_guessed([])
    assert b"guess" not in corpora.write_back(guessed, sentences)


def test_elan_keeps_ids_and_times_and_numbers_new_annotations_above_them():
    original = GLOSSED["elan"]
    sentences = corpora.read(original).sentences
    sentences[0].words[0].set_morphemes(parse_morphemes("ni-kat-u", "1SG-see-PRS"))
    sentences[0].words[0].lemma = "kat"
    before, after = (etree.fromstring(data) for data in (original.data, corpora.write_back(original, sentences)))
    old, new = ({int(name[1:]) for name in root.xpath("//@ANNOTATION_ID")} for root in (before, after))
    assert min(new - old) > max(old) and len(old - new) == 1  # the gloss of `katu`
    assert after.xpath("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']/text()") == [str(max(new))]
    assert after.xpath("//TIME_SLOT/@*") == before.xpath("//TIME_SLOT/@*")
    assert re.fullmatch("HT(T)+L+C+", "".join(element.tag[0] for element in after))
    assert after.xpath("TIER[@TIER_ID='lemma@Ana']/@PARENT_REF") == ["wd@Ana"]


def test_a_workbook_keeps_its_other_cells_and_gains_no_formula():
    book = openpyxl.Workbook()
    book.active.append(["Remember to charge the recorder"])
    story = book.create_sheet("Story")
    for line in sheet().splitlines():
        story.append([None, *line.split(","), "=1+1"])
    book.save(data := io.BytesIO())
    original = source(data.getvalue(), "story.xlsx")
    sentences = corpora.read(original).sentences
    assert analyses(sentences) == ANALYSES
    sentences[0].set_translation("=SUM(A1)")
    after = openpyxl.load_workbook(io.BytesIO(corpora.write_back(original, sentences)))
    assert [(cell.value, cell.data_type) for cell in after["Story"][2][4:]] == [("=SUM(A1)", "s"), ("=1+1", "f")]
    assert after.worksheets[0]["A1"].value


def test_each_language_of_a_cldf_table_is_a_text():
    table = "ID,Language_ID,Primary_Text,Analyzed_Word,Gloss\n1,x,a b,a\tb,A\tB\n2,y,c,c,…\n3,x,d e,d\te,D\tE\n"
    texts = corpora.read(source(table, "examples.csv")).texts
    assert [(text.title, len(text.sentences)) for text in texts] == [("x", 2), ("y", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (flextext().replace("</words>", "", 1), r"story.txt, line \d+: this is not well-formed XML"),
        (elan().replace('ANNOTATION_REF="a1"', 'ANNOTATION_REF="a999"'), r"line \d+: the parent tier .* a999"),
        (elan().replace('TIME_SLOT_ID="ts1"', 'TIME_SLOT_ID="gone"'), r"line \d+: .* time slot"),
        (elan().replace('TIER_ID="ref@Ana"', 'TIER_ID="ref@Ana" PARENT_REF="tx@Ana"'), "has no parent"),
        ('<!DOCTYPE document [<!ENTITY e "x">]>\n<document>&e;</document>', "line 2: the entity &e; is not read"),
        ("<?xml version='1.0'?><TEI/>", r"XML \(<TEI>\), but not from FLEx or ELAN"),
        ("<lift><entry/></lift>", "is a dictionary"),
        ("\\lx miran\n\\ge bird\n", "is a dictionary"),
        ("lemma,pos,gloss\nmiran,n,bird\n", "does not seem to hold sentences"),
        ("miran\tmiranek\tN;PL\ntola\ttolam\tV;PST\n", "does not seem to hold sentences"),
        (sheet() + '"open,a,b,c\n', "line 5: a quotation mark is not closed"),
        (sheet() + "ek,#NAME?,PL,s\n", "line 5: “#NAME"),
        ("\\t a\n\n\\t " + "a " * 2001, "line 3: the sentence has 2,001 words"),
        ("Yes, he said.\nNo, she said.\n", "is plain text"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_faulty_file_gets_a_message_with_its_place(content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_cldf_metadata_is_not_taken_for_prose():
    with pytest.raises(UserError, match="only describes a CLDF dataset"):
        corpora.recognise(source('{"dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#Generic"}', "metadata.json"))


def test_an_entity_never_reads_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    declared = f'<!DOCTYPE document [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>\n<document '
    with pytest.raises(UserError, match="is not read"):
        read(flextext().replace("<document ", declared).replace("Birds", "&e;"))


def test_convert_on_the_command_line_and_in_python(tmp_path):
    path = tmp_path / "story.db"
    path.write_text(TOOLBOX, encoding="utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "morphdemo", "convert", str(path), *arguments]
        return subprocess.run(command, capture_output=True, check=False)

    printed = run("--to", "conllu", "--tier", "gn=glosses").stdout
    assert b"MSeg=ni-katu|MGloss=1SG-ver" in printed
    assert printed == morphdemo.convert(path, "conllu", {"gn": "glosses"})
    assert re.search(rb"mb +morphemes +ni- katu", run("--preview").stdout)
    assert b"no tier named gx" in run("--to", "eaf", "--tier", "gx=glosses").stderr
    assert run("--to", "eaf", "--out", str(path)).returncode and path.read_text(encoding="utf-8") == TOOLBOX
