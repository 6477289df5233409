"""The actions that preview a file before it is imported, and that quote sentences for a paper."""

from dataclasses import dataclass, field

from annotate import dictionary, quoting
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import Sentence, Tier
from morphdemo.errors import UserError
from morphdemo.formats import corpora, dictionaries, files
from morphdemo.formats.corpora import ReadOptions, Source
from morphdemo.formats.examples import Examples
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import action
from morphdemo.ui.annotate_actions import InProject
from morphdemo.ui.dictionary_actions import Label, labels_of
from morphdemo.ui.site import Site

_SHOWN = 3
_SHOWN_LETTERS = 300
_SHOWN_WORDS = 40


@dataclass(frozen=True)
class ToPreview:
    path: str
    options: ReadOptions = field(default_factory=ReadOptions)
    project: str | None = None  # whose dictionary may have mapped the same labels before
    is_dictionary: bool = False


@dataclass(frozen=True)
class PreviewedWord:
    form: str
    morphemes: list[Morpheme]
    gloss: str
    guess: bool


@dataclass(frozen=True)
class PreviewedSentence:
    words: list[PreviewedWord]
    translation: str
    speaker: str


@dataclass
class Preview:
    """How a file would be read. It holds texts, a dictionary or plain lines; or it has a problem."""

    format: str = ""
    problem: str = ""
    has_encoding: bool = True  # XML and workbooks name their own
    tiers: list[dict[str, str]] = field(default_factory=list)
    sentences: list[PreviewedSentence] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    entries: int = 0
    forms: int = 0
    unjoined: int = 0
    lexemes: list[Lexeme] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


def _sentence(sentence: Sentence) -> PreviewedSentence:
    words = [
        PreviewedWord(word.form, word.morphemes, word.gloss, Tier.GLOSSES in word.guessed)
        for word in sentence.words[:_SHOWN_WORDS]
    ]
    return PreviewedSentence(words, sentence.translation, sentence.speaker)


def _fill(preview: Preview, source: Source, request: ToPreview, mapped: dict[str, str]) -> None:
    options = request.options
    if request.is_dictionary or dictionaries.is_dictionary(source, options):
        file = dictionaries.open_dictionary(source, options.encoding)
        lexemes = file.lexemes(mapped | dict(options.categories))
        preview.format = f"Dictionary ({file.format})"
        preview.entries = len(lexemes)
        preview.forms = sum(len(lexeme.forms) for lexeme in lexemes)
        preview.unjoined = file.unjoined
        preview.lexemes = lexemes[:: len(lexemes) // _SHOWN + 1]
        preview.labels = labels_of(lexemes)
    elif format_ := corpora.recognise(source):
        preview.format = format_.title
        corpus = corpora.preview(source, options)
        preview.tiers = [tier._asdict() for tier in corpus.tiers]
        preview.sentences = list(map(_sentence, corpus.sentences))
        if not corpus.texts:
            preview.problem = "No words are found. Choose the role “Text” or “Words” for the tier that holds them."
    else:
        preview.format = "Plain text"
        text = files.decode(source.data, source.name, options.encoding)[: 10 * _SHOWN_LETTERS]
        preview.lines = [line[:_SHOWN_LETTERS] for line in files.split_lines(text) if line.strip()][:_SHOWN]


@action("preview-file")
def preview_file(site: Site, visitor: Visitor, request: ToPreview) -> Preview:
    source = Source.open(site.access.own_upload(visitor, request.path))
    mapped = {}
    if request.project:
        with visitor.workspace.get(request.project).reading() as db:
            mapped = dictionary.of(db).upos_of_labels()
    preview = Preview(has_encoding=not corpora.names_its_encoding(source))
    try:
        _fill(preview, source, request, mapped)
    except UserError as error:
        preview.problem = str(error).replace(" (--encoding)", "")
    return preview


@dataclass(frozen=True)
class ToQuote(InProject):
    keys: list[str]


@action("examples")
def quote_examples(site: Site, visitor: Visitor, request: ToQuote) -> Examples:
    return quoting.examples(request.desk(site, visitor), request.keys)
