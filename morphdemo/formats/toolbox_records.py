"""Where one record of a backslash text ends and the next begins."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from morphdemo.formats.backslash import Field, MarkedText
from morphdemo.formats.glossed.lines import Grid
from morphdemo.formats.glossed.records import Heading, Role, one_line
from morphdemo.formats.glossed.roles import SAMPLE_RECORDS


@dataclass
class Bundle:
    """One set of aligned lines. A long sentence wraps into several."""

    fields: dict[str, Field] = field(default_factory=dict)  # by marker, with the tiers that are not read
    grid: Grid = field(init=False)


@dataclass
class Block:
    """The fields of one record."""

    bundles: list[Bundle] = field(default_factory=list)
    others: list[Field] = field(default_factory=list)
    has_reference: bool = False
    is_translated: bool = False

    @property
    def has_begun(self) -> bool:
        return self.has_reference or bool(self.bundles)

    def has_line(self, marker: str) -> bool:
        """Whether its last bundle has a line with this marker already."""
        return bool(self.bundles) and marker in self.bundles[-1].fields


class Grouper:
    """Groups a file's fields into records. Within a record that has a reference, a blank line ends nothing."""

    def __init__(self, file: MarkedText, roles: Mapping[str, Role], aligned: Collection[str]) -> None:
        self._file = file
        self._roles = roles
        self._aligned = aligned
        self._uses_blank_lines = any(marked.ends_block for marked in islice(file.fields(), SAMPLE_RECORDS))
        # With no references, a record begins as the first one does, which may be with its speaker or its translation.
        openers = (marker for marker, role in roles.items() if role not in (Role.IGNORE, Role.TITLE, Role.NOTE))
        self._opener = None if Role.REFERENCE in roles.values() else next(openers, None)

    def _begins_record(self, marker: str, role: Role, block: Block, after_blank: bool) -> bool:
        if role == Role.REFERENCE:  # which may also follow its sentence
            return block.has_reference or after_blank or block.is_translated and not self._uses_blank_lines
        if marker in self._aligned:
            may_wrap = block.has_reference or self._uses_blank_lines and not after_blank
            return block.has_line(marker) and (block.is_translated or not may_wrap)
        if role == Role.TEXT and block.bundles and (block.is_translated or after_blank and not block.has_reference):
            return True
        return role == Role.TITLE or marker == self._opener

    def _add(self, block: Block, marked: Field, role: Role) -> None:
        if marked.marker in self._aligned:
            if not block.bundles or block.has_line(marked.marker):
                block.bundles.append(Bundle())
            block.bundles[-1].fields[marked.marker] = marked
        elif role != Role.NOTE or block.has_begun:  # a note before the first record is the text's
            block.others.append(marked)
            block.has_reference |= role == Role.REFERENCE
            block.is_translated |= role == Role.TRANSLATION and bool(block.bundles)

    def blocks(self) -> Iterator[tuple[Heading, Block]]:
        heading = Heading()
        block = Block()
        text_has_records = False
        after_blank = False
        in_bundle = False
        for marked in self._file.fields():
            role = self._roles.get(marked.marker, Role.IGNORE)
            if block.has_begun and self._begins_record(marked.marker, role, block, after_blank):
                yield heading, block
                block = Block()
                text_has_records = True
            in_bundle = marked.marker in self._aligned or in_bundle and role == Role.IGNORE and not after_blank
            if role == Role.TITLE:
                if text_has_records or not heading.title:
                    heading = Heading(heading.number + 1, one_line(self._file.readable(marked, needed=False)))
                block = Block()
                text_has_records = False
            elif role != Role.IGNORE:
                self._add(block, marked, role)
            elif in_bundle:
                block.bundles[-1].fields.setdefault(marked.marker, marked)
            after_blank = marked.ends_block
        yield heading, block
