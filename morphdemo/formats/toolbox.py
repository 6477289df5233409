r"""Interlinear text with backslash markers: Toolbox's and Shoebox's, and the glossing shared task's.

\ref cats.001
\tx gatos
\mb gato -s
\ge cat  -PL
\ft Cats.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from morphdemo.core.sentences import NOTE
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats.backslash import MARKER, Field, MarkedText
from morphdemo.formats.glossed import layout, lines
from morphdemo.formats.glossed.alignment import MEASURES, by_columns, byte_width
from morphdemo.formats.glossed.line_roles import guess_roles
from morphdemo.formats.glossed.records import (
    ALIGNED_ROLES,
    Document,
    Heading,
    ReadOptions,
    Record,
    Revision,
    Role,
    Source,
    Word,
    one_line,
    prose_keys,
    tier_for,
)
from morphdemo.formats.glossed.roles import SAMPLE_RECORDS, Lines, aligned_tiers, first_with, times_of
from morphdemo.formats.glossed.sentences import to_record
from morphdemo.formats.toolbox_records import Block, Bundle, Grouper

# Markers for tiers that a file lacks. By Toolbox's custom, a program's own begin with z.
_MARKERS = {
    Role.WORDS: "tx",
    Role.MORPHEMES: "mb",
    Role.GLOSSES: "ge",
    Role.MORPHEME_POS: "ps",
    Role.WORD_GLOSS: "wgloss",
    Role.POS: "wpos",
    Role.LEMMA: "zlemma",
    Role.TAG: "zud",
    Role.GUESSES: "zguess",
    Role.TRANSLATION: "ft",
    Role.NOTE: "nt",
}
_SHORT_MARKERS = {Role.MORPHEMES: "m", Role.GLOSSES: "g", Role.MORPHEME_POS: "p", Role.TRANSLATION: "l"}
_OWN_ROLES = {"wgloss": Role.WORD_GLOSS, "wpos": Role.POS}
_HEADER = "\\_sh v3.0  400  Text"
_WRAP_LETTERS = 70  # of words on one line of a new file


class Toolbox(Document[Block]):
    """A backslash file, changed by replacing stretches of its text."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._file = MarkedText(source, options.encoding)
        counts = Counter(MARKER.findall(self._file.text))
        if "lx" in counts and not counts.keys() & {name.removeprefix("\\") for name in options.roles}:
            raise UserError(f"{source.name} is a dictionary, not a text. Add it as a dictionary.")
        markers = [marker for marker in counts if not marker.startswith("_")]
        sample = list(islice(self._passages(), SAMPLE_RECORDS))
        chosen = {name.removeprefix("\\"): role for name, role in options.roles.items()}
        defaults = {marker: _OWN_ROLES[marker] for marker in markers if marker in _OWN_ROLES}
        if "ot" in counts and "tx" in counts:
            defaults |= {"ot": Role.TEXT, "tx": Role.WORDS}
        if "ref" in counts or counts["id"] == 1 < max(counts.values()):  # otherwise `\id` numbers the records
            defaults["id"] = Role.TITLE
        self._roles = guess_roles(markers, sample, defaults | chosen)
        self._aligned = aligned_tiers(self._roles)
        self._prose = prose_keys(self._roles)
        self.tiers = Lines(sample).tiers(self._roles)
        self.has_room_for_marks = "_sh" in counts or Role.REFERENCE in self._roles.values() or "zguess" in counts
        self._style = self._style_of(sample, padded="_sh" in counts)
        self._edits: list[tuple[int, int, str]] = []

    def _passages(self) -> Iterator[dict[str, str]]:
        """Fields grouped before their roles are known: a repeated marker begins the next group."""
        passage: dict[str, str] = {}
        for marked in self._file.fields():
            if marked.marker in passage:
                yield passage
                passage = {}
            passage[marked.marker] = self._file.readable(marked, needed=False)
        yield passage

    def _style_of(self, sample: Sequence[dict[str, str]], padded: bool) -> layout.Style:
        markers = list(self._aligned)[:3]
        has_words = Role.WORDS in self._aligned.values()
        bundles = [[passage.get(marker, "") for marker in markers] for passage in sample]
        if any("\t" in line for bundle in bundles for line in bundle[1:]):
            return layout.Style(separator="\t", has_words=has_words)
        pairs = [(bundle[0], bundle[-1]) for bundle in bundles if len(bundle) > 1 and bundle[-1]]
        scores = {measure: sum(bool(by_columns(*pair, [measure])) for pair in pairs) for measure in MEASURES}
        if pairs:
            padded = sum("  " in "".join(bundle) for bundle in bundles) > len(pairs) / 2 or padded
        spread = layout.is_spread(passage.get(first_with(self._roles, Role.MORPHEMES) or "", "") for passage in sample)
        measure = max(MEASURES, key=scores.__getitem__) if padded else None
        return layout.Style(padded if spread is None else spread, measure, has_words=has_words)

    def records(self) -> Iterator[tuple[Heading, Record, Block]]:
        for heading, block in Grouper(self._file, self._roles, self._aligned).blocks():
            record = Record([])
            for bundle in block.bundles:
                fields = ((role, bundle.fields.get(marker)) for marker, role in self._aligned.items())
                bundle.grid = lines.align({role: self._file.readable(marked) for role, marked in fields if marked})
                record.words += filter(None, bundle.grid.words())
            values: dict[str, str] = {}
            for marked in block.others:
                role = self._roles[marked.marker]
                if value := one_line(self._file.readable(marked, needed=role in (Role.TEXT, Role.TRANSLATION))):
                    key = self._prose.get(marked.marker)
                    target = record.prose if key else values
                    target[key or role] = f"{target.get(key or role, '')} {value}".lstrip()
            record.transcription = values.get(Role.TEXT, "")
            record.reference = values.get(Role.REFERENCE, "")
            record.speaker = values.get(Role.SPEAKER, "")
            record.times = times_of(values.get(Role.BEGIN, ""), values.get(Role.END, ""))
            if not record.words:
                record.words = list(map(Word, record.transcription.split()))
            yield heading, record, block

    def where(self, place: Block) -> str:
        return self._file.place(next(chain(*(bundle.fields.values() for bundle in place.bundles), place.others)))

    def _marker(self, role: Role) -> str:
        """The file's marker for a role, or a new one in the file's manner."""
        if marker := tier_for(role, self._aligned) or first_with(self._roles, role):
            return marker
        marker = _MARKERS[role]
        if len(next(iter(self._aligned))) == 1:
            marker = _SHORT_MARKERS.get(role, marker)
        while marker in self._roles:
            marker = f"z{marker}"
        return marker

    def _put(self, marked: Field, value: str) -> None:
        if value != marked.value:
            gap = "" if self._file.text[marked.value_start - 1].isspace() else " "
            self._edits.append((marked.value_start, marked.end, gap + value))

    def _add(self, after: Field, marker: str, value: str) -> None:
        end = after.end
        while self._file.text[end : end + 1] in (" ", "\t"):
            end += 1
        self._edits.append((end, end, f"{self._file.newline}\\{marker} {value}"))

    def revise(self, place: Block, revision: Revision) -> None:
        if not place.bundles:  # the record has only its running text
            place.bundles.append(Bundle())
            place.bundles[0].grid = lines.align({})
            revision = revision._replace(origins=[None] * len(revision.origins))
        pairs = deque(revision.pairs())
        start = 0
        for bundle in place.bundles:
            old = list(filter(None, bundle.grid.words()))
            end = start + len(old)
            within = []  # an added word stays with the one before it
            while pairs and (pairs[0][0] is None or pairs[0][0] < end):
                origin, before, word = pairs.popleft()
                within.append((None if origin is None else origin - start, before, word))
            if old != [word for _, _, word in within]:
                columns = layout.revised_columns(self._with_carried(bundle), within, self._style)
                self._revise_bundle(bundle, columns, place)
            start = end
        self._revise_prose(place, revision)

    def _with_carried(self, bundle: Bundle) -> lines.Grid:
        """The grid, with the unread tiers that stand in its columns and so must move with them."""
        rows = dict(bundle.grid.rows)
        for marker, marked in bundle.fields.items():
            for role in (Role.WORDS, Role.MORPHEMES):
                upper = bundle.fields.get(tier_for(role, self._aligned) or "")
                if marker in self._aligned or not self._style.measure or not upper or role not in rows:
                    continue
                cells = by_columns(upper.value, marked.value)
                if cells and all(len(cell) == 1 for cell in cells):
                    rows[f"\\{marker}"] = lines.regroup(chain.from_iterable(cells), rows[role])
                    break
        return lines.Grid(rows, bundle.grid.doubted)

    def _revise_bundle(self, bundle: Bundle, columns: Sequence[lines.Column], block: Block) -> None:
        roles = [role for role in ALIGNED_ROLES if self._style.has_words or role != Role.WORDS]
        carried = sorted({name for column in columns for name in column if name.startswith("\\")})
        laid_out = layout.lay_out(columns, [*roles, *carried], self._style)
        previous = next(iter(bundle.fields.values()), None) or block.others[-1]
        for name, line in laid_out.items():
            marker = name[1:] if name in carried else self._marker(Role(name))
            if marked := bundle.fields.get(marker):
                if self._style.measure or line.split() != marked.value.split():
                    self._put(marked, line)
                previous = max(previous, marked, key=lambda known: known.start)
            elif line:
                self._add(previous, marker, line)

    def _revise_prose(self, block: Block, revision: Revision) -> None:
        changes = [
            (tier_for(key, self._prose) or self._marker(Role.NOTE if key == NOTE else Role.TRANSLATION), value)
            for key, value in revision.changed_prose().items()
        ]
        if revision.new.transcription != revision.old.transcription:
            changes.append((first_with(self._roles, Role.TEXT) or "", revision.new.transcription))
        fields = [*block.others, *(marked for bundle in block.bundles for marked in bundle.fields.values())]
        for marker, value in changes:
            existing = [marked for marked in block.others if marked.marker == marker]
            for at, marked in enumerate(existing):
                self._put(marked, "" if at else value)
            if not existing:
                self._add(max(fields, key=lambda marked: marked.start), marker, value)

    def to_bytes(self) -> bytes:
        pieces = []
        done = 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [self._file.text[done:start], text]
            done = end
        return self._file.encode("".join([*pieces, self._file.text[done:]]))


