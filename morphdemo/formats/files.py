"""Opening users' files: `.xz` unpacked, bytes as text, and text as lines."""

import codecs
import io
import lzma
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import webencodings

from morphdemo import limits
from morphdemo.errors import UserError

Json = dict[str, Any]
CHUNK_BYTES = 2**16
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Unreadable(UserError):
    """The fault is in a file as a whole, so no line number belongs in the message."""


class Unfinished(str):
    """A piece of a very long line, which the next piece continues."""


def name_of(path: Path | None) -> str:
    return path.name if path else "Standard input"


def read_chunks(path: Path | None) -> Iterator[bytes]:
    try:
        opener = lzma.open if path and path.suffix.lower() == ".xz" else open
        with opener(path, "rb") if path else nullcontext(sys.stdin.buffer) as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
    except (OSError, lzma.LZMAError, EOFError) as error:
        raise Unreadable(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def _encoding(name: str | None) -> webencodings.Encoding:
    """An encoding by the web's name for it or Python's. As on the web, Latin-1 means Windows-1252."""
    try:
        "".encode(name := (name or "utf-8").strip())  # Python's registry also holds zlib and the like
        codec = codecs.lookup(name)
        return webencodings.lookup(codec.name) or webencodings.Encoding(codec.name, codec)
    except (LookupError, ValueError):
        if encoding := webencodings.lookup(name):
            return encoding
        raise Unreadable(f"{name} is not the name of an encoding, such as utf-8, windows-1251 or koi8-r.") from None


def _decoded(chunks: Iterable[bytes], source: str, encoding: str | None) -> Iterator[str]:
    try:
        for text in webencodings.iter_decode(chunks, _encoding(encoding), errors="strict")[0]:
            if "\0" in text:  # unmarked UTF-16, or no text at all, can pass for UTF-8 full of nulls
                raise UnicodeError
            yield text
    except UnicodeError:
        raise Unreadable(
            f"{source} is not text in the {encoding or 'UTF-8'} encoding. Name its encoding (--encoding), such as "
            "windows-1252 or windows-1251, or save it as UTF-8 (in Excel: CSV UTF-8)."
        ) from None


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    r"""Text with its line ends as written. A byte-order mark decides the encoding; without one it is UTF-8 or as named.

    >>> decode("ç\r\n".encode("utf-16"), "a.txt"), decode(b"\xe7", "a.txt", "windows-1252")
    ('ç\r\n', 'ç')
    """
    return "".join(_decoded([data], source, encoding))


def encode_like(text: str, original: bytes, encoding: str | None = None) -> bytes:
    """The reverse of `decode`: text in the encoding of the bytes that it came from, with their byte-order mark."""
    mark = next((mark for mark in _BYTE_ORDER_MARKS if original.startswith(mark)), b"")
    used = webencodings.decode(mark, _encoding(encoding))[1]
    try:
        return mark + webencodings.encode(text, used)
    except UnicodeEncodeError as error:
        raise UserError(f"The file's encoding, {used.name}, has no letter “{text[error.start]}”.") from None


def joined(chunks: Iterable[bytes], source: str) -> bytes:
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        limits.check(data.tell() // 2**20, limits.WHOLE_FILE_MB, source, "MB or more")
    return data.getvalue()


def read_bytes(path: Path | None) -> bytes:
    """A whole file, or standard input for None."""
    return joined(read_chunks(path), name_of(path))


def read_text(path: Path | None, encoding: str | None = None) -> str:
    return decode(read_bytes(path), name_of(path), encoding)


def pieces_of(chunks: Iterable[bytes], source: str, encoding: str | None = None) -> Iterator[str]:
    """Stream a file's lines in constant memory: a very long one comes in pieces, all but the last `Unfinished`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    unfinished = False
    for text in _decoded(chunks, source, encoding):
        *lines, rest = (rest + newlines.decode(text)).split("\n")
        yield from lines
        unfinished = len(rest) > CHUNK_BYTES or unfinished and not lines
        if len(rest) > CHUNK_BYTES:
            yield Unfinished(rest)
            rest = ""
    if newlines.decode("", final=True) or rest or unfinished:
        yield rest


def whole_lines(pieces: Iterable[str], source: str) -> Iterator[str]:
    line = ""
    for piece in pieces:
        if not line and type(piece) is not Unfinished:
            yield piece
            continue
        line += piece
        if len(line) > limits.LINE_LETTERS:
            raise Unreadable(f"{source} has a line of more than {limits.LINE_LETTERS:,} letters, which is the limit.")
        if type(piece) is not Unfinished:
            yield line
            line = ""


def read_lines(path: Path | None, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, or those of standard input for None."""
    return whole_lines(pieces_of(read_chunks(path), name_of(path), encoding), name_of(path))


def split_lines(text: str) -> list[str]:
    """Lines of pasted text. `str.splitlines` would also cut at U+2028, which a form may hold."""
    return [line.rstrip("\n") for line in io.StringIO(text.removeprefix("\ufeff"), newline=None)]
