"""Pasted text and files into a project: all of them, or on a fault none."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from pydantic import TypeAdapter

from annotate import dictionary, engines, texts
from annotate.desk import Desk
from annotate.project import OWNER, Project, Workspace, new_key
from annotate.store import Store
from annotate.store.records import SourceFile
from morphdemo.core.collector import paused_collector
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats import corpora, dictionaries, files
from morphdemo.formats.corpora import OpenCorpus, ReadOptions, Source
from morphdemo.formats.dictionary_entries import DictionaryFile
from morphdemo.formats.glossed.records import Heading
from morphdemo.formats.text import Layout
from morphdemo.models.library import Library
from morphdemo.models.pipeline import tokenize
from morphdemo.models.tasks import PRETRAINED

READ_OPTIONS = TypeAdapter(ReadOptions)
_PASTED = "Pasted text"
_TITLE_WORDS = 5


@dataclass(frozen=True)
class Upload:
    """A file, and the user's choices on how to read it."""

    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    is_dictionary: bool = False  # the user says so; otherwise its content tells


@dataclass
class Added:
    texts: list[int] = field(default_factory=list)
    sentences: int = 0
    guesses: int = 0  # words whose analysis is left unreviewed: its file marks it as a guess, or its lines disagree
    entries: int | None = None  # new in the dictionary; None if no file was one
    forms: int = 0

    def __str__(self) -> str:
        said = []
        if self.texts:
            sentences = f"{self.sentences:,} sentence{'s' * (self.sentences != 1)}"
            said.append(f"Added {sentences}" + (f" in {len(self.texts):,} texts." if len(self.texts) > 1 else "."))
        if self.guesses:
            said.append(
                "Words left unreviewed because their file marks them as guesses, or their lines do not match up: "
                f"{self.guesses:,}."
            )
        if self.entries is not None:
            forms = f", and {self.forms:,} known form{'s' * (self.forms != 1)}" * bool(self.forms)
            said.append(f"The dictionary has {self.entries:,} new entr{'y' if self.entries == 1 else 'ies'}{forms}.")
        return " ".join(said)


def pasted(text: str) -> list[Upload]:
    """What is in a text box, to go before the files; nothing if it is empty."""
    return [Upload(Source(_PASTED, text.encode(errors="replace")))] if text.strip() else []


def _plain_text(desk: Desk, upload: Upload, layout: Layout) -> Text:
    source = upload.source
    lines = files.split_lines(files.decode(source.data, source.name, upload.options.encoding))
    tokenizer = engines.tokenizer(desk.project, desk.settings, desk.library)
    sentences = list(tokenize(lines, tokenizer, desk.settings.lang, layout))
    if not sentences:
        raise UserError(f"There are no sentences in {source.name}.")
    batch = new_key()[:6]
    for number, sentence in enumerate(sentences, 1):
        sentence.comments.insert(0, f"# sent_id = {batch}-{number}")
    return Text(source.stem, sentences)


def _titled(text: Text) -> Text:
    """Pasted text is called by its first words."""
    if text.title == _PASTED and text.sentences:
        words = text.sentences[0].text.split()
        text.title = " ".join(words[:_TITLE_WORDS]) + "…" * (len(words) > _TITLE_WORDS)
    return text


def _read(desk: Desk, upload: Upload, layout: Layout) -> OpenCorpus | Text | DictionaryFile:
    if upload.is_dictionary or dictionaries.is_dictionary(upload.source, upload.options):
        return dictionaries.open_dictionary(upload.source, upload.options.encoding)
    if corpora.recognise(upload.source):
        return corpora.open_corpus(upload.source, upload.options)
    return _plain_text(desk, upload, layout)


def _keep_file(db: Store, upload: Upload, corpus: OpenCorpus) -> int | None:
    if corpus.format == corpora.CONLLU:  # the records hold all of it
        return None
    # The roles are kept as they were guessed, so that a later release writes back into the same tiers.
    options = replace(upload.options, roles={tier.name: tier.role for tier in corpus.tiers})
    stored = READ_OPTIONS.dump_json(options).decode()
    return db.add_source(SourceFile(upload.source.name, corpus.format.name, stored, upload.source.data))


def _add_texts(db: Store, upload: Upload, content: OpenCorpus | Text, keep_labels: bool, added: Added) -> None:
    kept = _keep_file(db, upload, content) if isinstance(content, OpenCorpus) else None
    text_ids: dict[Heading, int] = {}
    for heading, passage in content.passages() if isinstance(content, OpenCorpus) else [(Heading(), content)]:
        if heading in text_ids:
            texts.extend(db, text_ids[heading], passage.sentences, keep_labels)
        else:
            text_ids[heading] = texts.add(db, _titled(passage), kept, keep_labels)
        added.sentences += len(passage.sentences)
        added.guesses += sum(bool(row.guessed) for sentence in passage.sentences for row in sentence.rows)
    if isinstance(content, OpenCorpus) and not text_ids:
        raise content.no_words()
    added.texts += text_ids.values()


@paused_collector()
def add(desk: Desk, uploads: Sequence[Upload], layout: Layout = Layout.PROSE, keep_labels: bool = True) -> Added:
    """Texts and dictionaries. `layout` is that of plain text. Without `keep_labels`, lemmas and tags are dropped."""
    if not uploads:
        raise UserError("Paste some text, or choose a file.")
    contents = [_read(desk, upload, layout) for upload in uploads]
    opened = [content for content in contents if isinstance(content, OpenCorpus)]
    for upload in uploads:
        corpora.check_tier_names(upload.options, opened)
    added = Added()
    with desk.project.writing() as db:
        mapped = dictionary.of(db).upos_of_labels()
        files_of_entries = []
        for upload, content in zip(uploads, contents, strict=True):
            if isinstance(content, DictionaryFile):
                files_of_entries.append(content.lexemes(mapped | dict(upload.options.categories)))
            else:
                _add_texts(db, upload, content, keep_labels, added)
        if files_of_entries:  # last, since all that follows would be part of their undoable step
            added.entries, added.forms = dictionary.add(db, desk.author, list(chain(*files_of_entries)))
    return added


def relative_code(library: Library, relative: str | None) -> str | None:
    """The code of a pretrained language, given as that or by its name. None for none."""
    if not relative:
        return None
    for task in PRETRAINED:
        for code, name in library.languages(task).items():
            if relative.casefold() in (code.casefold(), name.casefold()):
                return code
    raise UserError(f"There is no model of {relative} to serve as a relative. `morphdemo models` lists them.")


def start(
    workspace: Workspace,
    library: Library,
    language: str,
    name: str = "",
    relative: str | None = None,
    uploads: Sequence[Upload] = (),
    layout: Layout = Layout.PROSE,
    keep_labels: bool = True,
) -> tuple[Project, Added | None]:
    """A new project with its first texts, if it has any. A faulty file leaves no project behind."""
    with workspace.starting(language, name, relative_code(library, relative)) as project:
        added = add(Desk(project, OWNER, library), uploads, layout, keep_labels) if uploads else None
    return workspace.get(project.id), added
