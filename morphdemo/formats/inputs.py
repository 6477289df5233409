"""What a user gives to be tagged: running text, or sentences whose words a file has already divided."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from morphdemo.core.sentences import RECORDS, Sentence
from morphdemo.formats import conllu, corpora, files
from morphdemo.formats.corpora import ReadOptions, Source

_AS_GUESSED = ReadOptions()


@dataclass(frozen=True)
class Input:
    """Either `lines` or `sentences`, as a stream that can be read once."""

    name: str
    lines: Iterable[str] = ()  # as `files.pieces_of` gives them
    sentences: Iterable[Sentence] | None = None

    @staticmethod
    def of_file(path: Path | None, options: ReadOptions = _AS_GUESSED) -> "Input":
        """A file in any format, or standard input for None."""
        return _recognised(files.name_of(path).removesuffix(".xz"), files.read_chunks(path), options)

    @staticmethod
    def of_text(text: str) -> "Input":
        data = text.replace("\0", "").encode(errors="replace")  # in a file, a null would mean another encoding
        chunks = (data[start : start + files.CHUNK_BYTES] for start in range(0, len(data), files.CHUNK_BYTES))
        return _recognised("The text", chunks, _AS_GUESSED)


def _recognised(name: str, chunks: Iterator[bytes], options: ReadOptions) -> Input:
    head = next(chunks, b"")
    format_ = corpora.recognise(Source(name, head))
    chunks = chain([head], chunks)
    if format_ is None:
        return Input(name, lines=files.pieces_of(chunks, name, options.encoding))
    if format_ == corpora.CONLLU:
        lines = files.whole_lines(files.pieces_of(chunks, name, options.encoding), name)
        return Input(name, sentences=conllu.parse_lines(lines, name))
    corpus = corpora.read(Source(name, files.joined(chunks, name)), options)
    corpora.check_tier_names(options, [corpus])
    for number, sentence in enumerate(corpus.sentences, 1):
        sentence.set_comment(RECORDS, None)
        if not sentence.comment("sent_id"):
            sentence.comments.insert(0, f"# sent_id = {number}")
    return Input(name, sentences=corpus.sentences)
