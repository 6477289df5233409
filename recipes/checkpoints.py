"""Make the bundled checkpoints, going on from those of version 0.2.0. Run it again to resume."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from morphdemo.commands.common import progress_bars
from morphdemo.formats.sources import Sources
from morphdemo.inflection import network as inflector_network
from morphdemo.inflection import pretraining as inflection
from morphdemo.learning.pretrainer import Recipe
from morphdemo.learning.trainer import Schedule
from morphdemo.models.checkpoint import Model
from morphdemo.models.tasks import INFLECTOR, TAGGER
from morphdemo.tagging import network as tagger_network
from morphdemo.tagging import pretraining as tagging
from morphdemo.training.pretrain import Pretraining

# The languages that have common words or a large treebank, and no family's model.
_MIXED = "ar cy de el en eu fa ga he hi hy id la lt lv nl sq ta tr ur wo"


@dataclass(frozen=True)
class Checkpoint:
    base: str  # its name in version 0.2.0
    languages: Sequence[str]  # families and codes; all sources for none
    tagger: Recipe
    inflector: Recipe
    polish: Recipe | None = None  # a second run of the inflector


def tagger(steps: int, rate: float, rounds: int = 2, most_alone: float = 0.4, evenness: float = 0) -> Recipe:
    return tagging.Recipe(
        sizes=tagger_network.Sizes(dropout=0.12),
        schedule=Schedule(steps=steps, rate=rate, weight_decay=0.03, warm_up=0.05, embedding_rate=3),
        rounds=rounds,
        imagined=0.12,
        nonce=0.04,
        most_alone=most_alone,
        evenness=evenness,
    )


def inflector(
    steps: int, rounds: int = 2, common_share: float = 0.5, rate: float = 2e-3, first_lemmas: float = 0
) -> Recipe:
    return inflection.Recipe(
        sizes=inflector_network.Sizes(),
        schedule=Schedule(steps=steps, rate=rate, weight_decay=0.04, warm_up=0.02, embedding_rate=2),
        rounds=rounds,
        common_share=common_share,
        first_lemmas=first_lemmas,
    )


_POLISH = inflector(600, common_share=0.6, rate=1e-3, first_lemmas=60)
CHECKPOINTS = {
    "general": Checkpoint(
        base="general",
        languages=(),
        tagger=tagger(2_400, rate=2.4e-3, rounds=1, most_alone=0.1, evenness=0.35),
        inflector=inflector(1_600, rounds=1, common_share=0),
    ),
    "mixed": Checkpoint("general", _MIXED.split(), tagger(900, rate=2.2e-3), inflector(2_700), _POLISH),
    "slavic": Checkpoint("slavic", ["slavic"], tagger(800, rate=1.8e-3), inflector(2_000)),
    "romance": Checkpoint("romance", ["romance"], tagger(500, rate=1.6e-3), inflector(1_100)),
    "uralic": Checkpoint("uralic", ["uralic"], tagger(460, rate=1.6e-3), inflector(1_300)),
    "germanic": Checkpoint("germanic", ["germanic"], tagger(400, rate=1.6e-3), inflector(700)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tagging/ and inflection/, as docs/models.md describes")
    parser.add_argument("bases", type=Path, help="the checkpoints folder of version 0.2.0")
    parser.add_argument("--only", nargs="+", choices=CHECKPOINTS, default=list(CHECKPOINTS))
    parser.add_argument("--tasks", nargs="+", choices=(TAGGER, INFLECTOR), default=(TAGGER, INFLECTOR))
    parser.add_argument("--networks", action="store_true", help="stop after the stage that a GPU shortens")
    parser.add_argument("--state", type=Path, default=Path("runs/pretraining"), help="what a rerun resumes from")
    parser.add_argument("--out", type=Path, default=Path("checkpoints"))
    options = parser.parse_args()
    for name in options.only:
        checkpoint = CHECKPOINTS[name]
        base = Model(checkpoint.base, options.bases / checkpoint.base)
        state = options.state / name
        for task in options.tasks:
            recipe = getattr(checkpoint, task)
            run = Pretraining(task, Sources(options.data), recipe, checkpoint.languages, base, state, progress_bars())
            if task == INFLECTOR and checkpoint.polish:
                first = run.network(state)
                first.name = base.name
                first.config[task] = first.config[task].model_copy(update={"credits": base.config[task].credits})
                run = replace(run, recipe=checkpoint.polish, base=first, state=state / "polish")
            if options.networks:
                run.network(run.state or state)
            else:
                run.run(options.out / name)


if __name__ == "__main__":
    main()
