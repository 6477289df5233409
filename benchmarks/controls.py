"""Models to compare with: trained on the target language alone, or pretrained without it."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from benchmarks.common import Run
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.inflection import adaptation as inflection
from morphdemo.inflection.encoding import Vocabulary
from morphdemo.inflection.inflector import Inflector
from morphdemo.inflection.network import Sizes
from morphdemo.inflection.transducer import Transducer
from morphdemo.models.checkpoint import CONFIG, Model
from morphdemo.models.library import load_model
from morphdemo.tagging import pretraining as tagging
from morphdemo.tagging.tagger import Tagger
from morphdemo.training.pretrain import Pretraining, preset_recipe


def monolingual_tagger(lang: str, sentences: Sequence[Sentence]) -> Tagger:
    recipe = tagging.PRESETS["default"]
    schedule = replace(recipe.schedule, steps=round(120 * (len(sentences) / 100) ** 0.4), rate=6e-3, warm_up=0.1)
    recipe = replace(recipe, schedule=schedule, portions=1, portion_words=300, imagined=0, nonce=0, everyday=False)
    return tagging.pretrain_network(tagging.find_treebanks(lang, sentences), recipe)


def monolingual_inflector(lang: str, entries: Sequence[Entry]) -> Inflector:
    torch.manual_seed(0)
    blank = Inflector(Transducer(Sizes(), Vocabulary(letters=[""], symbols=[""])), {}, {})
    return inflection.adapt(blank, "", lang, entries, replace(inflection.TRIAL, steps=200, rate=3e-3, anchor=0))


def small_base(
    run: Run,
    task: str,
    sources: Sequence[str],
    steps: int,
    architecture: str | None = None,
    base: Model | None = None,
    seed: int = 0,
) -> Model:
    """A base pretrained briefly on the given sources alone, and kept for later runs."""
    folder = run.folder / "-".join(["continued" if base else "base", *sources, str(steps), architecture or task])
    if not (folder / CONFIG).exists():
        recipe = preset_recipe(task, base=base, architecture=architecture, steps=steps, seed=seed)
        Pretraining(task, run.sources, recipe, sources, base, state=folder / "state").run(folder)
    return load_model(folder)
