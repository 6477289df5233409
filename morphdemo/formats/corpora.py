"""The table of formats for texts: recognising a file, reading it, writing a new one, and writing back into it.

A format's module is imported when it is first needed, so that no command starts slowly for its sake.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from morphdemo.core.collector import paused_collector
from morphdemo.core.sentences import RECORDS, Sentence
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats import conllu, files
from morphdemo.formats.conllu_plus import declared
from morphdemo.formats.glossed import revisions
from morphdemo.formats.glossed.records import Document, FileTier, Heading, ReadOptions, Record, Role, Source
from morphdemo.formats.glossed.sentences import to_sentence
from morphdemo.formats.recognition import HEAD_LINES, Structure, describe_structure

__all__ = ["ReadOptions", "Role", "Source", "describe_structure"]

PREVIEWED = 3  # sentences
_PASSAGE = 2_000  # sentences
_HEAD_BYTES = 2**16
_NAMED_TIERS = 20
_INNER_COLON = re.compile(r"[^\W\d]:[^\W\d]")


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    module: str = ""
    document: str = ""  # the module's class for an open file
    writer: str = "write"

    def open(self, source: Source, options: ReadOptions) -> Document[Any]:
        return getattr(import_module(f"morphdemo.formats.{self.module}"), self.document)(source, options)


CONLLU = Format("conllu", "CoNLL-U", ".conllu")
FORMATS = {
    format_.name: format_
    for format_ in (
        CONLLU,
        Format("flextext", "FLEx interlinear", ".flextext", "flex", "Flextext"),
        Format("eaf", "ELAN", ".eaf", "elan", "Elan"),
        Format("toolbox", "Toolbox or other backslash text", ".txt", "toolbox", "Toolbox"),
        Format("cldf", "CLDF examples", ".csv", "sheets", "Sheet", "write_cldf"),
        Format("csv", "Spreadsheet (CSV)", ".csv", "sheets", "Sheet", "write_csv"),
        Format("xlsx", "Spreadsheet (xlsx)", ".xlsx", "sheets", "Sheet", "write_xlsx"),
    )
}
_XML_ROOTS = {"document": "flextext", "ANNOTATION_DOCUMENT": "eaf"}
_AS_GUESSED = ReadOptions()


@dataclass
class Corpus:
    """What was read from one file."""

    format: Format
    texts: list[Text]
    tiers: list[FileTier]  # each with its role, guessed or chosen
    has_room_for_marks: bool = True  # false of the shared task's layout, whose markers are fixed

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for text in self.texts for sentence in text.sentences]


@dataclass
class OpenCorpus:
    """A file whose sentences are read as they are asked for, once. A fault is raised when it is reached."""

    source: Source
    format: Format
    tiers: list[FileTier]
    has_room_for_marks: bool
    sentences: Iterator[tuple[Heading, Sentence]]

    def passages(self, most: int | None = None) -> Iterator[tuple[Heading, Text]]:
        """Its texts in pieces, so that a large one need not be held whole. The pieces of a text share a heading."""
        for heading, run in groupby(islice(self.sentences, most), itemgetter(0)):
            title = heading.title or self.source.stem
            while sentences := [sentence for _, sentence in islice(run, _PASSAGE)]:
                yield heading, Text(title, sentences, heading.recording, heading.writing_system)

    def no_words(self) -> UserError:
        name = self.source.name
        names = ", ".join(tier.name for tier in self.tiers[:_NAMED_TIERS])
        if self.format.module == "sheets":
            return UserError(
                f"{name} is a table, but it does not seem to hold sentences. Head its columns text, morphemes, "
                f"glosses and translation, or say which holds the text (--tier NAME=text): {names}."
            )
        if self.format == CONLLU:
            return UserError(f"There are no sentences in {name}.")
        advice = f" Say which of its tiers holds the text (--tier NAME=text): {names}." if names else ""
        return UserError(f"No words were found in {name}.{advice}")

    def gathered(self, most: int | None = None) -> Corpus:
        texts = {Heading(): Text(self.source.stem, [])} if self.format == CONLLU else {}
        for heading, passage in self.passages(most):
            if heading in texts:
                texts[heading].sentences += passage.sentences
            else:
                texts[heading] = passage
        return Corpus(self.format, list(texts.values()), self.tiers, self.has_room_for_marks)


def first_lines(source: Source) -> list[str]:
    """Enough of a file to recognise it by, whatever its encoding."""
    return files.split_lines(webencodings.decode(source.data[:_HEAD_BYTES], "utf-8")[0])[: 20 * HEAD_LINES]


def names_its_encoding(source: Source) -> bool:
    return source.is_workbook or describe_structure(first_lines(source)) == Structure.XML


def xml_root(lines: Sequence[str]) -> str:
    match = re.search(r"<([A-Za-z][\w:.-]*)", re.sub(r"(?s)<!--.*?-->", "", "\n".join(lines)))
    return match[1] if match else ""


def recognise(source: Source) -> Format | None:
    """A file's format, by its content. None for plain text."""
    if source.is_workbook:
        return FORMATS["xlsx"]
    lines = first_lines(source)
    if source.suffix == CONLLU.suffix or conllu.looks_like_conllu(lines) and _starts_with_word(lines):
        return CONLLU
    if source.suffix == ".json" and any("cldf.clld.org" in line for line in lines):
        raise UserError(f"{source.name} only describes a CLDF dataset. Give its table of examples, examples.csv.")
    structure = describe_structure(lines)
    if structure == Structure.XML:
        root = xml_root(lines)
        if root not in _XML_ROOTS:
            kind = "a dictionary, not a text" if root == "lift" else f"XML (<{root}>), but not from FLEx or ELAN"
            raise UserError(f"{source.name} is {kind}.")
        return FORMATS[_XML_ROOTS[root]]
    if structure == Structure.BACKSLASH:
        return FORMATS["toolbox"]
    if structure == Structure.TABLE or source.suffix in (".csv", ".tsv"):
        return FORMATS["cldf" if "Primary_Text" in "".join(lines[:1]) else "csv"]
    return None


