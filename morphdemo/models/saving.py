"""Writing a model's folder, and never over anything else."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from safetensors.torch import save as tensor_bytes

from morphdemo.core.dictionary import Lexeme
from morphdemo.core.languages import identify
from morphdemo.errors import UserError
from morphdemo.models.cards import write_card
from morphdemo.models.checkpoint import CARD, CONFIG, DICTIONARY, FORMAT, FORMAT_KEY, MODEL_FILES, Model
from morphdemo.models.config import About
from morphdemo.models.tasks import TASKS

_PREVIOUS = "previous"
_KEPT_MARK = ".kept-by-morphdemo"


@dataclass(frozen=True)
class Trained:
    """A part that is ready to be saved."""

    task: str
    part: Any
    about: About


def _write_json(path: Path, data: object, indent: int | None = None) -> None:
    text = json.dumps(data, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def _write_part(draft: Path, folder: Path, trained: Trained) -> About:
    task = TASKS[trained.task]
    stored = task.save(trained.part)
    (draft / f"{task.name}.safetensors").write_bytes(tensor_bytes(stored.tensors))
    _write_json(draft / f"{task.name}.json", stored.data)
    if task.private_file and (stored.private is not None or (folder / task.private_file).exists()):
        _write_json(draft / task.private_file, stored.private)
    return trained.about.model_copy(update={"features": stored.features})


def dictionary_file(dictionary: Sequence[Lexeme]) -> bytes:
    return TypeAdapter(list[Lexeme]).dump_json(list(dictionary), exclude_defaults=True)


def write_config(folder: Path, config: dict[str, About]) -> None:
    """Write config.json and the card that is made from it."""
    parts = {task: config[task] for task in TASKS if task in config}
    fields = {task: about.model_dump(mode="json", exclude_none=True) for task, about in parts.items()}
    _write_json(folder / CONFIG, {FORMAT_KEY: FORMAT, **fields}, indent=1)
    write_card(folder / CARD, parts)


def save(folder: Path, *parts: Trained, dictionary: Sequence[Lexeme] | None = None) -> Model:
    """Write some parts or a dictionary, and leave the folder's others. Nothing is replaced until all is written."""
    folder.mkdir(parents=True, exist_ok=True)
    config = Model(str(folder), folder).config if (folder / CONFIG).exists() else {}
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        draft = Path(name)
        write_config(draft, config | {trained.task: _write_part(draft, folder, trained) for trained in parts})
        if dictionary is not None:
            (draft / DICTIONARY).write_bytes(dictionary_file(dictionary))
        written = sorted(draft.iterdir(), key=lambda path: path.name == CONFIG)
        for path in written:
            with path.open("rb+") as file:
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        for path in written:
            os.replace(path, folder / path.name)
    return Model(str(folder), folder)


def check_destination(folder: Path, lang: str | None = None) -> None:
    """Refuse a folder in which saving would overwrite something else. `lang` is a fine-tuned model's language."""
    if (folder / CONFIG).exists():
        parts = Model(str(folder), folder).config.values()
        if lang and any([identify(code)[0] for code in about.languages] != [lang] for about in parts):
            raise UserError(f"{folder} holds a model for other languages. Choose another folder.")
    elif folder.is_file() or any((folder / name).exists() for name in MODEL_FILES):
        raise UserError(f"{folder} is not a model's folder, and saving would overwrite files there. Choose a new one.")
    folder.mkdir(parents=True, exist_ok=True)


def _fingerprint(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(MODEL_FILES):
        if (folder / name).is_file():
            digest.update((folder / name).read_bytes())
    return digest.hexdigest().encode()


def _is_our_copy(folder: Path) -> bool:
    """Whether `keep_previous` made it, and nobody has changed the model in it since."""
    mark = folder / _KEPT_MARK
    return mark.is_file() and mark.read_bytes() == _fingerprint(folder)


def keep_previous(folder: Path) -> None:
    """Copy the model in a folder, if there is one, to `previous` inside it; or `previous-2` if that is the user's."""
    if not (folder / CONFIG).exists():
        return
    places = (folder / (_PREVIOUS if number == 1 else f"{_PREVIOUS}-{number}") for number in count(1))
    kept = next(place for place in places if not os.path.lexists(place) or _is_our_copy(place))
    kept.mkdir(exist_ok=True)
    for name in MODEL_FILES:
        (kept / name).unlink(missing_ok=True)
        if (folder / name).exists():
            shutil.copy(folder / name, kept)
    (kept / _KEPT_MARK).write_bytes(_fingerprint(kept))