def _wrapped(words: Iterable[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    width = 0
    for word in words:
        width += len(word.form) + 3 * len(word.morphemes) + 1
        if line and width > _WRAP_LETTERS:
            yield line
            line = []
            width = len(word.form)
        line.append(word)
    yield line


def _record_lines(record: Record, name: str) -> Iterator[tuple[str, str]]:
    style = layout.Style(spread=True, measure=byte_width)
    yield "ref", record.reference or name
    if record.times:
        yield "ELANBegin", f"{record.times[0] / 1000:.3f}"
        yield "ELANEnd", f"{record.times[1] / 1000:.3f}"
    yield "ELANParticipant", record.speaker
    if record.transcription.replace(" ", "") != "".join(word.form for word in record.words).replace(" ", ""):
        yield "ot", record.transcription
    for words in _wrapped(record.words):
        laid_out = layout.lay_out([layout.column_of(word, style) for word in words], ALIGNED_ROLES, style)
        yield from ((_MARKERS[Role(role)], line) for role, line in laid_out.items())
        yield "", ""
    for place, (key, value) in enumerate(record.prose.items()):
        yield "nt" if key == NOTE else f"ft{place + 1}" if place else "ft", value


def write(texts: Sequence[Text]) -> bytes:
    """A new file, with its columns padded by bytes as Toolbox pads them."""
    written = [_HEADER]
    for text in texts:
        written += ["", f"\\id {one_line(text.title)}"]
        for number, sentence in enumerate(text.sentences, 1):
            written += [""] * bool(written[-1])
            fields = _record_lines(to_record(sentence), f"{one_line(text.title)}.{number:03}")
            written += (marker and f"\\{marker} {value}" for marker, value in fields if value or not marker)
    return "\n".join([*written, ""]).encode()
