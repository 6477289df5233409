"""The Tag tab's actions. static/tagged.js draws it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat, tee
from pathlib import Path
from typing import Any, Literal

import gradio as gr

from annotate import engines
from annotate.project import Project
from morphdemo import limits
from morphdemo.core import languages
from morphdemo.errors import UserError
from morphdemo.formats import conllu, spreadsheets
from morphdemo.formats.corpora import ReadOptions
from morphdemo.formats.inputs import Input
from morphdemo.formats.text import Layout
from morphdemo.glossing.sentences import GlossedSentence, gloss_sentences
from morphdemo.models.library import Library, NoModel
from morphdemo.models.pipeline import Pipeline, tokenize
from morphdemo.models.tasks import GLOSSER, TAGGER
from morphdemo.tagging.analysis import Tagged
from morphdemo.tagging.tagger import BATCH_WORDS
from morphdemo.tagging.word_table import as_table
from morphdemo.tokenizing.tokenizer import Tokenizer
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site, view

_SHOWN_WORDS = 1_500


@dataclass(frozen=True)
class TagRequest:
    text: str = ""
    file: str | None = None  # an upload, in place of the text
    language: str = ""  # a name or code; none identifies it
    project: str | None = None  # an id, in place of the language
    layout: Layout = Layout.PROSE
    encoding: str = ""
    kind: Literal["conllu", "xlsx", "csv"] = "conllu"  # of a download


@dataclass(frozen=True)
class Language:
    """A language that can be tagged, and how well."""

    code: str
    name: str
    accuracy: float | None  # of whole tags, on words that the model had not seen
    words: int | None  # how many those were


@dataclass(frozen=True)
class TagResult:
    sentences: list[dict[str, Any]]  # as `tag --format jsonl` prints them
    more: bool
    languages: dict[str, Language]
    description: str  # of a project's models
    project: str | None


@dataclass(frozen=True)
class NoTagger:
    missing: str  # the language's name


def tag_view() -> gr.HTML:
    return view("tagged")


def check_size(given: Input) -> None:
    """Read an input through, to refuse one that is too large to tag whole in the page."""
    if given.sentences is None:
        sizes = (len(line.split()) or 0.1 for line in given.lines)  # an endless run of blank lines is too large too
    else:
        sizes = (len(sentence.words) for sentence in given.sentences)
    words = 0.0
    for size in sizes:
        if (words := words + size) > limits.PAGE_WORDS:
            raise UserError(f"{given.name} is past the page's limit of {limits.PAGE_WORDS:,} words. Use morphdemo tag.")


def _languages(library: Library) -> dict[str, Language]:
    described = {}
    for code, name in library.languages(TAGGER).items():
        scores = library.find(TAGGER, code)[0].config[TAGGER].scores.get(code, {})
        described[code] = Language(code, name, scores.get("tags"), scores.get("words"))
    return described


class _Tagging:
    """The models that a request asks for, and its text. A project may have a tagger, a glosser or both."""

    def __init__(self, site: Site, visitor: Visitor, request: TagRequest) -> None:
        self.request = request
        self.upload = site.access.own_upload(visitor, request.file) if request.file else None
        self.library = site.library
        self.lang = request.language.strip() or None
        self.glosser: engines.Engine | None = None
        self.tokenizer: Tokenizer | None = None  # in place of a tagger
        self.description = ""
        if request.project:
            self.project: Project | None = visitor.workspace.get(request.project)
        else:
            self.project = site.chosen_project(visitor, self.lang, TAGGER) if self.lang else None
        if self.project:
            self._use_project(self.project)

    def _use_project(self, project: Project) -> None:
        settings = project.settings()
        tagger = engines.engine(project, settings, self.library, TAGGER)
        self.glosser = engines.engine(project, settings, self.library, GLOSSER)
        if tagger and (tagger.adapted or tagger.lang == settings.lang):
            self.library = Library([tagger.model])
            self.lang = tagger.lang
            self.description = f"Tagged by {tagger.description}. "
        elif self.glosser:
            self.tokenizer = engines.tokenizer(project, settings, self.library)
            self.library = Library([])
            self.lang = settings.lang
        else:
            raise UserError(
                f"The project {settings.name} has no tagger yet. "
                "Review a few of its sentences in Annotate, then fine-tune."
            )
        if self.glosser:
            self.description += f"Glossed by {self.glosser.description}{_glossing_accuracy(self.glosser)}. "

    def input(self) -> Input:
        if self.upload:
            return Input.of_file(self.upload, ReadOptions(encoding=self.request.encoding.strip() or None))
        return Input.of_text(self.request.text)

    def _tagged(self, given: Input, confidences: bool, batch_words: int) -> Iterator[Tagged]:
        layout = self.request.layout
        if self.tokenizer is None:
            return Pipeline(self.library, self.lang, layout, confidences=confidences, batch_words=batch_words).run(
                given
            )
        sentences = given.sentences or tokenize(given.lines, self.tokenizer, self.lang, layout)
        return (Tagged(sentence, self.lang or "") for sentence in sentences)

    def run(self, given: Input, confidences: bool, batch_words: int) -> Iterator[tuple[Tagged, GlossedSentence | None]]:
        tagged = self._tagged(given, confidences, batch_words)
        first = next(tagged, None)
        if first is None:
            raise UserError(f"{given.name} has no text to tag." if self.upload else "Type or paste some text to tag.")
        tagged = chain([first], tagged)
        if not self.glosser:
            return zip(tagged, repeat(None))
        tagged, to_gloss = tee(tagged)
        glossed = gloss_sentences(self.glosser.model.glosser, (item.sentence for item in to_gloss))
        return zip(tagged, glossed, strict=True)


def _glossing_accuracy(engine: engines.Engine) -> str:
    estimate = engine.model.config[GLOSSER].estimate
    return (
        f", which got {estimate.accuracy:.0%} of words right in {estimate.held_out} new sentences" if estimate else ""
    )


def _record(tagged: Tagged, glossed: GlossedSentence | None) -> dict[str, Any]:
    record = tagged.to_json()
    for word, glosses in zip(record["words"], glossed.to_json()["words"] if glossed else (), strict=False):
        word["morphemes"] = glosses["morphemes"]
    return record


@action("tag-languages")
def tag_languages(site: Site, visitor: Visitor, request: Empty) -> list[Language]:
    return list(_languages(site.library).values())


@action("tag")
def tag(site: Site, visitor: Visitor, request: TagRequest) -> TagResult | NoTagger:
    """The beginning of the text, which alone is shown."""
    tagging = _Tagging(site, visitor, request)
    try:
        stream = tagging.run(tagging.input(), confidences=True, batch_words=_SHOWN_WORDS)
    except NoModel:
        return NoTagger(languages.identify(request.language)[1])
    shown = []
    words = 0
    while words < _SHOWN_WORDS and (pair := next(stream, None)):
        shown.append(_record(*pair))
        words += len(shown[-1]["words"])
    project = tagging.project.id if tagging.project else None
    return TagResult(shown, any(islice(stream, 1)), _languages(tagging.library), tagging.description, project)


@action("tag-download")
def download(site: Site, visitor: Visitor, request: TagRequest) -> str:
    """The address of all of the text, tagged."""
    tagging = _Tagging(site, visitor, request)
    check_size(tagging.input())
    given = tagging.input()
    tagged = (item for item, _ in tagging.run(given, confidences=request.kind != "conllu", batch_words=BATCH_WORDS))

    def write(path: Path) -> None:
        if request.kind == "conllu":
            with path.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(conllu.format_each(item.sentence for item in tagged))
        else:
            spreadsheets.write(path, *as_table(tagged, from_file=given.sentences is not None))

    return site.offer(visitor, f"tagged.{request.kind}", write)
