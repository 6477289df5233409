"""Guessing the roles of tiers that hold whole lines: backslash markers, a table's columns, and some ELAN tiers."""

import re
from collections.abc import Iterable, Mapping, Sequence

from morphdemo.formats.glossed.records import Role
from morphdemo.formats.glossed.roles import (
    AGREES,
    Lines,
    Sample,
    first_with,
    has_categories,
    is_identifier,
    morpheme_count,
    named_role,
    share,
    word_count,
)

_KNOWN_BY_NAME = (
    *(Role.GUESSES, Role.TAG, Role.LEMMA, Role.WORD_GLOSS, Role.MORPHEME_POS),
    *(Role.BEGIN, Role.END, Role.NOTE, Role.SPEAKER, Role.REFERENCE),
)
_CLEARLY_MORE = 0.2  # of the records


class _Guesser:
    """Each role goes to the first candidate that has none yet."""

    def __init__(self, names: Sequence[str], sample: Sample, chosen: Mapping[str, Role]) -> None:
        self.roles = {name: chosen[name] for name in names if name in chosen}
        self._chosen = chosen
        self._lines = Lines(sample)
        self._hints = {name: named_role(name) for name in names}
        self._unnamed = [name for name in names if not self._hints[name] and self._lines.values(name)]

    def _assign(self, role: Role, candidates: Iterable[str]) -> str | None:
        free = (name for name in candidates if name not in self.roles)
        if not first_with(self.roles, role) and (name := next(free, None)):
            self.roles[name] = role
        return first_with(self.roles, role)

    def _named(self, *wanted: Role) -> list[str]:
        """The filled tiers first, and among them those with the very name of a role."""
        matches = (name for name, hint in self._hints.items() if hint in wanted)
        return sorted(matches, key=lambda name: (not self._lines.values(name), name not in wanted))

    def find_facts(self) -> None:
        """References, times, titles and the like, which are not in the language."""
        for role in _KNOWN_BY_NAME:
            self._assign(role, self._named(role))
        for name in self._named(Role.TITLE):
            self.roles.setdefault(name, Role.TITLE)
        self._assign(Role.REFERENCE, (name for name in self._unnamed if is_identifier(self._lines.values(name))))
        self._unnamed = list(filter(self._lines.is_language, self._unnamed))

    def _find_words(self, morphemes: str | None) -> str | None:
        """Of two tiers of text, the words are the one that lines up with the analysis."""
        lines = self._lines
        texts = [
            name for name in self._named(Role.TEXT, Role.WORDS) if lines.is_language(name) or not lines.values(name)
        ]
        analysis = morphemes or next(iter(self._named(Role.GLOSSES)), None)
        if len(texts) > 1 and analysis:
            self._assign(Role.WORDS, sorted(texts, key=lambda name: lines.agreement(name, analysis, word_count))[::-1])
        if words := first_with(self.roles, Role.WORDS):
            self._assign(Role.TEXT, texts)
            return words
        alike = [name for name in self._unnamed if not morphemes or lines.resemble(name, morphemes)]
        alike.sort(key=lambda name: not lines.has_segmented_copy(name, self._unnamed))
        return self._assign(Role.TEXT, [*texts, *alike])

    def find_language(self) -> None:
        """The text, its morphemes, and what stands under them."""
        lines = self._lines
        morphemes = self._assign(Role.MORPHEMES, self._named(Role.MORPHEMES))
        if words := self._find_words(morphemes):
            copies = [name for name in self._unnamed if lines.resemble(name, words)]
            morphemes = self._assign(Role.MORPHEMES, filter(lines.is_segmented, copies))
            self._unnamed = [name for name in self._unnamed if name not in copies]
        if not (upper := morphemes or words):
            return
        for name in [*self._named(Role.GLOSSES, Role.POS), *self._unnamed]:
            if name not in self.roles and (role := self._role_under(upper, name)):
                self._assign(role, [name])
        glosses = first_with(self.roles, Role.GLOSSES)
        if glosses and upper not in self._chosen and lines.is_segmented(upper) and lines.cut_alike(upper, glosses):
            self.roles[upper] = Role.MORPHEMES  # the text itself is hyphenated

    def _role_under(self, upper: str, name: str) -> Role | None:
        """Glosses and parts of speech have an item for each morpheme or each word above."""
        lines = self._lines
        hint = self._hints[name]
        by_morpheme = lines.agreement(upper, name, morpheme_count)
        by_word = lines.agreement(upper, name, word_count)
        agreement = max(by_morpheme, by_word)
        if hint and lines.values(name) and lines.values(upper) and agreement < AGREES / 2:
            if not lines.is_segmented(name):  # a translation, then
                return None
        elif not hint and (agreement < AGREES or lines.is_sparse(name, upper) or self._reads_as_sentences(name)):
            return None
        segmented = lines.is_segmented(upper)
        whole_words = segmented and by_word > by_morpheme + _CLEARLY_MORE and not lines.is_segmented(name)
        if hint == Role.POS or not hint and has_categories(lines.values(name)):
            return Role.MORPHEME_POS if segmented and not whole_words else Role.POS
        if whole_words and not hint:  # as likely the text in another script
            return None
        return Role.WORD_GLOSS if whole_words and self.roles[upper] == Role.MORPHEMES else Role.GLOSSES

    def _reads_as_sentences(self, name: str) -> bool:
        """A short translation may by chance have as many words as its sentence."""
        values = self._lines.values(name)
        ends = share(value[0].isupper() and bool(re.search(r"[a-z][.!?]\W*$", value)) for value in values)
        return ends > 0.5 and not self._lines.is_segmented(name)

    def find_translations(self) -> None:
        for name in self._named(Role.TRANSLATION):
            self.roles.setdefault(name, Role.TRANSLATION)
        self._assign(Role.TRANSLATION, filter(self._lines.is_prose, [*self._unnamed, *self._named(Role.GLOSSES)]))


def guess_roles(names: Sequence[str], sample: Sample, chosen: Mapping[str, Role]) -> dict[str, Role]:
    """A role for each tier, around those that the user has `chosen`.

    >>> sample = [{"a": "los gatos", "b": "los gato-s", "c": "the cat-PL", "d": "Here are the cats."}]
    >>> [role.value for role in guess_roles("abcd", sample, {}).values()]
    ['text', 'morphemes', 'glosses', 'translation']
    """
    guesser = _Guesser(names, sample, chosen)
    guesser.find_facts()
    guesser.find_language()
    guesser.find_translations()
    return {name: guesser.roles.get(name, Role.IGNORE) for name in names}
