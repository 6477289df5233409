"""Sentences as CoNLL-U holds them. Every column stays as written until it is edited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from morphdemo.core.morphemes import Morpheme, gloss_line, morpheme_line, parse_morphemes
from morphdemo.core.tags import BLANK, Tag, make_tag

SEGMENTS, MORPHEME_GLOSSES = "MSeg", "MGloss"  # keys in MISC


@dataclass(slots=True)
class Row:
    """A word (`3`), a multiword token (`3-4`) or an empty node (`3.1`)."""

    id: str
    form: str
    lemma: str = BLANK
    upos: str = BLANK
    xpos: str = BLANK
    feats: str = BLANK
    head: str = BLANK
    deprel: str = BLANK
    deps: str = BLANK
    misc: str = BLANK

    @property
    def tag(self) -> Tag | None:
        return None if self.upos == BLANK else make_tag(self.upos, self.feats)

    @property
    def span(self) -> range:
        """The word ids that a word or multiword token covers."""
        first, _, last = self.id.partition("-")
        return range(int(first), int(last or first) + 1)

    def note(self, key: str) -> str | None:
        """The first MISC value under `key`."""
        for item in self.misc.split("|"):
            if item.startswith(f"{key}="):
                return item[len(key) + 1 :]
        return None

    def set_note(self, key: str, value: str | None) -> None:
        """Set or remove a MISC value, leaving the other items in place."""
        items = [] if self.misc == BLANK else self.misc.split("|")
        self.misc = "|".join(_put(items, f"{key}=", value)) or BLANK

    @property
    def morphemes(self) -> list[Morpheme]:
        return parse_morphemes(self.note(SEGMENTS) or "", self.note(MORPHEME_GLOSSES) or "")

    def set_morphemes(self, morphemes: Sequence[Morpheme]) -> None:
        self.set_note(SEGMENTS, morpheme_line(morphemes))
        self.set_note(MORPHEME_GLOSSES, gloss_line(morphemes))

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.misc


@dataclass(slots=True)
class Sentence:
    rows: list[Row]
    comments: list[str] = field(default_factory=list)  # whole lines, `#` included

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.id.isdigit()]

    @property
    def forms(self) -> list[str]:
        return [row.form for row in self.rows if row.id.isdigit()]

    @property
    def lacks_features(self) -> bool:
        """Whether only parts of speech seem to have been labelled."""
        words = self.words
        return all(word.feats == BLANK for word in words) and any(word.upos in ("NOUN", "VERB") for word in words)

    def tokens(self) -> Iterator[tuple[Row, list[Row]]]:
        """Each written token with its words."""
        words, done = self.words, 0
        for row in self.rows:
            if "." not in row.id and (span := row.span).start > done:
                done = span.stop - 1
                yield row, words[span.start - 1 : done]

    def spelled(self) -> str:
        """The text that the tokens and their SpaceAfter marks spell."""
        return "".join(token.form + " " * token.space_after for token, _ in self.tokens()).rstrip(" ")

    @property
    def text(self) -> str:
        return self.comment("text") or self.spelled()

    def _comment_prefix(self, key: str) -> str | None:
        for line in self.comments:
            name, equals, _ = line.partition("=")
            if equals and name[1:].strip() == key:
                return name + equals
        return None

    def comment(self, key: str) -> str | None:
        """The value of the first `# key = value` line."""
        if prefix := self._comment_prefix(key):
            return next(line for line in self.comments if line.startswith(prefix))[len(prefix) :].strip()
        return None

    def set_comment(self, key: str, value: str | None) -> None:
        if (value or None) != (self.comment(key) or None):
            prefix = self._comment_prefix(key) or f"# {key} ="
            self.comments = _put(self.comments, prefix, value and f" {value}")

    def copy(self) -> "Sentence":
        return Sentence([replace(row) for row in self.rows], list(self.comments))


def _put(items: list[str], prefix: str, value: str | None) -> list[str]:
    at = next((i for i, item in enumerate(items) if item.startswith(prefix)), len(items))
    return [*items[:at], *([prefix + value] if value else []), *items[at + 1 :]]


def from_forms(forms: list[str]) -> Sentence:
    return Sentence([Row(str(i), form) for i, form in enumerate(forms, 1)])
