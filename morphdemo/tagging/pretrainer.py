"""Making a tagger for many languages from a data folder."""

from collections import Counter
from functools import partial
from pathlib import Path

from morphdemo.core.sentences import Sentence
from morphdemo.formats.sources import INFLECTION, TAGGING, Sources
from morphdemo.learning.devices import on_all_cores
from morphdemo.learning.pretrainer import Course, DataUsed, Pretrainer
from morphdemo.learning.trainer import Update
from morphdemo.tagging.identification import Spelling
from morphdemo.tagging.network import ARCHITECTURES, Sizes
from morphdemo.tagging.pretraining import PRESETS, Treebank, find_treebanks, pretrain_network
from morphdemo.tagging.scoring import calibrate
from morphdemo.tagging.source_sentences import read_source_sentences
from morphdemo.tagging.table_words import as_example
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example
from morphdemo.tokenizing import learning as tokenizing

_MANY_LANGUAGES = 30  # from which the network tells them apart too poorly
_TO_BALANCE = 150  # dev sentences of each language


def _treebanks(sources: Sources, with_tables: bool, lang: str) -> list[Treebank]:
    source = read_source_sentences(sources, lang, with_tables)
    return find_treebanks(lang, source.sentences, source.common, source.tables)


def _lemma_examples(course: Course, lang: str) -> list[Example]:
    """Every word whose lemma the network was taught."""
    treebanks = _treebanks(course.sources, course.recipe.everyday, lang)
    from_tables = treebanks[0].everyday.common if treebanks[0].everyday else []
    examples = [example for treebank in treebanks for example in treebank.examples]
    return [*examples, as_example(from_tables)]


def teach_identification(sources: Sources, tagger: Tagger) -> None:
    languages = tagger.network.vocabulary.languages
    if len(languages) >= _MANY_LANGUAGES:
        tagger.spelling = Spelling(len(languages))
        for number, lang in enumerate(languages):
            words = Counter(form for sentence in sources.sentences(lang, "train") for form in sentence.forms)
            tagger.spelling.learn(number, Counter({form: n for form, n in words.items() if form[0].isalpha()}))
        return
    held_out = {lang: [s.forms for s in sources.sentences(lang, "dev")[:_TO_BALANCE]] for lang in languages}
    if all(held_out.values()):
        tagger.balance_languages(held_out)


class TaggerPretrainer(Pretrainer[Tagger]):
    """Beside the network, a language gets a tokenizer, the lemma changes that it showed, and its temperatures."""

    folder = TAGGING
    presets = PRESETS
    architectures = ARCHITECTURES
    scored_on = "each language's test file"

    def sizes(self, part: Tagger) -> Sizes:
        return part.network.sizes

    def train(self, course: Course, base: Tagger | None, state: Path | None) -> Tagger:
        by_language = on_all_cores(partial(_treebanks, course.sources, course.recipe.everyday), course.langs)
        treebanks = [treebank for its_treebanks in by_language for treebank in its_treebanks]
        return pretrain_network(treebanks, course.recipe, base.network if base else None, course.progress, state)

    def finish(self, course: Course, part: Tagger) -> None:
        for done, lang in enumerate(course.langs, 1):
            sentences = course.sources.sentences(lang, "train")
            first = sentences[0].comment("treebank")
            own = [s for s in sentences if s.comment("treebank") == first]
            others = [s for s in sentences if s.comment("treebank") != first]
            is_source = lang in course.sources.families(INFLECTION)
            entries = [e for split in ("common", "train") if is_source for e in course.sources.entries(lang, split)]
            part.tokenizers[lang] = tokenizing.learn(own, others, entries, lang)
            part.memory = part.memory.taught(lang, _lemma_examples(course, lang), words=False)
            if dev := course.sources.sentences(lang, "dev"):
                calibrate(part, dev, lang)
            course.progress(Update("Tokenizers and calibration", done, len(course.langs), 0))
        if course.recipe.sizes.architecture == "joint":
            teach_identification(course.sources, part)

    def test_items(self, sources: Sources, lang: str) -> list[Sentence]:
        return sources.sentences(lang, "test")

    def data_used(self, course: Course) -> DataUsed:
        with_tables = course.sources.families(INFLECTION) if course.recipe.everyday else {}
        return DataUsed(course.langs, [lang for lang in course.langs if lang in with_tables])
