"""Standard Format: fields that each begin a line with a backslash and a marker. Texts and dictionaries use it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from morphdemo.errors import UserError
from morphdemo.formats import files
from morphdemo.formats.glossed.records import Source

MARKER = re.compile(r"(?<![^\r\n])[ \t\ufeff]*\\(\w[\w.@*+-]*)(?:[ \t\xa0]|(?=[\r\n])|\Z)")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Field(NamedTuple):
    marker: str
    value: str  # as written, with any further lines, and without the white space after it
    start: int  # of its line
    value_start: int
    end: int  # of the value
    ends_block: bool  # a blank line follows


class MarkedText:
    """A file's text and its fields.

    Toolbox gives each marker an encoding of its own, so a file in UTF-8 may hold a note in another.
    Such bytes are kept as they are, and are a fault only in a field that is needed.
    """

    def __init__(self, source: Source, encoding: str | None) -> None:
        self._source = source
        self._encoding = encoding
        self.has_stray_bytes = False
        try:
            self.text = files.decode(source.data, source.name, encoding)
        except files.Unreadable:
            if (encoding or "utf8").lower().replace("-", "") != "utf8" or b"\0" in source.data:
                raise
            self.text = source.data.decode(errors="surrogateescape")
            self.has_stray_bytes = True
        match = re.search(r"\r\n?|\n", self.text)
        self.newline = match[0] if match else "\n"

    def fields(self) -> Iterator[Field]:
        matches = MARKER.finditer(self.text)
        match = next(matches, None)
        while match:
            following = next(matches, None)
            written = self.text[match.end() : following.start() if following else None]
            value = written.rstrip()
            ends_block = len(written) - len(value) > 1 and bool(_BLANK_LINE.search(written, len(value)))
            yield Field(match[1], value, match.start(), match.end(), match.end() + len(value), ends_block)
            match = following

    def place(self, field: Field) -> str:
        return f"{self._source.name}, line {self.text.count(self.newline[-1], 0, field.start) + 1}"

    def readable(self, field: Field, needed: bool = True) -> str:
        if not self.has_stray_bytes or not _STRAY_BYTE.search(field.value):
            return field.value
        if not needed:
            return _STRAY_BYTE.sub("\ufffd", field.value).strip("\ufffd")
        raise files.Unreadable(
            f"{self.place(field)}: this is not text in the UTF-8 encoding. Name the file's encoding (--encoding), "
            "such as windows-1252 or windows-1251."
        )

    def encode(self, text: str) -> bytes:
        if self.has_stray_bytes:
            return text.encode(errors="surrogateescape")
        try:
            return files.encode_like(text, self._source.data, self._encoding)
        except UserError as error:
            raise UserError(f"{self._source.name}: {error} Export a new file instead.") from None
