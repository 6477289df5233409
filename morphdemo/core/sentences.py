"""Sentences as CoNLL-U holds them. Every column stays as written until it is edited."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from morphdemo.core.morphemes import Morpheme, from_stored, to_stored
from morphdemo.core.tags import BLANK, Tag, make_tag

# Keys in MISC
SEGMENTS = "MSeg"
MORPHEME_GLOSSES = "MGloss"
MORPHEME_CATEGORIES = "MPos"
WORD_GLOSS = "Gloss"
SUGGESTED = "Suggested"  # `Suggested=Yes`: the lemma and the tag are both guesses
GUESSED = "Guessed"  # `Guessed=MSeg,MGloss`: any other tiers that are

# Keys of comments
REFERENCE = "reference"  # the sentence's name in the linguist's own file
SPEAKER = "speaker"
TIMES = "times"  # where it begins and ends in the recording, in milliseconds
NOTE = "note"
RECORDS = "records"  # which records of the linguist's own file it was read from, counting from 0
TRANSLATION = "translation"  # in a language that is not named; otherwise `text_en`, `text_es` and so on
_ENGLISH = ("text_en", "text[eng]")
_TRANSLATION_KEY = re.compile(rf"{TRANSLATION}(_\S+)?|text_[a-z]{{2,3}}(-[\w-]+)?|text\[[a-z]{{2,3}}\]")


class Tier(StrEnum):
    """A part of a word's analysis that is guessed or reviewed apart from the others."""

    LEMMA = "LEMMA"
    TAG = "TAG"
    MORPHEMES = SEGMENTS  # the morphemes' forms
    GLOSSES = MORPHEME_GLOSSES  # the morphemes' glosses
    WORD_GLOSS = WORD_GLOSS


_LABEL_TIERS = frozenset({Tier.LEMMA, Tier.TAG})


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
        if f"{key}=" not in self.misc:
            if value:
                self.misc = f"{key}={value}" if self.misc == BLANK else f"{self.misc}|{key}={value}"
            return
        items = self.misc.split("|")
        self.misc = "|".join(_put(items, f"{key}=", value)) or BLANK

    @property
    def morphemes(self) -> list[Morpheme]:
        return list(from_stored(self.note(SEGMENTS) or "", self.note(MORPHEME_GLOSSES) or ""))

    def set_morphemes(self, morphemes: Sequence[Morpheme]) -> None:
        segmented, glossed = to_stored(tuple(morphemes))
        if segmented != self.note(SEGMENTS):
            self.set_note(MORPHEME_CATEGORIES, None)  # they were those of other morphemes
        self.set_note(SEGMENTS, segmented)
        self.set_note(MORPHEME_GLOSSES, glossed)

    @property
    def morpheme_categories(self) -> list[str]:
        """Each morpheme's part of speech in the linguist's own words; none where the file had no such tier."""
        return [piece.form for piece in from_stored(self.note(MORPHEME_CATEGORIES) or "", "")]

    def set_morpheme_categories(self, categories: Sequence[str]) -> None:
        self.set_note(MORPHEME_CATEGORIES, to_stored(tuple(map(Morpheme, categories)))[0])

    @property
    def gloss(self) -> str:
        """The whole word's own gloss, such as `cats` beside the morphemes' `cat-PL`."""
        return (self.note(WORD_GLOSS) or "").replace("\\p", "|")

    def set_gloss(self, gloss: str) -> None:
        self.set_note(WORD_GLOSS, " ".join(gloss.split()).replace("|", "\\p"))

    @property
    def category(self) -> str:
        """The part of speech in the linguist's own words, such as `vt`. CoNLL-U calls it XPOS."""
        return "" if self.xpos == BLANK else self.xpos

    @property
    def guessed(self) -> frozenset[Tier]:
        """The tiers that no person has reviewed. They are never learnt from or scored against."""
        if SUGGESTED not in self.misc and GUESSED not in self.misc:
            return frozenset()
        names = (self.note(GUESSED) or "").split(",")
        tiers = frozenset(tier for tier in Tier if tier in names)
        return tiers | _LABEL_TIERS if self.note(SUGGESTED) == "Yes" else tiers

    def set_guessed(self, tiers: Iterable[Tier]) -> None:
        guessed = set(tiers)
        whole_label = guessed >= _LABEL_TIERS
        others = guessed - _LABEL_TIERS if whole_label else guessed
        self.set_note(SUGGESTED, "Yes" if whole_label else None)
        self.set_note(GUESSED, ",".join(tier for tier in Tier if tier in others))

    def without_guesses(self) -> "Row":
        """A copy with the guessed tiers blank, or the row itself if it has none."""
        guessed = self.guessed
        if not guessed:
            return self
        row = replace(self)
        if Tier.LEMMA in guessed:
            row.lemma = BLANK
        if Tier.TAG in guessed:
            row.upos = BLANK
            row.feats = BLANK
        if Tier.WORD_GLOSS in guessed:
            row.set_gloss("")
        if Tier.MORPHEMES in guessed:
            row.set_morphemes([morpheme._replace(form="") for morpheme in row.morphemes])
        if Tier.GLOSSES in guessed:
            row.set_morphemes([morpheme._replace(gloss="") for morpheme in row.morphemes])
        row.set_guessed(())
        return row

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.misc


