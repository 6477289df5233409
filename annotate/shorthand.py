"""Parts of speech and features as people type them: `noun`, `pl`, `plural`, `case=gen`, `-gender`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from annotate.inventory import Features
from morphdemo.core.glossary import glossary
from morphdemo.core.tags import BLANK, POS, Tag, format_feats
from morphdemo.errors import UserError


class Value(NamedTuple):
    """A value of a feature, or a part of speech. With no value, the feature whatever its value."""

    feature: str
    value: str = ""

    def names(self) -> Iterator[str]:
        yield self.value.lower()
        if self.value == "Yes":
            yield self.feature.lower()
        yield from glossary().get(self.feature.partition("[")[0], {}).get(self.value, ())

    def holds_of(self, tag: Tag) -> bool:
        given = tag.values.get(self.feature)
        return given is not None and self.value in ("", given, *given.split(","))


def _named(typed: str, values: Iterable[Value], whole_only: bool = False) -> list[Value]:
    """The values that are called so; failing those, the ones whose name begins so."""
    lower = typed.lower()
    options = list(values)
    whole = [option for option in options if lower in option.names()]
    if whole or whole_only:
        return whole
    return [option for option in options if any(name.startswith(lower) for name in option.names())]


@dataclass
class Shorthand:
    """Reads typed words by the project's own features first, and then by those of Universal Dependencies."""

    features: Features

    @cached_property
    def used(self) -> list[Value]:
        parts = [Value(POS, upos) for upos in self.features]
        used = [
            Value(feature, value)
            for names in self.features.values()
            for feature, values in names.items()
            for joined in values
            for value in joined.split(",")
        ]
        return [*parts, *used]

    @cached_property
    def _values(self) -> list[Value]:
        standard = [Value(feature, value) for feature, values in glossary().items() for value in values]
        return [value for value in dict.fromkeys([*self.used, *standard]) if value.feature != "ExtPos"]

    def _feature(self, typed: str, among: Iterable[str] = (), whole_only: bool = False) -> str | None:
        names = list(dict.fromkeys([*among, *(value.feature for value in self._values)]))
        whole = [name for name in names if name == typed] or [name for name in names if name.lower() == typed.lower()]
        begun = [] if whole_only else [name for name in names if name.lower().startswith(typed.lower())]
        return next(iter(whole + begun), None)

    def pair(self, typed: str, among: Iterable[str] = ()) -> Value:
        """`case=gen`. A capital says that the spelling is meant as it is, so a new name can begin like an old one."""
        name, _, value = typed.partition("=")
        if not name:
            raise UserError("Write a feature as Name=Value.")
        feature = name if name[0].isupper() else self._feature(name, among) or name
        if not value or value[0].isupper():
            return Value(feature, value)
        known = _named(value, (option for option in self._values if option.feature == feature))
        return known[0] if known else Value(feature, value)

    def meanings(self, typed: str, whole_only: bool = False) -> list[Value]:
        """Everything that a word in a search may stand for."""
        if "=" in typed:
            return [self.pair(typed)]
        if feature := self._feature(typed, whole_only=True):
            return [Value(feature)]
        return _named(typed, self._values, whole_only)

    def _value_for(self, typed: str, tag: Tag) -> Value:
        """Of a word's meanings, the one nearest to what the tag has, as in the grid."""
        near = [*tag.features, *self.features.get(tag.upos, {})]
        parts_first = tag.upos == BLANK or len(typed) > 1 and typed.isupper()

        def nearness(option: Value) -> int:
            if option.feature == POS:
                return -1 if parts_first else len(near)
            return near.index(option.feature) if option.feature in near else len(near) + 1

        if options := _named(typed, self._values):
            return min(options, key=nearness)
        if typed.isupper():  # a part of speech of the project's own
            return Value(POS, typed)
        raise UserError(f"“{typed}” is no known value. Write a new one as Name=Value.")

    def _changed(self, tag: Tag, typed: str) -> Tag:
        features = tag.features
        if typed == "-":
            return Tag(tag.upos)
        if typed.startswith("-"):
            feature = self._feature(typed[1:], features)
            if feature is None:
                raise UserError(f"“{typed[1:]}” is no known feature.")
            wanted = Value(feature)
        else:
            wanted = self.pair(typed, features) if "=" in typed else self._value_for(typed, tag)
        if wanted.feature == POS:
            return Tag(wanted.value or BLANK, tag.feats)
        features[wanted.feature] = wanted.value
        return Tag(tag.upos, format_feats({name: value for name, value in features.items() if value}))

    def change(self, words: Iterable[str]) -> Callable[[Tag], Tag]:
        """What typing the words does to a tag.

        >>> print(Shorthand({}).change(["noun", "pl", "-gender"])(Tag("ADJ", "Gender=Fem|Number=Sing")))
        NOUN Number=Plur
        """
        typed_words = list(words)

        def changed(tag: Tag) -> Tag:
            for typed in typed_words:
                tag = self._changed(tag, typed)
            return tag

        return changed
