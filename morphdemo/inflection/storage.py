"""An inflector as JSON and tensors."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

import numpy as np
import torch

from morphdemo.core.cells import Entry
from morphdemo.formats.files import Json
from morphdemo.inflection.encoding import Vocabulary
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.network import Sizes
from morphdemo.inflection.pretraining import ARCHITECTURES
from morphdemo.inflection.shapes import Shape, Shapes
from morphdemo.inflection.stress import Stress
from morphdemo.learning.storage import Stored, Tensors, checked_sizes, pack, unpack, unpack_into

# The versions of the spelling, table-shape and stress hashes that stored weights may have been trained on.
FEATURES = (1,)


def save(inflector: Inflector) -> Stored:
    tables = {}
    tensors = pack(inflector.network.state_dict(), "network/")
    for lang, shapes in inflector.shapes.items():
        bits = ["".join("01"[cell in shape] for cell in shapes.cells) for shape in shapes.kinds]
        tables[lang] = {"cells": shapes.cells, "shapes": bits, "modulus": shapes.modulus}
        tensors |= pack({"keys": torch.from_numpy(shapes.keys).int(), "weights": shapes.weights}, f"shapes/{lang}/")
        tensors[f"shapes/{lang}/outputs"] = shapes.outputs.contiguous()
    data = {
        "sizes": asdict(inflector.network.sizes),
        "vocabulary": asdict(inflector.network.vocabulary),
        "orthographies": {lang: asdict(orthography) for lang, orthography in inflector.orthographies.items()},
        "tables": tables,
        "defined": inflector.defined,
    }
    return Stored(data, tensors, features=FEATURES[-1], private=private_data(inflector.known, inflector.words))


def private_data(known: Sequence[Entry], words: Collection[str]) -> object:
    """A list of the known forms, unless there are words from texts too."""
    return {"forms": known, "words": sorted(words)} if words else known or None


def _kinds(table: Json) -> list[Shape]:
    return [
        frozenset(cell for cell, bit in zip(table["cells"], bits, strict=True) if bit == "1")
        for bits in table["shapes"]
    ]


def _load_shapes_of_format_1(tables: Json, tensors: Tensors) -> dict[str, Shapes]:
    """It had one hashed table for all languages."""
    kinds = {lang: _kinds(table) for lang, table in tables.items()}
    weights = unpack(tensors, "shapes/features.weight")
    outputs = unpack(tensors, "shapes/kinds.weight").split(list(map(len, kinds.values())))
    keys = np.arange(len(weights))
    return {
        lang: Shapes(lang, kinds[lang], keys, weights, rows, modulus=len(weights))
        for lang, rows in zip(kinds, outputs, strict=True)
    }


def _load_shapes(tables: Json, tensors: Tensors) -> dict[str, Shapes]:
    if "shapes/features.weight" in tensors:
        return _load_shapes_of_format_1(tables, tensors)
    return {
        lang: Shapes(
            lang,
            _kinds(table),
            keys=tensors[f"shapes/{lang}/keys"].long().numpy(),
            weights=unpack(tensors, f"shapes/{lang}/weights"),
            outputs=unpack(tensors, f"shapes/{lang}/outputs"),
            modulus=table["modulus"],
        )
        for lang, table in tables.items()
    }


def _load_orthography(fields: Json) -> Orthography:
    if fields.get("stress"):
        fields = fields | {"stress": Stress(**fields["stress"])}
    return Orthography(**fields)


def load(stored: Stored) -> Inflector:
    data = stored.data
    sizes = Sizes(**checked_sizes(data["sizes"]))
    network = ARCHITECTURES[sizes.architecture](sizes, Vocabulary(**data["vocabulary"]))
    unpack_into(network, stored.tensors, "network/")
    private = stored.private if isinstance(stored.private, dict) else {"forms": stored.private or [], "words": []}
    return Inflector(
        network,
        orthographies={lang: _load_orthography(fields) for lang, fields in data["orthographies"].items()},
        shapes=_load_shapes(data["tables"], stored.tensors),
        known=[Entry(*entry) for entry in private["forms"]],
        words=frozenset(private["words"]),
        defined=[str(cell) for cell in data.get("defined", [])],
    )
