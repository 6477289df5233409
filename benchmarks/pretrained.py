"""The pretrained languages, from the committed checkpoints: common words, other words, and telling languages apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from rapidfuzz.distance import LCSseq

import morphdemo
from benchmarks.common import Result, Run, measure_languages, show, start
from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.languages import UNKNOWN
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import Tag
from morphdemo.formats.files import read_lines
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection.source_forms import unseen_forms
from morphdemo.models.library import GENERAL, Library, load_model
from morphdemo.models.tasks import INFLECTOR, TAGGER
from morphdemo.tagging.identification import likeliest
from morphdemo.tagging.source_sentences import read_source_sentences
from morphdemo.tagging.table_words import UPOS
from morphdemo.tokenizing.tokenizer import Tokenizer

_TAGGED = ("es", "fi", "ca", "fr", "it", "pt", "cs", "ru", "sv")
_INFLECTED = ("es", "pt", "ca", "ru", "uk", "mk", "et", "sme", "fi")
STRANGERS = ("ab", "ruc", "ctn")  # treebanks of languages with no near relative among the sources
_GLOSSED_STRANGERS = ("lez", "ntu", "ddo", "usp")
_COMPOUND_MARKS = str.maketrans("", "", "#_=+")
_LONG = 8  # words
_PASSAGE = 3  # sentences
_MOST_PASSAGES = 100  # of a language
_PLAIN = Tokenizer()


def common_cells(run: Run, lang: str) -> Result:
    """From the lemma and its part of speech. A cell that the table does not show counts as wrong."""
    inflector = Library.of().find(INFLECTOR, lang)[0].inflector
    by_pos: dict[str, list[Entry]] = defaultdict(list)
    for entry in run.sources.entries(lang, "common"):
        by_pos[part_of_speech(entry.cell)].append(entry)
    right = []
    for pos, entries in by_pos.items():
        lemmas = list(dict.fromkeys(entry.lemma for entry in entries))
        shown = {
            lemma: table.cells for lemma, table in zip(lemmas, inflector.paradigms(lang, lemmas, pos), strict=True)
        }
        right += [cell in shown[lemma] and shown[lemma][cell].form == form for lemma, form, cell in entries]
    return {"cells": fmean(right)}


def common_lemmas(run: Run, lang: str) -> Result:
    """Each one-word form alone, given its part of speech. Case, compound marks and dictionary marks do not count."""
    entries = read_source_sentences(run.sources, lang).common
    listed = defaultdict(set)
    for lemma, form, _ in entries:
        listed[form].add(lemma.lower())
    asked = list(dict.fromkeys((form, UPOS[part_of_speech(cell)]) for _, form, cell in entries if " " not in form))
    tagger = Library.of().find(TAGGER, lang)[0].tagger
    labels = tagger.label([[form] for form, _ in asked], lang, [Tag(upos) for _, upos in asked])
    lemmas = (lemma.lower().translate(_COMPOUND_MARKS) for _, lemma in labels)
    return {"lemmas": fmean(lemma in listed[form] for (form, _), lemma in zip(asked, lemmas, strict=True))}


def other_forms(run: Run, lang: str) -> Result:
    single = morphdemo.evaluate_forms(unseen_forms(run.sources, lang, run.split), lang)
    tables = unseen_forms(run.sources, lang, "tables-test")
    helped = morphdemo.evaluate_forms(tables, lang, known=unseen_forms(run.sources, lang, "tables-given"))
    return {
        "single forms": single.accuracy,
        "calibration error": single.calibration_error,
        "tables from the lemma alone": morphdemo.evaluate_forms(tables, lang).accuracy,
        "blank cells of partial tables": helped.accuracy,
    }


def tags(run: Run, lang: str) -> Result:
    gold = run.sources.sentences(lang, run.split)
    matched = 0
    total = 0
    for sentence in gold:
        words = [word_key(form) for tagged in morphdemo.tag(sentence.text, lang) for form in tagged.sentence.forms]
        matched += 2 * LCSseq.similarity(words, list(map(word_key, sentence.forms)))
        total += len(words) + len(sentence.forms)
    scores = morphdemo.evaluate_sentences(gold, lang)
    shouted = [Sentence([replace(word, form=word.form.upper()) for word in sentence.words]) for sentence in gold]
    return {
        "tags": scores.tags,
        "tags of text in capitals": morphdemo.evaluate_sentences(shouted, lang).tags,
        "lemmas": scores.lemmas,
        "feature F1": scores.f1,
        "calibration error": scores.calibration_error,
        "AUROC": scores.auroc,
        "word F1 from text": matched / total,
    }


def passages(run: Run, lang: str) -> list[list[list[str]]]:
    """Runs of a few sentences of a language's raw text, each sentence as its words."""
    if lang in _GLOSSED_STRANGERS:
        (path,) = run.sources.folder.glob(f"glossing/{lang}/{run.split}.*")
        texts = [line.removeprefix("\\t ") for line in read_lines(path) if line.startswith("\\t ")]
    else:
        texts = [sentence.text for sentence in run.sources.sentences(lang, run.split)]
    sentences = [_PLAIN.tokenize(text).forms for text in texts[: _PASSAGE * _MOST_PASSAGES]]
    return [sentences[at : at + _PASSAGE] for at in range(0, len(sentences) - _PASSAGE + 1, _PASSAGE)]


