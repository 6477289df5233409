"""Universal Dependencies tags: a part of speech and its features."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from conllu.parser import parse_dict_value

BLANK = "_"
POS = "POS"  # the part of speech, where it is listed among the features


class Tag(NamedTuple):
    upos: str
    feats: str = BLANK

    @property
    def features(self) -> dict[str, str]:
        return parse_feats(self.feats)

    @property
    def values(self) -> dict[str, str]:
        """The features, with the part of speech among them."""
        return {POS: self.upos, **parse_feats(self.feats)}

    def __str__(self) -> str:
        return self.upos if self.feats == BLANK else f"{self.upos} {self.feats}"


@lru_cache(maxsize=50_000)
def _pairs(feats: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, value in (parse_dict_value(feats) or {}).items() if value)


def parse_feats(feats: str) -> dict[str, str]:
    return dict(_pairs(feats))


def format_feats(features: Mapping[str, str]) -> str:
    """The FEATS column. UD sorts names and multiple values without regard to case."""
    pairs = (f"{name}={','.join(sorted(set(value.split(',')), key=str.lower))}" for name, value in features.items())
    return "|".join(sorted(pairs, key=str.lower)) or BLANK


@lru_cache(maxsize=50_000)
def make_tag(upos: str, feats: str) -> Tag:
    """The same tag whatever order its features were written in."""
    return Tag(upos, format_feats(parse_feats(feats)))
