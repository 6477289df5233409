"""Everything in a data folder that may teach one language's inflector."""

from dataclasses import dataclass

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.marks import dictionary_marks
from morphdemo.errors import UserError
from morphdemo.formats.sources import TAGGING, Sources
from morphdemo.inflection.treebank_forms import Use, common_verb_forms, lemma_uses, missing_paradigms, without_slips


@dataclass
class SourceForms:
    common: list[Entry]  # the commonest lemmas' tables, commonest first
    others: list[Entry]  # with those of `tables` and `from_treebank`
    tables: list[Entry]  # complete paradigms of lemmas drawn at random
    from_treebank: list[Entry]
    marks: str
    uses: dict[tuple[str, str], Use]


def read_source_forms(sources: Sources, lang: str) -> SourceForms:
    """`common` is learnt whole and overrules the rest. Of the rest, what dev and test files ask for is left out."""
    common = sources.entries(lang, "common")
    asked = [entry for split in ("dev", "test", "tables-test") for entry in sources.entries(lang, split)]
    taken = {(entry.lemma, entry.cell) for entry in (*asked, *common)}
    tables = sources.entries(lang, "tables-train")
    others = [entry for entry in sources.entries(lang, "train") + tables if (entry.lemma, entry.cell) not in taken]
    entries = common + others
    if not entries:
        raise UserError(f"{sources.folder} has no training forms for {lang}.")
    sentences = sources.sentences(lang, "train") if lang in sources.families(TAGGING) else []
    held_out = {entry.lemma for entry in asked} - {entry.lemma for entry in common}
    words = missing_paradigms(sentences, entries, held_out)
    if not any(part_of_speech(entry.cell) == "V" for entry in common):
        words += common_verb_forms(sentences, entries, held_out)
    words = without_slips(words, sentences)
    running = (form for sentence in sentences for form in sentence.forms)
    marks = dictionary_marks(running, (entry.form for entry in entries))
    return SourceForms(common, others + words, tables, words, marks, lemma_uses(sentences, held_out))


def unseen_forms(sources: Sources, lang: str, split: str) -> list[Entry]:
    """A dev or test file without the lemmas of `common`, whose tables the inflector has learnt."""
    learnt = {entry.lemma for entry in sources.entries(lang, "common")}
    return [entry for entry in sources.entries(lang, split) if entry.lemma not in learnt]