@dataclass(slots=True)
class Sentence:
    """Words, and comments that say everything else: translations, speaker, times and source."""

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

    @property
    def translations(self) -> dict[str, str]:
        """Every translation under its comment's key, in the file's order."""
        lines = (line[1:].partition("=") for line in self.comments)
        pairs = ((key.strip(), value.strip()) for key, _, value in lines)
        return {key: value for key, value in pairs if value and _TRANSLATION_KEY.fullmatch(key)}

    @property
    def translation_key(self) -> str:
        """The comment that holds the main translation, or would: the English one, else the first."""
        translations = self.translations
        return next((key for key in (*_ENGLISH, *translations) if key in translations), _ENGLISH[0])

    @property
    def translation(self) -> str:
        return self.comment(self.translation_key) or ""

    def set_translation(self, translation: str) -> None:
        self.set_comment(self.translation_key, " ".join(translation.split()))

    @property
    def reference(self) -> str:
        """What a paper cites the sentence by."""
        return self.comment(REFERENCE) or self.comment("sent_id") or ""

    @property
    def speaker(self) -> str:
        return self.comment(SPEAKER) or ""

    @property
    def times(self) -> tuple[int, int] | None:
        """Where the sentence begins and ends in its recording, in milliseconds."""
        match = re.fullmatch(r"([0-9]{1,12}) ([0-9]{1,12})", self.comment(TIMES) or "")
        return (int(match[1]), int(match[2])) if match else None

    @property
    def records(self) -> list[int]:
        """Its place in the linguist's own file: several records after a join, and a shared one after a split."""
        return [int(number) for number in re.findall(r"[0-9]{1,9}", self.comment(RECORDS) or "")]

    def without_guesses(self) -> "Sentence":
        """The sentence as people have reviewed it. It shares its unchanged rows with this one."""
        return Sentence([row.without_guesses() for row in self.rows], self.comments)

    def copy(self) -> "Sentence":
        return Sentence([replace(row) for row in self.rows], list(self.comments))


def _put(items: list[str], prefix: str, value: str | None) -> list[str]:
    at = next((i for i, item in enumerate(items) if item.startswith(prefix)), len(items))
    return [*items[:at], *([prefix + value] if value else []), *items[at + 1 :]]


def from_forms(forms: list[str]) -> Sentence:
    return Sentence([Row(str(i), form) for i, form in enumerate(forms, 1)])


def split_comments(sentence: Sentence) -> list[str]:
    """The comments that the second part of a split sentence shares with the first."""
    return [f"# {key} = {value}" for key in (REFERENCE, SPEAKER, TIMES, RECORDS) if (value := sentence.comment(key))]


def joined_comments(first: Sentence, second: Sentence) -> list[str]:
    """The comments of two sentences that are joined: translations and notes run on, and the times cover both."""
    both = Sentence([], list(first.comments))
    running_on = {"text", NOTE, *second.translations}
    for line in second.comments:
        key, _, value = (part.strip() for part in line[1:].partition("="))
        before = both.comment(key)
        if before and (key in running_on or key.startswith("text")):
            both.set_comment(key, f"{before} {value}")
        elif before and key == RECORDS:
            both.set_comment(key, " ".join(map(str, sorted({*first.records, *second.records}))))
        elif key == TIMES and first.times and second.times:
            moments = first.times + second.times
            both.set_comment(key, f"{min(moments)} {max(moments)}")
        elif before and key in (REFERENCE, SPEAKER):
            both.set_comment(key, ", ".join(dict.fromkeys([*before.split(", "), *value.split(", ")])))
        elif key.split(" ")[0] not in ("sent_id", "newpar", "newdoc") and line not in both.comments:
            both.comments.append(line)
    return both.comments
