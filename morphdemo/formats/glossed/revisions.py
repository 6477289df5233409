"""What has changed in a file's records, given the sentences that were read from them and then edited.

A file keeps its own division into sentences, which its times and references belong to. The words of
sentences that were split or joined go back to the records that they came from.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from morphdemo.core.sentences import NOTE, Sentence, Tier
from morphdemo.core.spelling import compose
from morphdemo.formats.glossed.morphs import edges
from morphdemo.formats.glossed.records import Record, Revision, Word
from morphdemo.formats.glossed.sentences import PUNCTUATION, prose_of, words_of

_TIERS_OF = {
    "morphemes": {Tier.MORPHEMES, Tier.GLOSSES},
    "gloss": {Tier.WORD_GLOSS},
    "lemma": {Tier.LEMMA},
    "tag": {Tier.TAG},
}
Categories = Mapping[tuple[str, str], str]  # a morpheme's part of speech, by its form and gloss


class Stretch(NamedTuple):
    """Records, and the sentences that they have become."""

    records: list[int]
    sentences: list[Sentence]


def stretches(sentences: Iterable[Sentence]) -> list[Stretch]:
    result: list[Stretch] = []
    for sentence in sorted((sentence for sentence in sentences if sentence.records), key=lambda s: s.records[0]):
        if result and sentence.records[0] <= result[-1].records[-1]:
            result[-1].records[:] = sorted({*result[-1].records, *sentence.records})
            result[-1].sentences.append(sentence)
        else:
            result.append(Stretch(sentence.records, [sentence]))
    return result


def usual_categories(records: Iterable[Record]) -> Categories:
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, count in Counter(word for record in records for word in record.words if word.morpheme_pos).items():
        for morpheme, category in zip(word.morphemes, word.morpheme_pos, strict=True):
            if category:
                counts[morpheme.form, morpheme.gloss][category] += count
    return {morpheme: counter.most_common(1)[0][0] for morpheme, counter in counts.items()}


def _origins(old: Sequence[Word], new: Sequence[Word]) -> list[int | None]:
    origins: list[int | None] = [None] * len(new)
    for step in Levenshtein.opcodes([compose(word.form) for word in old], [compose(word.form) for word in new]):
        if step.tag in ("equal", "replace"):
            origins[step.dest_start : step.dest_end] = range(step.src_start, step.src_end)
    return origins


def _merged(written: Word, read: Word, reviewed: Word, edited: Word, categories: Categories) -> Word:
    """The word as `written` in the file, with what was changed since it was `read`.

    A guess in the file stays until something takes its place, though an export of `reviewed` work lacks it.
    """
    if edited in (read, reviewed):
        return written
    changes: dict[str, Any] = {}
    guessed = set(edited.guessed)
    for name, value in edited._asdict().items():
        if value == getattr(reviewed, name) != getattr(read, name) and name in _TIERS_OF:
            guessed = guessed - _TIERS_OF[name] | read.guessed & _TIERS_OF[name]
        elif value != getattr(read, name):
            changes[name] = value
    if compose(edited.form) == compose(read.form):
        changes.pop("form", None)
    changes.pop("morpheme_pos", None)
    if "morphemes" in changes:
        kept = dict(zip((morpheme.form for morpheme in read.morphemes), read.morpheme_pos, strict=False))
        labels = tuple(categories.get(morpheme[:2]) or kept.get(morpheme.form, "") for morpheme in edited.morphemes)
        changes["morpheme_pos"] = labels if any(labels) else ()
    changes["guessed"] = frozenset(guessed)
    return written._replace(**changes)


def _respelt(transcription: str, old: Sequence[Word], new: Sequence[Word]) -> str:
    """The running text with the words that were respelt, split or merged, where it spells them as the words do."""
    before, after = ([edges(word.form, PUNCTUATION)[1] for word in words] for words in (old, new))
    if not transcription or before == after:
        return transcription
    spans = []
    end = 0
    for form in before:
        start = transcription.find(form, end)
        if start < 0:
            return transcription
        end = start + len(form)
        spans.append((start, end))
    steps = Levenshtein.opcodes(before, after)
    for step in reversed([step for step in steps if step.tag != "equal"]):
        words = " ".join(after[step.dest_start : step.dest_end])
        if step.tag == "insert":
            at = spans[step.src_start - 1][1] if step.src_start else 0
            transcription = transcription[:at] + (f" {words}" if at else f"{words} ") + transcription[at:]
        else:
            transcription = (
                transcription[: spans[step.src_start][0]] + words + transcription[spans[step.src_end - 1][1] :]
            )
    return " ".join(transcription.split())


def _run_on(proses: Iterable[Mapping[str, str]], translation_keys: Sequence[str]) -> dict[str, str]:
    """Translations and notes joined. One typed where there was none goes to the file's main translation."""
    joined: dict[str, str] = {}
    for prose in proses:
        for key, value in prose.items():
            if translation_keys and key != NOTE and key not in translation_keys:
                key = translation_keys[0]
            joined[key] = f"{joined[key]} {value}" if key in joined else value
    return joined


class Reviser(NamedTuple):
    """Compares records with sentences, knowing the ways of their file."""

    attached: bool
    translation_keys: Sequence[str]
    categories: Categories

    def revisions(
        self, records: Sequence[Record], as_read: Sequence[Sentence], edited: Sequence[Sentence]
    ) -> Iterator[Revision]:
        """One for each record, changed or not."""
        written = [(at, place) for at, record in enumerate(records) for place in range(len(record.words))]
        read = self._words(as_read)
        reviewed = self._words([sentence.without_guesses() for sentence in as_read])
        words = self._words(edited)
        revisions = [Revision(record, replace(record, words=[], prose=dict(record.prose)), []) for record in records]
        origins_by_record: list[list[int | None]] = [[] for _ in records]
        at = 0
        for origin, word in zip(_origins(read, words), words, strict=True):
            if origin is None:
                origins_by_record[at].append(None)
                word = _merged(Word(""), Word(""), Word(""), word, self.categories)
            else:
                at, place = written[origin]
                origins_by_record[at].append(place)
                word = _merged(records[at].words[place], read[origin], reviewed[origin], word, self.categories)
            revisions[at].new.words.append(word)
        self._revise_prose([revision.new for revision in revisions], edited)
        for revision, origins in zip(revisions, origins_by_record, strict=True):
            revision.new.transcription = _respelt(revision.old.transcription, revision.old.words, revision.new.words)
            yield revision._replace(origins=origins)

    def _words(self, sentences: Sequence[Sentence]) -> list[Word]:
        return [word for sentence in sentences for word in words_of(sentence, self.attached)]

    def _revise_prose(self, records: Sequence[Record], edited: Sequence[Sentence]) -> None:
        before = _run_on((record.prose for record in records), self.translation_keys)
        after = _run_on(map(prose_of, edited), self.translation_keys)
        for key in {*before, *after}:
            if before.get(key) != after.get(key):
                for record in records:
                    record.prose.pop(key, None)
                if key in after:
                    records[0].prose[key] = after[key]
