"""Reading a model's folder: safetensors and JSON only, so no code is run. docs/models.md has the format."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load

from morphdemo import limits
from morphdemo.core.dictionary import Lexeme
from morphdemo.errors import UserError
from morphdemo.glossing.glosser import Glosser
from morphdemo.inflection.inflector import Inflector
from morphdemo.learning.storage import Stored
from morphdemo.models.config import About
from morphdemo.models.residence import Slot, note_use
from morphdemo.models.tasks import GLOSSER, INFLECTOR, TAGGER, TASKS
from morphdemo.tagging.tagger import Tagger

FORMAT = 3
FORMAT_KEY = "morphdemo_format"
CONFIG = "config.json"
CARD = "README.md"
DICTIONARY = "known-lexemes.json"
PUBLIC_FILES = [CONFIG, CARD, *(f"{task}.{kind}" for task in TASKS for kind in ("json", "safetensors"))]
PRIVATE_FILES = [DICTIONARY, *(task.private_file for task in TASKS.values() if task.private_file)]  # never published
MODEL_FILES = [*PUBLIC_FILES, *PRIVATE_FILES]

_DAMAGE = (OSError, SafetensorError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)
_CAUSE_LETTERS = 120


class DamagedModel(UserError):
    """A model's file is missing, cut short or not what it should be."""


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return "it cannot be read"
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    if isinstance(error, json.JSONDecodeError):
        return "it is cut short, or is not JSON"
    return " ".join(str(error).split())[:_CAUSE_LETTERS]


def saved_stamp(folder: Path) -> tuple[int, int] | None:
    """What changes when a folder is saved again."""
    try:
        status = (folder / CONFIG).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Model:
    """A folder with a part for each of some tasks, and perhaps a dictionary. Each is read when first used."""

    def __init__(self, name: str, folder: Path, reloadable: bool = False) -> None:
        """A `reloadable` model's files do not change, so its parts may be let go to save memory and read again."""
        self.name = name
        self.folder = folder
        self._reloadable = reloadable
        self._slots = {task: Slot() for task in TASKS}  # shared with the models that `with_dictionary` makes

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    @contextmanager
    def _reading(self, files: str) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except _DAMAGE as error:
            raise DamagedModel(f"The model {self.name} is damaged or incomplete ({files}: {_cause(error)}).") from None

    def _bytes(self, name: str) -> bytes:
        """Files are read whole, never mapped: Windows could not replace or delete a mapped one."""
        path = self.folder / name
        with self._reading(name):
            size = path.stat().st_size // 2**20
            limits.check(size, limits.CHECKPOINT_MB, f"{name} of the model {self.name}", "MB")
            return path.read_bytes()

    def _json(self, name: str) -> Any:
        with self._reading(name):
            return json.loads(self._bytes(name))

    @cached_property
    def config(self) -> dict[str, About]:
        """What it has, by task."""
        if not (self.folder / CONFIG).is_file():
            raise UserError(f"{self.name} is not a morphdemo model: it has no {CONFIG}.")
        with self._reading(CONFIG):
            config = self._json(CONFIG)
            if FORMAT_KEY not in config:
                raise UserError(f"{self.name} is not a morphdemo model.")
            if config[FORMAT_KEY] > FORMAT:
                raise UserError(f"The model {self.name} was saved by a newer morphdemo. Upgrade to open it.")
            return {task: About.model_validate(config[task]) for task in TASKS if task in config}

    def languages(self, task: str) -> dict[str, str]:
        """Names by code."""
        return dict(self.config[task].languages) if task in self.config else {}

    @cached_property
    def dictionary(self) -> Sequence[Lexeme]:
        if not (self.folder / DICTIONARY).exists():
            return ()
        with self._reading(DICTIONARY):
            return TypeAdapter(tuple[Lexeme, ...]).validate_json(self._bytes(DICTIONARY))

    def with_dictionary(self, dictionary: Sequence[Lexeme]) -> "Model":
        """The same weights, consulting this dictionary in place of the folder's. Nothing is trained or written."""
        model = copy.copy(self)
        model.config = self.config
        model.dictionary = dictionary
        return model

    def _load(self, name: str) -> Any:
        if name not in self.config:
            raise UserError(f"The model {self.name} has no {name}.")
        task = TASKS[name]
        features = self.config[name].features
        if features not in task.features:
            raise UserError(
                f"The {name} of the model {self.name} was trained on version {features} of its features, "
                "which this morphdemo does not have. Upgrade to open it."
            )
        private = None
        if task.private_file and (self.folder / task.private_file).exists():
            private = self._json(task.private_file)
        with self._reading(f"{name}.safetensors"):
            tensors = load(self._bytes(f"{name}.safetensors"))
        with self._reading(f"its {name}"):
            return task.load(Stored(self._json(f"{name}.json"), tensors, features, private))

    def _stored_bytes(self, task: str) -> int:
        names = filter(None, [f"{task}.json", f"{task}.safetensors", TASKS[task].private_file])
        return sum((self.folder / name).stat().st_size for name in names if (self.folder / name).exists())

    def weights(self, task: str) -> Any:
        """A task's part as it was saved, without the dictionary."""
        slot = self._slots[task]
        with slot.lock:
            weights = slot.weights
            if weights is None:
                slot.stored_bytes = 0  # it may have been damaged since
                weights = slot.weights = self._load(task)
                slot.stored_bytes = self._stored_bytes(task)
        if self._reloadable:
            note_use(slot)
        return weights

    def part(self, task: str) -> Any:
        """A task's part, ready to use."""
        weights = self.weights(task)
        if not self.dictionary:
            return weights
        with self._slots[task].lock:
            parts = self._slots[task].with_dictionaries
            if self not in parts:
                parts[self] = TASKS[task].with_dictionary(weights, self.dictionary)
            return parts[self]

    def check(self, *tasks: str) -> None:
        """Read some parts, or all of them, so that any damage shows. One that was read before is not read again."""
        for task in tasks or self.config:
            if not self._slots[task].stored_bytes:
                self.part(task)

    @property
    def tagger(self) -> Tagger:
        return self.part(TAGGER)

    @property
    def inflector(self) -> Inflector:
        return self.part(INFLECTOR)

    @property
    def glosser(self) -> Glosser:
        return self.part(GLOSSER)
