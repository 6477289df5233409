"""Make the bundled checkpoints, going on from those of version 0.2.0. Run it again to resume."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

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
    """Each task has runs that go on from one another."""

    base: str  # its name in version 0.2.0
    languages: Sequence[str]  # families and codes; all sources for none
    tagger: Sequence[Recipe]
    inflector: Sequence[Recipe]


def tagger(steps: int, rate: float, seed: int = 0, **batches: Any) -> Recipe:
    schedule = Schedule(steps=steps, rate=rate, weight_decay=0.03, warm_up=0.05, embedding_rate=3, seed=seed)
    usual = tagging.Recipe(
        sizes=tagger_network.Sizes(dropout=0.12), schedule=schedule, rounds=2, imagined=0.12, nonce=0.04, most_alone=0.4
    )
    return replace(usual, **batches)


def longer_tagger(steps: int, rate: float = 1.5e-3) -> Recipe:
    return tagger(steps, rate, seed=1, rounds=1, most_alone=0.25)


def inflector(steps: int, rate: float = 2e-3, seed: int = 0, **batches: Any) -> Recipe:
    schedule = Schedule(steps=steps, rate=rate, weight_decay=0.04, warm_up=0.02, embedding_rate=2, seed=seed)
    usual = inflection.Recipe(sizes=inflector_network.Sizes(), schedule=schedule, rounds=2, common_share=0.5)
    return replace(usual, **batches)


def longer_inflector(steps: int) -> Recipe:
    """Few common forms are still in doubt, so most of a batch goes to other lemmas."""
    return inflector(steps, 1.8e-3, seed=1, rounds=3, common_share=0.3, correction_share=0.15, first_lemmas=60)


CHECKPOINTS = {
    "general": Checkpoint(
        base="general",
        languages=(),
        tagger=[
            tagger(2_400, 2.4e-3, rounds=1, most_alone=0.1, evenness=0.35),
            tagger(4_500, 2.2e-3, seed=1, rounds=1, most_alone=0.05, evenness=0.5, imagined=0.2),
        ],
        inflector=[
            inflector(1_600, rounds=1, common_share=0),
            inflector(6_000, seed=1, rounds=1, common_share=0, correction_share=0.15),
        ],
    ),
    "mixed": Checkpoint(
        base="general",
        languages=_MIXED.split(),
        tagger=[tagger(900, 2.2e-3), longer_tagger(1_800, 2e-3)],
        inflector=[inflector(2_700), inflector(600, 1e-3, common_share=0.6, first_lemmas=60), longer_inflector(4_500)],
    ),
    "slavic": Checkpoint(
        base="slavic",
        languages=["slavic"],
        tagger=[tagger(800, 1.8e-3), longer_tagger(1_200)],
        inflector=[inflector(2_000), longer_inflector(4_800)],
    ),
    "romance": Checkpoint(
        base="romance",
        languages=["romance"],
        tagger=[tagger(500, 1.6e-3), longer_tagger(700)],
        inflector=[inflector(1_100), longer_inflector(2_100)],
    ),
    "uralic": Checkpoint(
        base="uralic",
        languages=["uralic"],
        tagger=[tagger(460, 1.6e-3), longer_tagger(700)],
        inflector=[inflector(1_300), longer_inflector(4_200)],
    ),
    "germanic": Checkpoint(
        base="germanic",
        languages=["germanic"],
        tagger=[tagger(400, 1.6e-3), longer_tagger(600)],
        inflector=[inflector(700), longer_inflector(1_800)],
    ),
}


def pretraining(name: str, task: str, sources: Sources, bases: Path, state: Path) -> Pretraining:
    checkpoint = CHECKPOINTS[name]
    *earlier, last = getattr(checkpoint, task)
    base = Model(checkpoint.base, bases / checkpoint.base)
    return Pretraining(task, sources, last, checkpoint.languages, base, state / name, progress_bars(), earlier)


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
        for task in options.tasks:
            run = pretraining(name, task, Sources(options.data), options.bases, options.state)
            if options.networks:
                run.network(options.state / name)
            else:
                run.run(options.out / name)


if __name__ == "__main__":
    main()
