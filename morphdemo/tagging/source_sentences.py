"""Everything in a data folder that may teach one language's tagger."""

from dataclasses import dataclass

from morphdemo.core.cells import Entry
from morphdemo.core.marks import dictionary_marks
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import without_marks
from morphdemo.errors import UserError
from morphdemo.formats.sources import INFLECTION, Sources


@dataclass
class SourceSentences:
    """The tables are spelt as running text is, without dictionary marks."""

    sentences: list[Sentence]
    common: list[Entry]
    tables: list[Entry]


def read_source_sentences(sources: Sources, lang: str, with_tables: bool = True) -> SourceSentences:
    sentences = sources.sentences(lang, "train")
    if not any(word.tag for sentence in sentences for word in sentence.words):
        raise UserError(f"{sources.folder} has no labelled train.conllu for {lang}.")
    if not with_tables or lang not in sources.families(INFLECTION):
        return SourceSentences(sentences, [], [])
    common = sources.entries(lang, "common")
    tables = sources.entries(lang, "train")
    running = (form for sentence in sentences for form in sentence.forms)
    marks = dictionary_marks(running, (entry.form for entry in common + tables))

    def unmarked(entries: list[Entry]) -> list[Entry]:
        return [Entry(without_marks(lemma, marks), without_marks(form, marks), cell) for lemma, form, cell in entries]

    return SourceSentences(sentences, unmarked(common) if marks else common, unmarked(tables) if marks else tables)
