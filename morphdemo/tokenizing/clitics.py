"""Pronouns that are written on to a verb: `Donne-moi`, `donar-me'l`, `Cómpralo`.

News has few of them, and hardly an imperative. So they are split by a model of their own, which also learns from
the verb forms in a language's inflection tables.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import regex

from morphdemo.core.spelling import compose, decompose, is_vowel
from morphdemo.tokenizing.perceptron import Option, hash_of, hashed

STRESS = "\u0301"
# Beside another vowel, the accent on í or ú belongs to the word itself (oír, envía).
_ADDED_STRESS = regex.compile(rf"(?<=[aeo]|(?<![aeo])[iu](?={STRESS}(?![aeo]))){STRESS}")


class Attachment(NamedTuple):
    """One way to read a folded word as a verb with pronouns."""

    host: str  # as written
    pieces: tuple[str, ...]  # the pronouns as written, each with any hyphen or apostrophe


def host_feature(verb: str) -> int:
    return hash_of(f"solid host {verb}")


@dataclass(frozen=True)
class Clitics:
    """A language's attached pronouns, and how its treebank splits them."""

    marked: Mapping[str, str] = field(default_factory=dict)  # with a hyphen or apostrophe: as written, and as a word
    solid: Mapping[str, list[str]] = field(default_factory=dict)  # without: one or two as written, and the words
    own_tokens: bool = False  # marked ones are tokens, not words of a multiword token
    stressed: bool = False  # solid ones make the verb take a written accent

    @cached_property
    def _marked_word(self) -> regex.Pattern[str]:
        return regex.compile(
            r"(?<![\w-])(\p{L}[\p{L}\p{M}·]*+)(\L<pieces>){1,3}(?![\w-]|'\w)", pieces=list(self.marked)
        )

    @cached_property
    def solid_endings(self) -> tuple[str, ...]:
        return tuple(self.solid)

    def find_marked(self, text: str) -> Iterator[tuple[int, Attachment]]:
        """Where in some folded text a word has marked pronouns."""
        for match in self._marked_word.finditer(text) if self.marked else ():
            if len(match[1]) > 2 or match.captures(2)[0][0] == "-":  # not `l'hi`
                yield match.start(), Attachment(match[1], tuple(match.captures(2)))

    def find_solid(self, word: str) -> list[Attachment]:
        if not word.endswith(self.solid_endings) or not word.isalpha():
            return []
        cuts = (cut for cut in range(2, len(word)) if word[cut:] in self.solid)
        return [Attachment(word[:cut], tuple(self.solid[word[cut:]])) for cut in cuts]

    def marked_option(self, attachment: Attachment) -> Option:
        host = attachment.host
        tail = "".join(attachment.pieces)
        features = (f"={host}{tail}", f"={host}", tail, f"{tail} {min(len(host), 3)}")
        return Option(4.0, hashed(f"marked {feature}" for feature in features))

    def solid_option(self, attachment: Attachment, opens_clause: bool) -> Option:
        tail = "".join(attachment.pieces)
        verb = self.verb(attachment.host)
        kind = f"{verb != attachment.host}{is_vowel(verb[-1])}{len(attachment.pieces)}"
        features = (
            *[f"={attachment.host}{tail}"] * 3,  # so that `aprile` takes the blame itself, and `aprilo` still splits
            *(kind, f"{kind}{opens_clause}", f"{kind}~{verb[-2:]}", f"~{verb[-3:]}"),
            *(f"{tail}~{verb[-1]}{kind}", f"{tail}~{verb[-1]}{opens_clause}"),
        )
        return Option(-6.0, (host_feature(verb), *hashed(f"solid {feature}" for feature in features)))

    def verb(self, host: str) -> str:
        """The verb as it is written alone.

        >>> [Clitics(stressed=True).verb(host) for host in ("cómpra", "decír", "oír", "envía")]
        ['compra', 'decir', 'oír', 'envía']
        """
        return compose(_ADDED_STRESS.sub("", decompose(host))) if self.stressed and not host.isascii() else host

    def words(self, token: str, attachment: Attachment) -> list[str]:
        """The verb and its pronouns, in the token's own case."""
        host = token[: len(attachment.host)]
        pronouns = [self.marked.get(piece, piece) for piece in attachment.pieces]
        if token.isupper():
            return [word.upper() for word in (self.verb(attachment.host), *pronouns)]
        verb = self.verb(attachment.host)
        return [host if verb == attachment.host else verb.capitalize() if host[0].isupper() else verb, *pronouns]
