"""Make the bundled checkpoints. Run it again to resume."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from morphdemo.commands.common import progress_bars
from morphdemo.formats.sources import Sources
from morphdemo.inflection import pretraining as inflection
from morphdemo.learning.pretrainer import Recipe
from morphdemo.learning.trainer import Schedule
from morphdemo.models.checkpoint import Model
from morphdemo.models.library import GENERAL
from morphdemo.models.tasks import INFLECTOR, TAGGER
from morphdemo.tagging import pretraining as tagging
from morphdemo.training.pretrain import Pretraining


@dataclass(frozen=True)
class Checkpoint:
    languages: Sequence[str]  # families and codes; all sources for none
    recipes: Mapping[str, Recipe]  # by task


def tagger(steps: int, rate: float) -> tagging.Recipe:
    schedule = Schedule(steps=steps, rate=rate, weight_decay=0.06, warm_up=0.02, embedding_rate=2)
    return replace(tagging.PRESETS["default"], schedule=schedule, portions=12, portion_words=1_000)


def inflector(steps: int, rate: float, rounds: int) -> inflection.Recipe:
    schedule = Schedule(steps=steps, rate=rate, weight_decay=0.04, warm_up=0.02, embedding_rate=2)
    return replace(inflection.PRESETS["default"], schedule=schedule, batch=1_536, rounds=rounds)


def family(languages: str, tagger_steps: int, inflector_steps: int) -> Checkpoint:
    recipes = {TAGGER: tagger(tagger_steps, rate=2e-3), INFLECTOR: inflector(inflector_steps, rate=2.4e-3, rounds=3)}
    return Checkpoint(languages.split(), recipes)


# The others go on from the first.
CHECKPOINTS = {
    GENERAL: Checkpoint((), {TAGGER: tagger(10_000, rate=3.5e-3), INFLECTOR: inflector(10_000, rate=3e-3, rounds=1)}),
    "romance": family("romance", tagger_steps=1_000, inflector_steps=900),
    "slavic": family("slavic", tagger_steps=1_500, inflector_steps=1_800),
    "germanic": family("germanic en de nl af nds got ang gsw yi", tagger_steps=1_000, inflector_steps=1_200),
    "uralic": family("uralic", tagger_steps=1_000, inflector_steps=1_200),
    "eurasian": family(
        "ar cy el eu fa ga gd gv he hi hy la lt lv sq ta tr ur", tagger_steps=1_000, inflector_steps=1_500
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with tagging/ and inflection/, as docs/models.md describes")
    parser.add_argument("--only", nargs="+", choices=CHECKPOINTS, default=list(CHECKPOINTS))
    parser.add_argument("--tasks", nargs="+", choices=(TAGGER, INFLECTOR), default=(TAGGER, INFLECTOR))
    parser.add_argument("--networks", action="store_true", help="stop after the stage that a GPU shortens")
    parser.add_argument("--state", type=Path, default=Path("runs/pretraining"), help="what a rerun resumes from")
    parser.add_argument("--out", type=Path, default=Path("checkpoints"))
    options = parser.parse_args()
    for name in options.only:
        checkpoint = CHECKPOINTS[name]
        for task in options.tasks:
            # The finished base has the same network as the bare one, and its credits too.
            base_folder = options.state / GENERAL / f"{task}-network" if options.networks else options.out / GENERAL
            base = None if name == GENERAL else Model(GENERAL, base_folder)
            state = options.state / name
            sources = Sources(options.data)
            run = Pretraining(
                task, sources, checkpoint.recipes[task], checkpoint.languages, base, state, progress_bars()
            )
            if options.networks:
                run.network(state)
            else:
                run.run(options.out / name)


if __name__ == "__main__":
    main()
