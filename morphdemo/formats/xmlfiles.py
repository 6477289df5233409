"""XML files, read without entities or addresses, and written back as their program wrote them."""

import codecs
import re
from pathlib import PureWindowsPath
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from morphdemo.errors import UserError
from morphdemo.formats.glossed.records import Source

Element: TypeAlias = etree._Element
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LARGE_BYTES = 10 * 2**20  # from which the indentation is not kept in memory, where it takes as much room as the rest
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'


def parse(source: Source) -> Element:
    """The root element. XML names its own encoding."""
    large = len(source.data) > _LARGE_BYTES
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_blank_text=large)
    try:
        root = etree.fromstring(source.data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        raise UserError(f"{source.name}, line {error.lineno}: this is not well-formed XML ({cause}).") from None
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise UserError(
            f"{source.name}, line {entity.sourceline}: the entity {entity.text} is not read. Write its text."
        )
    return root


def to_bytes(root: Element, original: bytes = b"") -> bytes:
    """In UTF-8, with the byte-order mark and line ends that the original has."""
    if len(original) > _LARGE_BYTES:
        etree.indent(root)
    data = _DECLARATION.encode() + etree.tostring(root.getroottree(), encoding="utf-8") + b"\n"
    if b"\r\n" in original[:1000]:
        data = data.replace(b"\n", b"\r\n")
    return codecs.BOM_UTF8 + data if original.startswith(codecs.BOM_UTF8) else data


def safe(text: str) -> str:
    """XML cannot hold control characters."""
    return _NOT_XML.sub("", text)


def text_of(element: Element | None) -> str:
    """All the text inside an element, on one line."""
    if element is None:
        return ""
    return " ".join((element.xpath("string()") if len(element) else element.text or "").split())


def set_text(element: Element, text: str) -> None:
    del element[:]
    element.text = safe(text)


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = etree.SubElement(parent, tag, {name: safe(value) for name, value in attributes.items() if value})
    element.text = text and safe(text)
    return element


def tidy(element: Element, space: str) -> None:
    """Indent what is inside an element that was changed."""
    etree.indent(element, space, level=sum(1 for _ in element.iterancestors()))


def file_name(address: str) -> str:
    r"""The last part of a recording's address, which is never opened.

    >>> file_name("file:///D:/My%20tapes/story 1.wav"), file_name(r"C:\tapes\a.mp3")
    ('story 1.wav', 'a.mp3')
    """
    return PureWindowsPath(unquote(address)).name
