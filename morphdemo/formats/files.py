"""Opening users' text files."""

import io
import lzma
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from morphdemo.errors import UserError

Json = dict[str, Any]


def _open(path: Path | None) -> IO[bytes]:
    return sys.stdin.buffer if path is None else lzma.open(path) if path.suffix == ".xz" else path.open("rb")


def read_lines(path: Path | None) -> Iterator[str]:
    """Stream a UTF-8 file (`.xz` too), or standard input for None."""
    name = path.name if path else "Standard input"
    advice = f"{name} is not in the UTF-8 encoding. Save it as UTF-8 (in Excel: CSV UTF-8) and try again."
    try:
        with io.TextIOWrapper(_open(path), encoding="utf-8-sig") as file:
            for line in file:
                if "\0" in line:  # UTF-16 can pass for UTF-8 full of nulls
                    raise UserError(advice) from None
                yield line.rstrip("\n")
    except UnicodeDecodeError:
        raise UserError(advice) from None
    except (OSError, lzma.LZMAError, EOFError) as error:
        raise UserError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def split_lines(text: str) -> list[str]:
    """Lines of pasted text. `str.splitlines` would also cut at U+2028, which a form may hold."""
    return [line.rstrip("\n") for line in io.StringIO(text.removeprefix("\ufeff"), newline=None)]