def strangers(run: Run) -> list[str]:
    return [*STRANGERS, *(lang for lang in _GLOSSED_STRANGERS if (run.sources.folder / "glossing" / lang).exists())]


def identified(run: Run, lang: str) -> Result:
    """What each long sentence alone is taken for, and the share of passages that are mostly called unknown."""
    tagger = load_model(GENERAL).tagger
    sentences = run.sources.sentences(lang, run.split)
    long = [_PLAIN.tokenize(sentence.text).forms for sentence in sentences if len(sentence.words) >= _LONG]
    alone = [likeliest(row[None], list(tagger.schemes))[0] for row in tagger.ballot(long).evidence()] if long else []
    verdicts = [[next(iter(chances)) for chances in tagger.identify(passage)] for passage in passages(run, lang)]
    return {
        "alone": Counter(next(iter(chances)) for chances in alone),
        "unknown": fmean(2 * verdict.count(UNKNOWN) > _PASSAGE for verdict in verdicts),
    }


def show_identification(run: Run) -> None:
    known = list(Library.of().languages(TAGGER))
    results = {lang: run.once(f"identified {lang}", partial(identified, run, lang)) for lang in known + strangers(run)}
    total = sum(sum(results[lang]["alone"].values()) for lang in known)
    confusions = Counter(
        {f"{lang} as {other}": n for lang in known for other, n in results[lang]["alone"].items() if other != lang}
    )
    listed = ", ".join(f"{pair} {count}" for pair, count in confusions.most_common(8))
    row = [len(known), f"{total:,}", f"{1 - confusions.total() / total:.1%}", listed]
    show("Identifying a sentence", ["languages", "sentences", "right", "commonest confusions"], [row])
    rows = []
    for title, langs in (("a pretrained language", known), ("no near relative", strangers(run))):
        shares = {lang: results[lang]["unknown"] for lang in langs}
        highest = sorted(shares, key=lambda lang: -shares[lang])[:7]
        by_language = ", ".join(f"{lang} {shares[lang]:.0%}" for lang in highest)
        rows.append([title, f"{fmean(shares.values()):.1%}", by_language])
    show("Three sentences called unknown", ["text in", "mean", "highest"], rows)


def show_common(run: Run, langs: Sequence[str]) -> None:
    rows = []
    for name, measure in (("cells", common_cells), ("lemmas", common_lemmas)):
        if name in run.parts:
            shares = {lang: run.once(f"common {name} {lang}", partial(measure, run, lang))[name] for lang in langs}
            lowest = ", ".join(
                f"{lang} {100 * shares[lang]:.1f}" for lang in sorted(shares, key=shares.__getitem__)[:5]
            )
            rows.append([name, f"{100 * fmean(shares.values()):.1f}", lowest])
    if rows:
        show(f"The commonest lemmas of {len(langs)} languages", ["", "mean", "lowest"], rows)


def main() -> None:
    run = start(__doc__, "pretrained", ("cells", "lemmas", "forms", "tags", "identification"))
    show_common(
        run, [lang for lang in run.sources.families(INFLECTION) if run.sources.file(INFLECTION, lang, "common")]
    )
    form_rows = {
        "single forms": "%",
        "calibration error": ".3f",
        "tables from the lemma alone": "%",
        "blank cells of partial tables": "%",
    }
    measure_languages(run, "Inflecting other lemmas", _INFLECTED, {"forms": (other_forms, form_rows)})
    tag_rows = dict.fromkeys(("tags", "tags of text in capitals", "lemmas", "feature F1"), "%")
    tag_rows |= {"calibration error": ".3f", "AUROC": ".2f", "word F1 from text": "%"}
    measure_languages(run, "Tagging", _TAGGED, {"tags": (tags, tag_rows)})
    if "identification" in run.parts:
        show_identification(run)


if __name__ == "__main__":
    main()
