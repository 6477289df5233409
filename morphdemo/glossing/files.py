"""Glossing a file, and giving it back in its own format."""

from collections.abc import Sequence
from dataclasses import dataclass

from morphdemo.core.collector import paused_collector
from morphdemo.formats import corpora, files
from morphdemo.formats.corpora import ReadOptions, Source
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.sentences import GlossedSentence, gloss_sentences


@dataclass(frozen=True)
class GlossedFile:
    """A file's sentences with their blanks filled."""

    sentences: Sequence[GlossedSentence]
    marks_guesses: bool  # whether its format can tell the suggestions from a person's work
    source: Source
    options: ReadOptions

    def to_bytes(self) -> bytes:
        """The file itself, with nothing changed but the blanks."""
        return corpora.write_back(self.source, [glossed.sentence for glossed in self.sentences], self.options)


def _as_backslash_text(source: Source, options: ReadOptions) -> Source:
    """Plain text has no place for glosses, so each of its lines becomes a record."""
    lines = files.split_lines(files.decode(source.data, source.name, options.encoding))
    return Source(source.name, "\n".join(f"\\t {line.strip()}\n" for line in lines if line.strip()).encode())


@paused_collector()
def gloss_source(glosser: Glosser, source: Source, options: ReadOptions) -> GlossedFile:
    if not corpora.recognise(source) and (records := _as_backslash_text(source, options)).data:
        source = records
        options = ReadOptions(options.roles)
    corpus = corpora.read(source, options)
    corpora.check_tier_names(options, [corpus])
    sentences = list(gloss_sentences(glosser, corpus.sentences, corpus.has_room_for_marks))
    return GlossedFile(sentences, corpus.has_room_for_marks, source, options)
