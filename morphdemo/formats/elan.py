"""ELAN files as sentences: each speaker's tree of tiers, read and changed by the tiers' roles."""

import mimetypes
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, groupby, repeat, zip_longest
from typing import NamedTuple
from urllib.parse import quote

from rapidfuzz.distance import Levenshtein

from morphdemo.core.sentences import NOTE, Tier
from morphdemo.core.texts import Text
from morphdemo.formats.eaf import ASSOCIATION, SUBDIVISION, Annotation, Eaf, EafTier
from morphdemo.formats.elan_roles import Tree, guess_elan_roles, speakers_trees
from morphdemo.formats.glossed import layout, lines
from morphdemo.formats.glossed.alignment import Cell, spelling_likeness
from morphdemo.formats.glossed.morphs import MARKS, edges
from morphdemo.formats.glossed.records import (
    ALIGNED_ROLES,
    MORPHEME_ROLES,
    Document,
    FileTier,
    Heading,
    ReadOptions,
    Record,
    Revision,
    Role,
    Source,
    Word,
    prose_keys,
    tier_for,
)
from morphdemo.formats.glossed.sentences import to_record
from morphdemo.formats.xmlfiles import child

_NO_WORD = re.compile(r"|#+|%|<p:>|\*{3,4}")  # Multi-CAST's clause marks; DoReCo's pauses and fillers
_SAME_WORD = 0.85
_UNTIMED_MS = 3000  # ELAN needs a time for every sentence
_EMPTY_FILE = (
    '<ANNOTATION_DOCUMENT xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" AUTHOR="" DATE="{}" FORMAT="3.0" '
    'VERSION="3.0" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">'
    '<HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/><TIME_ORDER/></ANNOTATION_DOCUMENT>'
)


