"""Making a tagger for many languages from a data folder."""

from collections import Counter
from collections.abc import Sequence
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
from morphdemo.tagging.source_sentences import SourceSentences, read_source_sentences
from morphdemo.tagging.stem_learning import learn_stems
from morphdemo.tagging.table_words import as_example
from morphdemo.tagging.tagger import Tagger
from morphdemo.tokenizing import learning as tokenizing

_MANY_LANGUAGES = 30  # from which the network tells them apart too poorly
_TO_BALANCE = 150  # dev sentences of each language


def _treebanks(sources: Sources, with_tables: bool, lang: str) -> list[Treebank]:
    source = read_source_sentences(sources, lang, with_tables)
    return find_treebanks(lang, source.sentences, source.common, source.tables)


def _teach_tokenizer(sources: Sources, tagger: Tagger, lang: str, sentences: Sequence[Sentence]) -> None:
    first = sentences[0].comment("treebank")
    own = [sentence for sentence in sentences if sentence.comment("treebank") == first]
    others = [sentence for sentence in sentences if sentence.comment("treebank") != first]
    splits = ("common", "train") if lang in sources.families(INFLECTION) else ()
    entries = [entry for split in splits for entry in sources.entries(lang, split)]
    tagger.tokenizers[lang] = tokenizing.learn(own, others, entries, lang)


def _teach_lemmas(tagger: Tagger, lang: str, source: SourceSentences, with_stems: bool) -> None:
    treebanks = find_treebanks(lang, source.sentences, source.common, source.tables)
    common = treebanks[0].everyday.common if treebanks[0].everyday else []
    examples = [example for treebank in treebanks for example in treebank.examples]
    tagger.memory = tagger.memory.taught(lang, [*examples, as_example(common)], words=False)
    if with_stems and (stems := learn_stems(tagger, lang, treebanks[0].examples, common)):
        tagger.stems[lang] = stems


def _as_written(sources: Sources, lang: str, split: str) -> list[list[str]]:
    """A text's language must be known before its tokens can be split into words."""
    return [[token.form for token, _ in sentence.tokens()] for sentence in sources.sentences(lang, split)]


def teach_identification(sources: Sources, tagger: Tagger) -> None:
    languages = tagger.network.vocabulary.languages
    if len(languages) >= _MANY_LANGUAGES:
        tagger.spelling = Spelling(len(languages))
        for number, lang in enumerate(languages):
            words = Counter(form for forms in _as_written(sources, lang, "train") for form in forms)
            tagger.spelling.learn(number, Counter({form: n for form, n in words.items() if form[0].isalpha()}))
    held_out = {lang: _as_written(sources, lang, "dev")[:_TO_BALANCE] for lang in languages}
    if all(held_out.values()):
        tagger.balance_languages(held_out)


class TaggerPretrainer(Pretrainer[Tagger]):
    """Beside the network, a language gets a tokenizer, its stems and lemma changes, and its temperatures."""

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
            source = read_source_sentences(course.sources, lang, course.recipe.everyday)
            _teach_tokenizer(course.sources, part, lang, source.sentences)
            # The stems of very many languages would outweigh the network.
            _teach_lemmas(part, lang, source, with_stems=course.recipe.everyday and len(course.langs) < _MANY_LANGUAGES)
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
