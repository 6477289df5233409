"""The Python API's functions for a model's glosser."""

from collections.abc import Iterable
from pathlib import Path

from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.formats import corpora, dictionaries
from morphdemo.formats.corpora import ReadOptions, Source
from morphdemo.glossing.files import GlossedFile, gloss_source
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.records import GlossedWord, Utterance
from morphdemo.glossing.scoring import GlossScores
from morphdemo.glossing.task import Glossing
from morphdemo.limits import SENTENCE_WORDS, check
from morphdemo.models.checkpoint import Model
from morphdemo.models.library import Library
from morphdemo.models.tasks import GLOSSER

Glossed = str | Path | Iterable[Sentence] | Iterable[str | Path]
Dictionary = str | Path | Iterable[Lexeme]


def read_glossed(glossed: Glossed, options: ReadOptions | None = None) -> list[Sentence]:
    """The sentences of one or more files in any format, or those given."""
    options = options or ReadOptions()
    items = [glossed] if isinstance(glossed, str | Path) else list(glossed)
    files = [corpora.read(Source.open(Path(item)), options) for item in items if isinstance(item, str | Path)]
    if files:
        corpora.check_tier_names(options, files)
    given = [item for item in items if isinstance(item, Sentence)]
    return [*given, *(sentence for corpus in files for sentence in corpus.sentences)]


def read_dictionary(dictionary: Dictionary, options: ReadOptions | None = None) -> list[Lexeme]:
    if isinstance(dictionary, str | Path):
        return dictionaries.read(Path(dictionary), options.encoding if options else None)
    return list(dictionary)


def _glosser(
    model: str | Path | Model | None,
    lang: str | None,
    dictionary: Dictionary | None,
    options: ReadOptions | None = None,
) -> Glosser:
    if not model:
        raise UserError(
            "No glosser is bundled, since every project has its own labels. "
            "Train one with `morphdemo finetune --glossed`, and give it as --model."
        )
    loaded, _ = Library.of(model).find(GLOSSER, lang)
    return (loaded if dictionary is None else loaded.with_dictionary(read_dictionary(dictionary, options))).glosser


def gloss(
    text: str, model: str | Path | Model, translation: str = "", *, dictionary: Dictionary | None = None
) -> list[GlossedWord | None]:
    """Segment and gloss one sentence: an answer for each word between spaces, or None if it is only punctuation."""
    words = text.split()
    check(len(words), SENTENCE_WORDS, "The sentence", "words")
    return next(_glosser(model, None, dictionary).gloss([Utterance(words, translation)]))


def gloss_file(
    path: str | Path | None,
    model: str | Path | Model,
    *,
    dictionary: Dictionary | None = None,
    options: ReadOptions | None = None,
) -> GlossedFile:
    """Fill the blank morphemes and glosses of a file in any format, or of standard input. The file is not changed."""
    glosser = _glosser(model, None, dictionary, options)
    return gloss_source(glosser, Source.open(Path(path) if path else None), options or ReadOptions())


def evaluate_glosses(
    gold: Glossed,
    lang: str | None = None,
    model: str | Path | Model | None = None,
    *,
    options: ReadOptions | None = None,
) -> GlossScores:
    """Score the glosser, which is shown only the words and the translations."""
    task = Glossing()
    glosser = _glosser(model, lang, None)
    return task.score(glosser, lang or "", task.select(read_glossed(gold, options))).scores