class Speech:
    """One tree of tiers with their roles. Words have annotations of their own, or stand in a sentence's lines."""

    def __init__(self, eaf: Eaf, tree: Tree, roles: Mapping[str, Role]) -> None:
        self._eaf = eaf
        self._tree = tree
        self._by_name = {tier.name: tier for tier in tree.root.family()}
        self.tiers = {roles[name]: tier for name, tier in reversed(self._by_name.items())}
        self._prose = prose_keys({name: roles[name] for name in self._by_name})
        spelling = self.tiers.get(Role.WORDS) or self.tiers.get(Role.MORPHEMES)
        text = self.tiers.get(Role.TEXT)
        unit = spelling and tree.unit(spelling)
        self._words = unit if unit and unit.parent and not (text and tree.unit(text) is unit) else None
        above = self._words.parent if self._words else text or spelling
        self.sentences = above and tree.unit(above)
        participants = (tier.participant for tier in (text, above, tree.root) if tier)
        self._speaker = next(filter(None, participants), tree.root.name.partition("@")[2])

    def translation_keys(self) -> list[str]:
        return [key for key in self._prose.values() if key != NOTE]

    def value(self, role: Role, annotation: Annotation) -> str:
        return self.tiers[role].line(annotation) if role in self.tiers else ""

    def _has_lines(self) -> bool:
        return not self._words and any(role in self.tiers for role in ALIGNED_ROLES)

    def _grid(self, sentence: Annotation) -> lines.Grid:
        bundle = {role: self.value(role, sentence) for role in ALIGNED_ROLES if not self._words}
        return lines.align(bundle | {Role.WORDS: bundle.get(Role.WORDS) or self.value(Role.TEXT, sentence)})

    def _morph_tier(self) -> EafTier | None:
        """The tier that has an annotation for each morpheme."""
        tier = self.tiers.get(Role.MORPHEMES)
        unit = tier and self._tree.unit(tier)
        return unit if unit is not self._words else None

    def _is_below(self, role: Role, tier: EafTier | None) -> bool:
        return role in self.tiers and tier in self.tiers[role].lineage()

    def _column(self, word: Annotation) -> tuple[lines.Column, set[Tier]]:
        """A word's cells, and the tiers on which it has several analyses, of which the first is taken as a guess."""
        column: lines.Column = {}
        undecided: set[Tier] = set()
        morph_tier = self._morph_tier()
        morphs = morph_tier.under(word) if morph_tier else []
        if len(morphs) > 1 and all(spelling_likeness(morph.value, word.value) > _SAME_WORD for morph in morphs):
            morphs = morphs[:1]
            undecided |= {Tier.MORPHEMES, Tier.GLOSSES}
        for role in ALIGNED_ROLES:
            if not self._is_below(role, self._words):
                continue
            by_morph = role in MORPHEME_ROLES and self._is_below(role, morph_tier)
            choices = [self.tiers[role].under(above) for above in (morphs if by_morph else [word])]
            if role in MORPHEME_ROLES and not by_morph:
                column[role] = tuple(annotation.value for annotation in choices[0])
                continue
            column[role] = tuple(options[0].value if options else "" for options in choices)
            if role in lines.TIERS and any(len(options) > 1 for options in choices):
                undecided.add(lines.TIERS[role])
        return column, undecided

    def _read_words(self, sentence: Annotation) -> list[tuple[Annotation, Word]]:
        words = []
        for annotation in self._words.under(sentence) if self._words else ():
            if not _NO_WORD.fullmatch(annotation.value):
                column, undecided = self._column(annotation)
                if word := lines.word_of(*(column.get(role, ()) for role in ALIGNED_ROLES)):
                    words.append((annotation, word._replace(guessed=word.guessed | undecided) if undecided else word))
        return words

    def record(self, sentence: Annotation) -> Record:
        words = [word for _, word in self._read_words(sentence)]
        transcription = self.value(Role.TEXT, sentence)
        if not words and not _NO_WORD.fullmatch(transcription or self.value(Role.MORPHEMES, sentence)):
            words = list(filter(None, self._grid(sentence).words()))
        prose = {key: line for name, key in self._prose.items() if (line := self._by_name[name].line(sentence))}
        speaker = self.value(Role.SPEAKER, sentence) or self._speaker
        reference = self.value(Role.REFERENCE, sentence)
        return Record(words, transcription, prose, reference, speaker, self._eaf.times(sentence))

    def tier(self, role: Role) -> EafTier:
        """The tier for a role, which is added if the file lacks it."""
        if role not in self.tiers or role in ALIGNED_ROLES and self._words and not self._is_below(role, self._words):
            parent = self.sentences if role not in ALIGNED_ROLES or self._has_lines() else self._words
            divides = role in (Role.WORDS, Role.MORPHEMES) and not self._has_lines()
            if role in (Role.GLOSSES, Role.MORPHEME_POS) and self._words:
                parent = self._morph_tier() or parent
            if role == Role.WORDS and divides:
                parent = self.tiers[Role.TEXT]
            self.tiers[role] = self._add_tier(role, parent, SUBDIVISION if divides else ASSOCIATION)
            if role == Role.WORDS and divides:
                self._words = self.tiers[role]
        return self.tiers[role]

    def _add_tier(self, name: str, parent: EafTier | None, constraint: str) -> EafTier:
        tier = self._eaf.add_tier(f"{name}@{self._speaker}" if self._speaker else name, parent, constraint)
        self._by_name[tier.name] = tier
        return tier

    def _put(self, role: Role, annotation: Annotation, value: str) -> None:
        if value or role in self.tiers:
            self._eaf.set_line(self.tier(role), annotation, value)

    def revise(self, sentence: Annotation, revision: Revision) -> None:
        only_respelt = all(word == Word(word.form) for word in revision.new.words) and not self._read_words(sentence)
        if revision.new.words == revision.old.words:
            pass
        elif self._has_lines():
            self._revise_lines(sentence, revision)
        elif not only_respelt or not revision.old.words:
            self._revise_words(sentence, revision)
        if revision.new.transcription != revision.old.transcription:
            self._put(Role.TEXT, sentence, revision.new.transcription)
        for key, value in revision.changed_prose().items():
            if not (name := tier_for(key, self._prose)):
                name = self._add_tier(Role.NOTE if key == NOTE else Role.TRANSLATION, self.sentences, ASSOCIATION).name
                self._prose[name] = key
            self._eaf.set_line(self._by_name[name], sentence, value)

    def _revise_lines(self, sentence: Annotation, revision: Revision) -> None:
        has_words = Role.WORDS in self.tiers or Role.TEXT in self.tiers
        style = layout.Style(bool(layout.is_spread([self.value(Role.MORPHEMES, sentence)])), has_words=has_words)
        columns = layout.revised_columns(self._grid(sentence), revision.pairs(), style)
        for role, line in layout.lay_out(columns, ALIGNED_ROLES, style).items():
            if role != Role.WORDS or role in self.tiers:
                self._put(Role(role), sentence, line)

    def _revise_words(self, sentence: Annotation, revision: Revision) -> None:
        tier = self._words or self.tier(Role.WORDS)
        old = [annotation for annotation, _ in self._read_words(sentence)]
        pairs = [pair if old else (None, Word(""), pair[2]) for pair in revision.pairs()]
        kept = [word.form if origin is None else old[origin] for origin, _, word in pairs]
        items: list[Annotation | str] = []
        parent = old[0].parent if old else None
        parent = parent or self._eaf.parent_on(tier, sentence)
        existing = tier.by_parent.get(parent, [])
        wordless = [annotation for annotation in existing if annotation not in old]
        places = []
        for item in kept:
            while wordless and isinstance(item, Annotation) and existing.index(wordless[0]) < existing.index(item):
                items.append(wordless.pop(0))
            places.append(len(items))
            items.append(item)
        annotations = self._eaf.set_children(tier, parent, [*items, *wordless])
        for place, (origin, before, word) in zip(places, pairs, strict=True):
            if word != before:
                self._revise_word(annotations[place], None if origin is None else before, word)

    def _revise_word(self, annotation: Annotation, old: Word | None, word: Word) -> None:
        has_forms = any(morpheme.form for morpheme in word.morphemes)
        if has_forms and not self._is_below(Role.MORPHEMES, self._words) and Role.GLOSSES not in self.tiers:
            self.tier(Role.MORPHEMES)
        morph_tier = self._morph_tier()
        if has_forms and Role.MORPHEMES not in self.tiers:  # glosses that hang from whole words get a line beside them
            self.tiers[Role.MORPHEMES] = self._add_tier(Role.MORPHEMES, self._words, ASSOCIATION)
        style = layout.Style(bool(morph_tier), separator="\t", filler="", has_words=Role.WORDS in self.tiers)
        was, undecided = self._column(annotation) if old else ({}, set())
        column = layout.column_of(word, style, old and old._replace(guessed=old.guessed - undecided), was)
        changed = [role for role in ALIGNED_ROLES if column.get(role, ()) != was.get(role, ())]
        if morph_tier and (set(changed) & set(MORPHEME_ROLES) or undecided - word.guessed):
            self._revise_morphs(annotation, morph_tier, column)
        for role in changed:
            by_morph = role in MORPHEME_ROLES and morph_tier
            if not by_morph and (role != Role.WORDS or style.has_words):
                self._put(role, annotation, "".join(column.get(role, ())))

    def _revise_morphs(self, word: Annotation, tier: EafTier, column: lines.Column) -> None:
        cells = {role: column.get(role, ()) for role in MORPHEME_ROLES}
        forms = [form for form, *_ in zip_longest(*cells.values(), fillvalue="")]
        parent = self._eaf.parent_on(tier, word)
        old = tier.by_parent.get(parent, [])
        items: list[Annotation | str] = list(forms)
        written = [self.value(Role.MORPHEMES, morph) for morph in old]
        for step in Levenshtein.opcodes(*([edges(form)[1] for form in line] for line in (written, forms))):
            if step.tag in ("equal", "replace"):
                items[step.dest_start : step.dest_end] = old[step.src_start : step.src_end]
            for morph in old[step.src_start : step.src_end] if step.tag == "replace" else ():
                self._eaf.clear_below(morph, timed_too=False)  # it described another morpheme
        morphs = self._eaf.set_children(tier, parent, items)
        for role, cell in cells.items():
            if role in self.tiers and not self._is_below(role, tier):  # it divides the word by itself
                self._eaf.set_children(self.tiers[role], self._eaf.parent_on(self.tiers[role], word), cell)
                continue
            for morph, item in zip(morphs, chain(self._in_file_manner(role, cell), repeat("")), strict=False):
                self._put(role, morph, item)

    def _in_file_manner(self, role: Role, cell: Cell) -> Cell:
        """Some files mark an affix's gloss as they mark its form, and others do not."""
        values = [annotation.value for annotation in self.tiers[role].annotations[:200]] if role in self.tiers else []
        unmarked = role != Role.MORPHEMES and len(values) > 20 and all(value == value.strip(MARKS) for value in values)
        return tuple(edges(item)[1] for item in cell) if unmarked else cell


