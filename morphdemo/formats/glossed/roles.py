"""Evidence of what a tier holds: its name, and how its lines compare with the others'."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from morphdemo.core.categories import guess_upos
from morphdemo.formats.glossed.alignment import group_by_marks, is_punctuation, spelling_likeness
from morphdemo.formats.glossed.records import ALIGNED_ROLES, FileTier, Role, one_line

SAMPLE_RECORDS = 200
Sample = Sequence[Mapping[str, str]]  # some records, each with its lines by tier name
AGREES = 0.6  # the share of records in which two tiers must have as many items
_RESEMBLES = 0.62  # unrelated lines in one alphabet reach about 0.4
_ENOUGH_PAIRS = 10
_EXAMPLE_LETTERS = 80
_PIECE = re.compile(r"[^\s=~-]+")

# The first pattern that matches whole words of a name decides.
_NAMES = {
    Role.GUESSES: r"z?guess(es)?",
    Role.TAG: r"z?ud( tags?)?",
    Role.IGNORE: r"old|language id|sense ids|lgr conformance|graid|cf|hn|type|ph|dt|date|wav|sound|media|lit",
    Role.BEGIN: r"elanbegin|begin|start",
    Role.END: r"elanend|end",
    Role.TITLE: r"title|text id|^name$|story",
    Role.NOTE: r"nt|notes?|comments?|cmt|remarks?|notas?",
    Role.SPEAKER: r"(elan)?participant|speaker|spkr?|sp|who",
    Role.TRANSLATION: r"translat\w*|tradu\w*|übersetzung|перевод|free|english|ft[a-z]?|fte?n|f[egn]|^[fl]$|t[en]|eng",
    Role.REFERENCE: r"ref|reference|segnum|^(utterance |sentence |example )?(id|no|nr|number)$",
    Role.LEMMA: r"z?lem(ma)?s?",
    Role.POS: r"ps|pos|msa|parts? of speech|category|word class|^p$|rp",
    Role.GLOSSES: r"gloss\w*|glos[ae]s?|глосс\w*|gls?|g[enrv]|mg|^g$",
    Role.MORPHEMES: r"morph\w*|morf\w*|морф\w*|segment\w*|analy[sz]\w*|parsed?|mb|mr|^m$",
    Role.WORDS: r"words?|wd|tokens?",
    Role.TEXT: r"text[eo]?|txt?|текст|transcri\w*|trs|utterance|sentence|phrase|orth\w*|vernacular|^t$",
}
_PATTERNS = {role: re.compile(rf"\b(?:{pattern})\b") for role, pattern in _NAMES.items()}


def named_role(name: str) -> Role | None:
    """What a tier's name suggests.

    >>> [named_role(name).value for name in ("Translated_Text", "mb@Ana", "fonWord")]
    ['translation', 'morphemes', 'words']
    """
    if (bare := name.partition("@")[0].lower().replace(" ", "-")) in tuple(Role):
        return Role(bare)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition("@")[0])
    words = " ".join(re.findall(r"[^\W\d_]+", spaced)).casefold()
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), None)


def share(tests: Iterable[float]) -> float:
    return fmean(list(tests) or [0.0])


def is_identifier(values: Sequence[str]) -> bool:
    """Whether values are numbers, or names such as `story.012`."""
    return share(bool(re.fullmatch(r"\S*( \S+)?\d[a-z]?\.?", value)) for value in values) > 0.9 and (
        len(set(values)) > 0.9 * len(values) or all(value.replace(".", "").isdigit() for value in values)
    )


def has_categories(values: Iterable[str]) -> bool:
    """Whether the items of these lines are mostly parts of speech."""
    return share(bool(guess_upos(piece)) for value in values for piece in _PIECE.findall(value)) > 0.45


def _count(items: Iterable[str]) -> int:
    return sum(not is_punctuation(item) or item == "***" for item in items)


def word_count(line: str) -> int:
    return _count(map("".join, group_by_marks(line.split())))


def morpheme_count(line: str) -> int:
    return _count(_PIECE.findall(line))


class Lines:
    """Compares the tiers of a sample."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample

    def values(self, name: str) -> list[str]:
        return [line for record in self._sample if (line := one_line(record.get(name)))]

    def fill(self, name: str) -> float:
        return len(self.values(name)) / max(len(self._sample), 1)

    def is_sparse(self, name: str, beside: str) -> bool:
        """Whether a tier meets another too seldom for their agreement to mean anything."""
        return len(self._pairs(name, beside)) < min(_ENOUGH_PAIRS, len(self.values(beside)) / 2)

    def _pairs(self, first: str, second: str) -> list[tuple[str, str]]:
        pairs = ((record.get(first, "").strip(), record.get(second, "").strip()) for record in self._sample)
        return [pair for pair in pairs if all(pair)]

    def agreement(self, first: str, second: str, count: Callable[[str], int]) -> float:
        return share(count(upper) == count(lower) for upper, lower in self._pairs(first, second))

    def likeness(self, first: str, second: str) -> float:
        return share(spelling_likeness(*pair) for pair in self._pairs(first, second))

    def resemble(self, first: str, second: str) -> bool:
        return self.likeness(first, second) > _RESEMBLES

    def is_segmented(self, name: str) -> bool:
        values = self.values(name)
        return sum(map(morpheme_count, values)) > 1.1 * sum(map(word_count, values))

    def is_language(self, name: str) -> bool:
        """Not numbers, nor one value over and over."""
        values = self.values(name)
        has_letters = share(any(map(str.isalpha, value)) for value in values) > 0.5
        return has_letters and (len(values) < 4 or len(set(values)) > 1) and not is_identifier(values)

    def is_prose(self, name: str) -> bool:
        return self.fill(name) > 0.25 and share(" " in value for value in self.values(name)) > 0.3

    def has_segmented_copy(self, name: str, others: Iterable[str]) -> bool:
        return not self.is_segmented(name) and any(self.is_segmented(o) and self.resemble(name, o) for o in others)

    def cut_alike(self, first: str, second: str) -> bool:
        return self.agreement(first, second, morpheme_count) >= AGREES

    def tiers(self, roles: Mapping[str, Role]) -> list[FileTier]:
        return [FileTier(name, role, "".join(self.values(name)[:1])[:_EXAMPLE_LETTERS]) for name, role in roles.items()]


def first_with(roles: Mapping[str, Role], role: Role) -> str | None:
    return next((name for name in roles if roles[name] == role), None)


def aligned_tiers(roles: Mapping[str, Role]) -> dict[str, Role]:
    """The tiers that are lined up word by word. The text stands in for the words where they have no tier."""
    names = {role: first_with(roles, role) for role in ALIGNED_ROLES}
    names[Role.WORDS] = names[Role.WORDS] or first_with(roles, Role.TEXT)
    return {name: role for role, name in names.items() if name is not None}


def milliseconds(time: str) -> int | None:
    """Seconds, or hours, minutes and seconds with colons.

    >>> milliseconds("1:02.5"), milliseconds("3,25"), milliseconds("soon")
    (62500, 3250, None)
    """
    if not re.fullmatch(r"([0-9]{1,3}:){0,2}[0-9]{1,9}([.,][0-9]+)?", time := time.strip()):
        return None
    parts = reversed(time.replace(",", ".").split(":"))
    return round(1000 * sum(float(part) * 60**power for power, part in enumerate(parts)))


def times_of(begin: str, end: str) -> tuple[int, int] | None:
    first = milliseconds(begin) if begin else None
    last = milliseconds(end) if end else None
    return None if first is None or last is None else (first, last)
