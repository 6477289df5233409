"""Finding a model by name, and the right model for a language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from morphdemo.core import languages
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import CONFIG, Model, saved_stamp
from morphdemo.models.tasks import TASKS

GENERAL = "general"


class NoModel(UserError):
    """No model knows the language."""


@cache
def bundled() -> dict[str, Model]:
    """The family models, then the general one, so that the more particular is found first."""
    package = Path(__file__).parents[1]
    # A wheel holds the checkpoints inside the package; a checkout, beside it.
    root = package / "checkpoints" if (package / "checkpoints").is_dir() else package.parent / "checkpoints"
    folders = sorted((path.parent for path in root.glob(f"*/{CONFIG}")), key=lambda f: (f.name == GENERAL, f.name))
    return {folder.name: Model(folder.name, folder, reloadable=True) for folder in folders}


@lru_cache(maxsize=6)
def _open(name: str, folder: Path, saved: tuple[int, int] | None) -> Model:
    return Model(name, folder)


def open_folder(folder: Path, name: str | None = None) -> Model:
    """Recent models stay loaded until their folder is saved again."""
    model = _open(name or str(folder), folder.resolve(), saved_stamp(folder))
    _ = model.config
    return model


def load_model(name: str | Path | Model) -> Model:
    """An existing folder, else a bundled model's name, else a Hub repository id."""
    if isinstance(name, Model):
        return name
    folder, name = Path(name).expanduser(), str(name)
    if folder.is_dir() and ((folder / CONFIG).exists() or name not in bundled()):
        return open_folder(folder)
    if name in bundled():
        return bundled()[name]
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(@\S+)?", name):
        raise UserError(
            f"{name} is not a folder, a Hub repository (OWNER/NAME) or a bundled model ({', '.join(bundled())})."
        )
    from morphdemo.models.hub import download  # slow to import, and seldom needed

    return open_folder(download(name), name)


@dataclass(frozen=True)
class Library:
    """Models in order of preference."""

    models: Sequence[Model]

    @staticmethod
    def of(model: str | Path | Model | None = None) -> "Library":
        return Library([load_model(model)] if model else list(bundled().values()))

    def languages(self, task: str) -> dict[str, str]:
        """Names by code, in the order of the names."""
        found = {code: name for model in reversed(self.models) for code, name in model.languages(task).items()}
        return dict(sorted(found.items(), key=lambda item: item[1]))

    def find(self, task: str, language: str | None) -> tuple[Model, str]:
        """The model for a language's code or name, and its code. None will do where there is only one language."""
        known = self.languages(task)
        if not known:
            raise UserError(f"The model {self.models[0].name} has no {task}.")
        if language is None and len(known) > 1:
            raise UserError("Say which language it is (--lang).")
        code, name = languages.among(language or next(iter(known)), known)
        for model in self.models:
            if code in model.languages(task):
                return model, code
        if len(self.models) == 1:
            raise NoModel(f"The model {self.models[0].name} has no {task} for {name}. It has: {', '.join(known)}.")
        raise NoModel(
            f"There is no {task} for {name} yet. Start a project for it in the app's Annotate tab, "
            f"or train one with: morphdemo finetune --lang {code} {TASKS[task].option} FILE --out DIR"
        )
