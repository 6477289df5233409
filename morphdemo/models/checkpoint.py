"""A model's folder: safetensors and JSON only, so loading one never runs code. docs/models.md has the format."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from morphdemo import limits
from morphdemo.core.cells import Entry
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.inflection import encoding, network
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.pretraining import ARCHITECTURES
from morphdemo.inflection.shapes import Shapes
from morphdemo.inflection.stress import Stress
from morphdemo.models.cards import write_card
from morphdemo.tagging.affix_model import AffixModel
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.network import Sizes, TaggerNetwork
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.vocabulary import Vocabulary, scheme_from_json, scheme_to_json
from morphdemo.tokenizing.multiword import Rule
from morphdemo.tokenizing.tokenizer import Tokenizer

FORMAT = 2
TAGGER, INFLECTOR = TASKS = ("tagger", "inflector")
CONFIG, CARD, KNOWN_FORMS = "config.json", "README.md", "known-forms.json"
# KNOWN_FORMS is the user's own data, so it is not among the files that are published.
PUBLIC_FILES = [CONFIG, CARD, *(f"{task}.{kind}" for task in TASKS for kind in ("json", "safetensors"))]


def _pack(weights: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    """Matrices are stored as bytes with a scale for each row."""
    packed = {}
    for name, value in weights.items():
        if value.ndim == 2:
            scale = (value.abs().amax(1, keepdim=True) / 127).clamp(min=1e-6).half()
            packed[f"{prefix}{name}/scale"] = scale
            value = (value / scale).round().clamp(-127, 127).to(torch.int8)
        packed[prefix + name] = value.contiguous()
    return packed


def _weight(tensors: dict[str, Tensor], name: str) -> Tensor:
    weight = tensors[name].float() * tensors.get(f"{name}/scale", 1)
    if not weight.sum().isfinite():
        raise ValueError("some weights are not numbers")
    return weight


def _unpack(module: nn.Module, tensors: dict[str, Tensor], prefix: str) -> None:
    module.load_state_dict({name: _weight(tensors, prefix + name) for name in module.state_dict()})
    module.eval()


def _checked(sizes: Json) -> Json:
    """Sizes that no real model has could exhaust memory before the weights are found not to fit."""
    for name, size in sizes.items():
        if isinstance(size, int) and size > (2**19 if "rows" in name else 6 if "layers" in name else 1024):
            raise ValueError(f"{name} is {size}")
    return sizes


def _tagger_files(tagger: Tagger) -> tuple[Json, dict[str, Tensor]]:
    vocabulary, tensors = tagger.network.vocabulary, _pack(tagger.network.state_dict(), "network/")
    for lang, tokenizer in tagger.tokenizers.items():
        tensors[f"tokenizer/{lang}/features"] = torch.tensor(list(tokenizer.weights), dtype=torch.int32)
        tensors[f"tokenizer/{lang}/weights"] = torch.tensor(list(tokenizer.weights.values()), dtype=torch.float16)
    if tagger.affix_model:
        tensors |= _pack(tagger.affix_model.state_dict(), "affixes/")
    tensors["memory"] = torch.tensor(sorted(tagger.memory.keys), dtype=torch.int32)
    return {
        "sizes": asdict(tagger.network.sizes),
        "vocabulary": asdict(vocabulary),
        "schemes": {lang: scheme_to_json(scheme, vocabulary) for lang, scheme in tagger.schemes.items()},
        "remembers_words": tagger.memory.has_words,
        "multiword_rules": {lang: tokenizer.splitter.rules for lang, tokenizer in tagger.tokenizers.items()},
    }, tensors


def _read_tagger(data: Json, tensors: dict[str, Tensor]) -> Tagger:
    vocabulary = Vocabulary(**data["vocabulary"])
    tagger_network = TaggerNetwork(Sizes(**_checked(data["sizes"])), vocabulary)
    _unpack(tagger_network, tensors, "network/")
    tokenizers = {}
    for lang, rules in data["multiword_rules"].items():
        features, weights = (tensors[f"tokenizer/{lang}/{part}"].tolist() for part in ("features", "weights"))
        tokenizers[lang] = Tokenizer(
            dict(zip(features, weights, strict=True)), (Rule(a, b, tuple(w), u) for a, b, w, u in rules)
        )
    schemes = {lang: scheme_from_json(scheme, vocabulary) for lang, scheme in data["schemes"].items()}
    memory = WordMemory(frozenset(tensors["memory"].tolist()), data["remembers_words"])
    affix_model = AffixModel(tagger_network.sizes.tag) if "affixes/rows" in tensors else None
    if affix_model:
        _unpack(affix_model, tensors, "affixes/")
    return Tagger(tagger_network, schemes, tokenizers, memory, affix_model)


def _inflector_files(inflector: Inflector) -> tuple[Json, dict[str, Tensor]]:
    tables, tensors = {}, _pack(inflector.network.state_dict(), "network/")
    for lang, shapes in inflector.shapes.items():
        bits = ["".join("01"[cell in shape] for cell in shapes.cells) for shape in shapes.kinds]
        tables[lang] = {"cells": shapes.cells, "shapes": bits, "modulus": shapes.modulus}
        tensors |= _pack({"keys": torch.from_numpy(shapes.keys).int(), "weights": shapes.weights}, f"shapes/{lang}/")
        tensors[f"shapes/{lang}/outputs"] = shapes.outputs.contiguous()
    return {
        "sizes": asdict(inflector.network.sizes),
        "vocabulary": asdict(inflector.network.vocabulary),
        "orthographies": {lang: asdict(one) for lang, one in inflector.orthographies.items()},
        "tables": tables,
    }, tensors


def _read_shapes(tables: Json, tensors: dict[str, Tensor]) -> dict[str, Shapes]:
    kinds = {
        lang: [
            frozenset(cell for cell, bit in zip(t["cells"], bits, strict=True) if bit == "1") for bits in t["shapes"]
        ]
        for lang, t in tables.items()
    }
    if "shapes/features.weight" in tensors:  # format 1: one hashed table for all languages
        table = _weight(tensors, "shapes/features.weight")
        outputs = _weight(tensors, "shapes/kinds.weight").split(list(map(len, kinds.values())))
        keys = np.arange(len(table))
        return {
            lang: Shapes(lang, kinds[lang], keys, table, own, len(table))
            for lang, own in zip(kinds, outputs, strict=True)
        }
    return {
        lang: Shapes(
            lang,
            kinds[lang],
            tensors[f"shapes/{lang}/keys"].long().numpy(),
            _weight(tensors, f"shapes/{lang}/weights"),
            _weight(tensors, f"shapes/{lang}/outputs"),
            tables[lang]["modulus"],
        )
        for lang in kinds
    }


def _read_inflector(data: Json, tensors: dict[str, Tensor], known: list[list[str]]) -> Inflector:
    sizes = network.Sizes(**_checked(data["sizes"]))
    inflector_network = ARCHITECTURES[sizes.architecture](sizes, encoding.Vocabulary(**data["vocabulary"]))
    _unpack(inflector_network, tensors, "network/")
    orthographies = {
        lang: Orthography(**one | {"stress": one.get("stress") and Stress(**one["stress"])})
        for lang, one in data["orthographies"].items()
    }
    shapes = _read_shapes(data["tables"], tensors)
    return Inflector(inflector_network, orthographies, shapes, [Entry(*entry) for entry in known])


@dataclass(eq=False)
class Model:
    """A folder with a tagger, an inflector or both. Each is read when first used."""

    name: str
    folder: Path

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except (OSError, SafetensorError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
            cause = f"{Path(error.filename).name} cannot be read" if isinstance(error, OSError) else str(error)
            raise UserError(
                f"The model {self.name} is damaged or incomplete: {' '.join(cause.split())[:120]}."
            ) from None

    def _bytes(self, name: str) -> bytes:
        path = self.folder / name
        limits.check(path.stat().st_size // 2**20, limits.CHECKPOINT_MB, f"{name} of the model {self.name}", "MB")
        return path.read_bytes()

    @cached_property
    def config(self) -> Json:
        if not (self.folder / CONFIG).is_file():
            raise UserError(f"{self.name} is not a morphdemo model: it has no {CONFIG}.")
        with self._reading():
            config: Json = json.loads(self._bytes(CONFIG))
            if "morphdemo_format" not in config:
                raise UserError(f"{self.name} is not a morphdemo model.")
            if config["morphdemo_format"] > FORMAT:
                raise UserError(f"The model {self.name} was saved by a newer morphdemo. Upgrade to open it.")
            for task in config.keys() & TASKS:
                config[task]["languages"] = {str(code): str(name) for code, name in config[task]["languages"].items()}
        return config

    def languages(self, task: str) -> dict[str, str]:
        """Names by code."""
        return dict(self.config[task]["languages"]) if task in self.config else {}

    def _files(self, task: str) -> tuple[Json, dict[str, Tensor]]:
        if task not in self.config:
            raise UserError(f"The model {self.name} has no {task}.")
        return json.loads(self._bytes(f"{task}.json")), load(self._bytes(f"{task}.safetensors"))

    def check(self) -> None:
        """Read all of it now, so that any damage shows."""
        for task in self.config.keys() & TASKS:
            getattr(self, task)

    @cached_property
    def tagger(self) -> Tagger:
        with self._reading():
            return _read_tagger(*self._files(TAGGER))

    @cached_property
    def inflector(self) -> Inflector:
        with self._reading():
            known = json.loads(self._bytes(KNOWN_FORMS)) if (self.folder / KNOWN_FORMS).exists() else []
            return _read_inflector(*self._files(INFLECTOR), known)


def _write_json(path: Path, data: object, indent: int | None = None) -> None:
    text = json.dumps(data, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def save_part(folder: Path, part: Tagger | Inflector, about: Json) -> Model:
    """Write a tagger or an inflector, leaving the folder's other part. Nothing is replaced until all is written."""
    task, (data, tensors) = (
        (TAGGER, _tagger_files(part)) if isinstance(part, Tagger) else (INFLECTOR, _inflector_files(part))
    )
    folder.mkdir(parents=True, exist_ok=True)
    config = Model(str(folder), folder).config if (folder / CONFIG).exists() else {}
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        draft = Path(name)
        (draft / f"{task}.safetensors").write_bytes(save(tensors))
        _write_json(draft / f"{task}.json", data)
        if isinstance(part, Inflector) and (part.known or (folder / KNOWN_FORMS).exists()):
            _write_json(draft / KNOWN_FORMS, part.known)
        config = {**config, "morphdemo_format": FORMAT, task: about}
        _write_json(draft / CONFIG, config, indent=1)
        write_card(draft / CARD, config)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == CONFIG):
            os.replace(path, folder / path.name)
    return Model(str(folder), folder)


def check_destination(folder: Path, lang: str | None = None) -> None:
    """Refuse a folder in which saving would overwrite something else. `lang` is a fine-tuned model's language."""
    if (folder / CONFIG).exists():
        model = Model(str(folder), folder)
        if lang and any(list(model.languages(task)) not in ([], [lang]) for task in TASKS):
            raise UserError(f"{folder} holds a model for other languages. Choose another folder.")
    elif folder.is_file() or any((folder / name).exists() for name in PUBLIC_FILES):
        raise UserError(f"{folder} is not a model's folder, and saving would overwrite files there. Choose a new one.")
    folder.mkdir(parents=True, exist_ok=True)


def keep_previous(folder: Path) -> None:
    """Copy the model in a folder, if there is one, to `previous` inside it."""
    for name in (*PUBLIC_FILES, KNOWN_FORMS):
        if (folder / name).exists():
            (folder / "previous").mkdir(exist_ok=True)
            shutil.copy(folder / name, folder / "previous")
