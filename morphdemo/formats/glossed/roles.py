"""Guessing what each tier holds, from its name and from how its lines compare with the others'."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from morphdemo.core.categories import guess_upos
from morphdemo.formats.glossed.alignment import group_by_marks, is_punctuation, spelling_likeness
from morphdemo.formats.glossed.records import ALIGNED_ROLES, FileTier, Role, one_line

SAMPLE_RECORDS = 200
Sample = Sequence[Mapping[str, str]]  # some records, each with its lines by tier name
_AGREES = 0.6  # the share of records in which two tiers must have as many items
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
_KNOWN_BY_NAME = (
    *(Role.GUESSES, Role.TAG, Role.LEMMA, Role.WORD_GLOSS, Role.MORPHEME_POS),
    *(Role.BEGIN, Role.END, Role.NOTE, Role.SPEAKER, Role.REFERENCE),
)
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
        return self.agreement(first, second, morpheme_count) >= _AGREES

    def tiers(self, roles: Mapping[str, Role]) -> list[FileTier]:
        return [FileTier(name, role, "".join(self.values(name)[:1])[:_EXAMPLE_LETTERS]) for name, role in roles.items()]


def first_with(roles: Mapping[str, Role], role: Role) -> str | None:
    return next((name for name in roles if roles[name] == role), None)


def guess_roles(names: Sequence[str], sample: Sample, chosen: Mapping[str, Role]) -> dict[str, Role]:
    """A role for each of a file's lines or columns, around those that the user has `chosen`.

    >>> sample = [{"a": "los gatos", "b": "los gato-s", "c": "the cat-PL", "d": "Here are the cats."}]
    >>> [role.value for role in guess_roles("abcd", sample, {}).values()]
    ['text', 'morphemes', 'glosses', 'translation']
    """
    lines = Lines(sample)
    roles = {name: chosen[name] for name in names if name in chosen}
    hints = {name: named_role(name) for name in names}

    def assign(role: Role, candidates: Iterable[str]) -> str | None:
        if not first_with(roles, role) and (name := next((name for name in candidates if name not in roles), None)):
            roles[name] = role
        return first_with(roles, role)

    def named(*wanted: Role) -> list[str]:
        """The filled tiers first, and among them those with the very name of a role."""
        matches = (name for name in names if hints[name] in wanted)
        return sorted(matches, key=lambda name: (not lines.values(name), name not in wanted))

    for role in _KNOWN_BY_NAME:
        assign(role, named(role))
    roles |= {name: Role.TITLE for name in named(Role.TITLE) if name not in roles}
    unnamed = [name for name in names if not hints[name] and lines.values(name)]
    assign(Role.REFERENCE, (name for name in unnamed if is_identifier(lines.values(name))))
    unnamed = [name for name in unnamed if lines.is_language(name)]
    morphemes = assign(Role.MORPHEMES, named(Role.MORPHEMES))
    texts = [name for name in named(Role.TEXT, Role.WORDS) if lines.is_language(name) or not lines.values(name)]
    if len(texts) > 1 and (under := morphemes or next(iter(named(Role.GLOSSES)), None)):
        assign(Role.WORDS, sorted(texts, key=lambda name: lines.agreement(name, under, word_count))[::-1])
    alike = [name for name in unnamed if not morphemes or lines.resemble(name, morphemes)]
    alike.sort(key=lambda name: not lines.has_segmented_copy(name, unnamed))
    text = first_with(roles, Role.WORDS)
    text = assign(Role.TEXT, texts if text else [*texts, *alike]) if not text or len(texts) > 1 else text
    text = first_with(roles, Role.WORDS) or text
    if text:
        copies = [name for name in unnamed if name not in roles and lines.resemble(name, text)]
        morphemes = assign(Role.MORPHEMES, filter(lines.is_segmented, copies))
        unnamed = [name for name in unnamed if name not in copies]
    if upper := morphemes or text:
        _assign_analyses(lines, upper, [*named(Role.GLOSSES, Role.POS), *unnamed], hints, roles)
        glosses = first_with(roles, Role.GLOSSES)
        if not morphemes and upper not in chosen and glosses and lines.is_segmented(upper):
            roles[upper] = Role.MORPHEMES if lines.cut_alike(upper, glosses) else roles[upper]
    roles |= {name: Role.TRANSLATION for name in named(Role.TRANSLATION) if name not in roles}
    assign(Role.TRANSLATION, (name for name in [*unnamed, *named(Role.GLOSSES)] if lines.is_prose(name)))
    return {name: roles.get(name, Role.IGNORE) for name in names}


def _assign_analyses(
    lines: Lines, upper: str, candidates: Sequence[str], hints: Mapping[str, Role | None], roles: dict[str, Role]
) -> None:
    """Find the glosses and parts of speech: the lines that have an item for each morpheme or each word above."""
    segmented = lines.is_segmented(upper)
    for name in candidates:
        if name in roles:
            continue
        by_morpheme = lines.agreement(upper, name, morpheme_count)
        by_word = lines.agreement(upper, name, word_count)
        if hints[name]:
            disagrees = lines.values(name) and lines.values(upper) and max(by_morpheme, by_word) < _AGREES / 2
            if disagrees and not lines.is_segmented(name):  # a translation, then
                continue
        elif max(by_morpheme, by_word) < _AGREES or lines.is_sparse(name, upper) or _reads_as_sentences(lines, name):
            continue
        whole_words = segmented and by_word > by_morpheme + 0.2 and not lines.is_segmented(name)
        if hints[name] == Role.POS or not hints[name] and has_categories(lines.values(name)):
            role = Role.MORPHEME_POS if segmented and not whole_words else Role.POS
        elif whole_words and not hints[name]:  # as likely the text in another script
            continue
        else:
            role = Role.WORD_GLOSS if whole_words and roles.get(upper) == Role.MORPHEMES else Role.GLOSSES
        if not first_with(roles, role):
            roles[name] = role


def _reads_as_sentences(lines: Lines, name: str) -> bool:
    """A short translation may by chance have as many words as its sentence."""
    ends = share(value[0].isupper() and bool(re.search(r"[a-z][.!?]\W*$", value)) for value in lines.values(name))
    return ends > 0.5 and not lines.is_segmented(name)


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