def _starts_with_word(lines: Iterable[str]) -> bool:
    """A spreadsheet's first row is its heading. CoNLL-U Plus may begin its rows with any column."""
    rows = (line for line in lines if line.strip() and (not line.startswith("#") or declared(line)))
    return next(rows, "").startswith(("0.", "1", "#"))


def _format_of(source: Source) -> Format:
    if not source.data.strip():
        raise UserError(f"{source.name} is empty.")
    if format_ := recognise(source):
        return format_
    titles = ", ".join(format_.title for format_ in FORMATS.values())
    raise UserError(f"{source.name} is plain text, with no tiers. The formats that have them are: {titles}.")


class _Numbered(NamedTuple):
    number: int
    heading: Heading
    record: Record
    place: object


class _Reader:
    """Turns an open file's records into sentences."""

    def __init__(self, format_: Format, source: Source, options: ReadOptions) -> None:
        self.document = format_.open(source, options)
        words = (word.form for _, record, _ in islice(self.document.records(), 300) for word in record.words)
        self._colon_is_letter = any(map(_INNER_COLON.search, words))

    def sentence(self, number: int, record: Record, place: object) -> Sentence:
        try:
            return to_sentence(record, number, self.document.attaches_punctuation, self._colon_is_letter)
        except UserError as error:
            raise UserError(f"{self.document.where(place)}: {error}") from None

    def numbered(self) -> Iterator[_Numbered]:
        """The records that have words. The others are counted too."""
        for number, (heading, record, place) in enumerate(self.document.records()):
            if record.words:
                yield _Numbered(number, heading, record, place)

    def sentences(self) -> Iterator[tuple[Heading, Sentence]]:
        for number, heading, record, place in self.numbered():
            yield heading, self.sentence(number, record, place)


def open_corpus(source: Source, options: ReadOptions = _AS_GUESSED) -> OpenCorpus:
    format_ = _format_of(source)
    if format_ == CONLLU:
        lines = files.split_lines(files.decode(source.data, source.name, options.encoding))
        sentences = ((Heading(), sentence) for sentence in conllu.parse_lines(lines, source.name))
        return OpenCorpus(source, format_, [], True, sentences)
    reader = _Reader(format_, source, options)
    return OpenCorpus(source, format_, reader.document.tiers, reader.document.has_room_for_marks, reader.sentences())


def preview(source: Source, options: ReadOptions = _AS_GUESSED, most: int = PREVIEWED) -> Corpus:
    """A file's tiers and its first sentences. There may be none, if the roles are wrong."""
    return open_corpus(source, options).gathered(most)


def read(source: Source, options: ReadOptions = _AS_GUESSED) -> Corpus:
    """All of a file, or a `UserError` that names the place of its fault."""
    opened = open_corpus(source, options)
    corpus = opened.gathered()
    if not corpus.texts:
        raise opened.no_words()
    return corpus


