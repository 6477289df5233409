"""How far one typed form mends a table, on irregular lemmas that a trial inflector has never seen.

The trial is trained from random weights on the Romance languages, without a fifth of their commonest lemmas.
"""

from collections import defaultdict
from functools import partial

from benchmarks.common import Result, Run, show_by_language, start
from morphdemo.commands.common import progress_bars
from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.spelling import checksum
from morphdemo.formats.sources import Sources
from morphdemo.inflection.inflector import Inflector
from morphdemo.inflection.layout import in_order
from morphdemo.models.checkpoint import CONFIG
from morphdemo.models.library import load_model
from morphdemo.models.tasks import INFLECTOR
from morphdemo.training.pretrain import Pretraining
from recipes.checkpoints import inflector as inflector_recipe

_FAMILY = "romance"
_ONE_IN = 5
_STEPS = 1_200
_IRREGULAR = 3  # wrong cells from the lemma alone, at least


class _WithoutHeldOut(Sources):
    """The same folder, less the held-out lemmas."""

    def entries(self, lang: str, split: str) -> list[Entry]:
        held = {entry.lemma for entry in _held_out(Sources(self.folder), lang)}
        return [entry for entry in super().entries(lang, split) if entry.lemma not in held]


def _held_out(sources: Sources, lang: str) -> list[Entry]:
    return [entry for entry in sources.entries(lang, "common") if checksum(entry.lemma) % _ONE_IN == 0]


def _trial(run: Run) -> Inflector:
    folder = run.folder / "trial"
    if not (folder / CONFIG).exists():
        recipe = inflector_recipe(_STEPS)
        sources = _WithoutHeldOut(run.sources.folder)
        Pretraining(INFLECTOR, sources, recipe, [_FAMILY], None, run.folder / "state", progress_bars()).run(folder)
    return load_model(folder).inflector


def spread(run: Run, inflector: Inflector, lang: str) -> Result:
    """The first wrong cell of each table is typed. The other cells are counted."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for lemma, form, cell in _held_out(run.sources, lang):
        if part_of_speech(cell) == "V":
            tables[lemma][cell] = form

    def wrong_cells(lemma: str, typed: list[Entry]) -> list[str]:
        cells = in_order(tables[lemma])
        filled = inflector.fill(lang, [(lemma, cell) for cell in cells], inflector.known_forms(lang, typed))
        return [cell for cell, answer in zip(cells, filled, strict=True) if answer.form != tables[lemma][cell]]

    lemmas = wrong = mended = right = spoilt = 0
    for lemma, table in tables.items():
        before = wrong_cells(lemma, [])
        if len(before) >= _IRREGULAR:
            after = set(wrong_cells(lemma, [Entry(lemma, table[before[0]], before[0])]))
            lemmas += 1
            wrong += len(before) - 1
            mended += len(set(before[1:]) - after)
            right += len(table) - len(before)
            spoilt += len(after.difference(before))
    return {"irregular verbs": lemmas, "wrong cells mended": mended / wrong, "right cells spoilt": spoilt / right}


def main() -> None:
    run = start(__doc__, "corrections", ["spread"])
    inflector = _trial(run)
    results = {lang: run.once(lang, partial(spread, run, inflector, lang)) for lang in inflector.orthographies}
    rows = {"irregular verbs": ".0f", "wrong cells mended": "%", "right cells spoilt": "%"}
    show_by_language("After one typed form", results, rows)


if __name__ == "__main__":
    main()
