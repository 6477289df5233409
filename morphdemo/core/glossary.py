"""Universal Dependencies' parts of speech, features and values, in a linguist's words. The page reads the same file."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

GLOSSARY_FILE = Path(__file__).with_name("glossary.json")


class Words(NamedTuple):
    """What a value is called."""

    name: str
    abbreviation: str


@cache
def glossary() -> dict[str, dict[str, Words]]:
    """By feature and value. The part of speech counts as a feature."""
    features = json.loads(GLOSSARY_FILE.read_text(encoding="utf-8"))
    return {
        feature: {value: Words(*words[:2]) for value, words in entry["values"].items()}
        for feature, entry in features.items()
    }
