"""Making an inflector for many languages from a data folder."""

from functools import partial
from pathlib import Path

from morphdemo.core.cells import Entry
from morphdemo.formats.sources import INFLECTION, TAGGING, Sources
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.network import Sizes
from morphdemo.inflection.phrases import learnable_kinds
from morphdemo.inflection.pretraining import ARCHITECTURES, PRESETS, Language, pretrain_network
from morphdemo.inflection.scoring import answer, calibrate
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.source_forms import read_source_forms, unseen_forms
from morphdemo.inflection.training import alphabet, decomposed
from morphdemo.learning.devices import on_all_cores
from morphdemo.learning.pretrainer import Course, DataUsed, Pretrainer
from morphdemo.learning.trainer import Update

_CLUES = 120_000  # to a lemma's cells, over all of a checkpoint's languages
_CLUES_A_LANGUAGE = 5_000


def _language(sources: Sources, lang: str) -> Language:
    forms = read_source_forms(sources, lang)
    return Language(lang, forms.others, forms.common, forms.marks)


class InflectorPretrainer(Pretrainer[Inflector]):
    """Beside the network, a language gets its alphabet, its kinds of table and its calibration."""

    folder = INFLECTION
    presets = PRESETS
    architectures = tuple(ARCHITECTURES)
    scored_on = "each language's test file, less any of its commonest lemmas, which are learnt whole"

    def sizes(self, part: Inflector) -> Sizes:
        return part.network.sizes

    def train(self, course: Course, base: Inflector | None, state: Path | None) -> Inflector:
        languages = on_all_cores(partial(_language, course.sources), course.langs)
        network = pretrain_network(languages, course.recipe, base.network if base else None, course.progress, state)
        return Inflector(network, {}, {})

    def finish(self, course: Course, part: Inflector) -> None:
        for done, lang in enumerate(course.langs, 1):
            forms = read_source_forms(course.sources, lang)
            part.orthographies[lang] = Orthography(alphabet(decomposed(forms.common + forms.others)), forms.marks)
            part.orthographies[lang].phrases = learnable_kinds(forms.common + forms.others)
            evidence = Evidence(forms.others, forms.tables, forms.common, uses=forms.uses)
            part.shapes[lang] = learn_shapes(lang, evidence, min(_CLUES // len(course.langs), _CLUES_A_LANGUAGE))
            calibrate(part, lang, answer(part, lang, unseen_forms(course.sources, lang, "dev")))
            course.progress(Update("Tables and calibration", done, len(course.langs), 0))

    def test_items(self, sources: Sources, lang: str) -> list[Entry]:
        return unseen_forms(sources, lang, "test")

    def data_used(self, course: Course) -> DataUsed:
        with_treebanks = course.sources.families(TAGGING)
        return DataUsed([lang for lang in course.langs if lang in with_treebanks], course.langs)