class Utterance(NamedTuple):
    speech: Speech
    annotation: Annotation


class Elan(Document[Utterance]):
    """An ELAN file. Its speakers' sentences are read in the order in which they were said."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._eaf = Eaf(source)
        tiers = list(self._eaf.tiers.values())
        has_lone_roots = any(not root.children for root in self._eaf.roots) and len(self._eaf.roots) > 1
        examples = {
            tier.name: next((annotation.value for annotation in tier.annotations if annotation.value), "")
            for tier in tiers
        }
        trees = speakers_trees(self._eaf, options.roles)
        roles = guess_elan_roles(trees, options.roles)
        if has_lone_roots:  # where they hang depends on their roles, and must not on whether those were guessed
            self._eaf = Eaf(source)
            trees = speakers_trees(self._eaf, roles)
        self.tiers = [FileTier(name, roles.get(name, Role.IGNORE), example[:80]) for name, example in examples.items()]
        self._speeches = [Speech(self._eaf, tree, roles) for tree in trees]

    def translation_keys(self) -> list[str]:
        return max((speech.translation_keys() for speech in self._speeches), key=len, default=[])

    def records(self) -> Iterator[tuple[Heading, Record, Utterance]]:
        utterances = [
            Utterance(speech, annotation)
            for speech in self._speeches
            if speech.sentences
            for root in speech.sentences.lineage()[0].annotations
            for annotation in speech.sentences.under(root)
        ]
        recording = self._eaf.recording
        for utterance in sorted(utterances, key=lambda utterance: utterance.annotation.begin):
            speech, annotation = utterance
            yield Heading(0, speech.value(Role.TITLE, annotation), recording), speech.record(annotation), utterance

    def where(self, place: Utterance) -> str:
        return self._eaf.where(place.annotation.element)

    def revise(self, place: Utterance, revision: Revision) -> None:
        place.speech.revise(place.annotation, revision)

    def to_bytes(self) -> bytes:
        return self._eaf.to_bytes()


def _timed(text: Text, start: int) -> Iterator[tuple[Record, tuple[int, int]]]:
    """The parts of a split sentence share its time, and a sentence with none follows the one before it."""
    for (times, _), run in groupby(map(to_record, text.sentences), lambda record: (record.times, record.speaker)):
        records = list(run)
        begin, end = times or (start, start + _UNTIMED_MS * len(records))
        step = max((end - begin) // len(records), 1)
        for place, record in enumerate(records, 1):
            start = begin + place * step if place < len(records) else max(end, begin + place * step)
            yield record, (begin + (place - 1) * step, start)


def write(texts: Sequence[Text]) -> bytes:
    """A new file, with a tree of tiers for each speaker, and another where a speaker's sentences overlap."""
    eaf = Eaf(Source("", _EMPTY_FILE.format(datetime.now(UTC).isoformat(timespec="seconds")).encode()))
    if len(recordings := {text.recording for text in texts}) == 1 and (name := recordings.pop()):
        kind = mimetypes.guess_type(name)[0] or "unknown"
        child(eaf.root[0], "MEDIA_DESCRIPTOR", MEDIA_URL=quote(name), MIME_TYPE=kind, RELATIVE_MEDIA_URL=f"./{name}")
    timed: list[tuple[str, Record, tuple[int, int]]] = []
    for text in texts:
        timed += ((text.title, *pair) for pair in _timed(text, timed[-1][2][1] if timed else 0))
    moments = sorted((time, at, side) for at, (_, _, span) in enumerate(timed) for side, time in enumerate(span))
    slots = {(at, side): eaf.add_slot(time) for time, at, side in moments}
    lanes: dict[Speech, tuple[str, int]] = {}  # each with its speaker and the end of its last sentence
    for at, (title, record, span) in sorted(enumerate(timed), key=lambda item: item[1][2][0]):
        speech = next((lane for lane, (who, end) in lanes.items() if who == record.speaker and end <= span[0]), None)
        if not speech:
            root = eaf.add_tier(f"text@{record.speaker}".rstrip("@"), None, "", record.speaker)
            speech = Speech(eaf, Tree(root), {root.name: Role.TEXT})
        lanes[speech] = (record.speaker, span[1])
        sentence = eaf.add(speech.tiers[Role.TEXT], record.transcription, slots=[slots[at, 0], slots[at, 1]])
        for role, value in ((Role.REFERENCE, record.reference), (Role.TITLE, title * (len(texts) > 1))):
            if value:
                eaf.set_line(speech.tier(role), sentence, value)
        speech.revise(sentence, Revision(replace(record, words=[], prose={}), record, [None] * len(record.words)))
    return eaf.to_bytes()