def check_tier_names(options: ReadOptions, corpora: Iterable[Corpus | OpenCorpus]) -> None:
    """A misspelt name must not pass for a choice."""
    names = dict.fromkeys(tier.name for corpus in corpora for tier in corpus.tiers)
    for name in options.roles:
        if name.removeprefix("\\") not in names:
            raise UserError(f"There is no tier named {name}. The tiers are: {', '.join(names) or 'none'}.")


def role_named(name: str) -> Role:
    if name.lower() not in tuple(Role):
        raise UserError(f"There is no role named {name}. The roles are: {', '.join(Role)}.")
    return Role(name.lower())


def read_all(sources: Iterable[Source], options: ReadOptions, most: int | None = None) -> list[Corpus]:
    """Several files with one set of options; with `most`, only their previews."""
    corpora = [read(source, options) if most is None else preview(source, options, most) for source in sources]
    check_tier_names(options, corpora)
    return corpora


def read_sentences(path: Path | None, options: ReadOptions = _AS_GUESSED) -> list[Sentence]:
    """The sentences of a file in any format, or of standard input for None."""
    return read_all([Source.open(path)], options)[0].sentences


def write(texts: Sequence[Text], name: str) -> bytes:
    """A new file in the format of that name."""
    format_ = FORMATS[name]
    if format_ == CONLLU:
        return conllu.format_all(_as_treebank(texts)).encode()
    return getattr(import_module(f"morphdemo.formats.{format_.module}"), format_.writer)(texts)


@paused_collector()
def convert(
    paths: str | Path | Iterable[str | Path],
    to: str,
    tiers: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> bytes:
    """The texts of one or more files as a new file in another format. `tiers` corrects the roles of some tiers."""
    if to not in FORMATS:
        raise UserError(f"There is no format named {to}. The formats are: {', '.join(FORMATS)}.")
    options = ReadOptions({name: role_named(role) for name, role in (tiers or {}).items()}, encoding)
    sources = (Source.open(Path(path)) for path in ([paths] if isinstance(paths, str | Path) else paths))
    return write([text for corpus in read_all(sources, options) for text in corpus.texts], to)


def _as_treebank(texts: Sequence[Text]) -> Iterator[Sentence]:
    """Sentences from other formats get the ids that CoNLL-U asks for, and their texts' titles."""
    for text_number, text in enumerate(texts, 1):
        for number, sentence in enumerate(text.sentences, 1):
            if sentence.records:
                sentence = Sentence(sentence.rows, list(sentence.comments))
                sentence.set_comment(RECORDS, None)
                if not sentence.comment("sent_id"):
                    sentence.comments.insert(0, f"# sent_id = {text_number}-{number}")
                if number == 1:
                    sentence.comments.insert(0, f"# newdoc id = {text.title}")
            yield sentence


@paused_collector()
def write_back(source: Source, sentences: Sequence[Sentence], options: ReadOptions = _AS_GUESSED) -> bytes:
    """The user's own file, with whatever has changed in the sentences that were read from it.

    A record whose sentence is not given stays as it is.
    """
    format_ = _format_of(source)
    if format_ == CONLLU:
        return conllu.format_all(sentences).encode()
    reader = _Reader(format_, source, options)
    document = reader.document
    has_categories = any(tier.role == Role.MORPHEME_POS for tier in document.tiers)
    categories = revisions.usual_categories(record for _, record, _ in document.records()) if has_categories else {}
    reviser = revisions.Reviser(document.attaches_punctuation, document.translation_keys(), categories)
    remaining = reader.numbered()
    changed = False
    for numbers, edited in revisions.stretches(sentences):
        stretch = list(_take(remaining, numbers))
        as_read = [reader.sentence(item.number, item.record, item.place) for item in stretch]
        if not stretch or as_read == edited:
            continue
        records = [item.record for item in stretch]
        for item, revision in zip(stretch, reviser.revisions(records, as_read, edited), strict=True):
            if revision.new != revision.old:
                document.revise(item.place, revision)
                changed = True
    return document.to_bytes() if changed else source.data


def _take(remaining: Iterator[_Numbered], wanted: Sequence[int]) -> Iterator[_Numbered]:
    """Read on up to the last wanted number."""
    for item in remaining:
        if item.number in wanted:
            yield item
        if item.number >= wanted[-1]:
            return
