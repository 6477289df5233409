"""The Python API, documented in docs/python.md. The command line and the tabs share the code under it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from morphdemo.core import languages
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.formats import conllu, paradigms
from morphdemo.formats.files import Json, read_lines, split_lines
from morphdemo.formats.text import Layout
from morphdemo.inflection import scoring as form_scoring
from morphdemo.inflection.inflector import Filled, Inflector, Paradigm
from morphdemo.learning.trainer import Progress, silent
from morphdemo.models.checkpoint import INFLECTOR, Model, check_destination, keep_previous, save_part
from morphdemo.models.finetune import FineTuning
from morphdemo.models.library import Library, load_model
from morphdemo.models.pipeline import Pipeline
from morphdemo.tagging import scoring as tag_scoring
from morphdemo.tagging.analysis import Tagged
from morphdemo.tagging.tagger import Tagger

ModelName = str | Path | Model | None
Sentences = str | Path | Iterable[Sentence]
Forms = str | Path | Iterable[tuple[str, str, str]]


def _sentences(source: Sentences) -> list[Sentence]:
    return conllu.read(Path(source)) if isinstance(source, str | Path) else list(source)


def _entries(source: Forms) -> list[Entry]:
    return (
        paradigms.read(Path(source))
        if isinstance(source, str | Path)
        else [paradigms.make_entry(*row) for row in source]
    )


def tag(
    text: str, lang: str | None = None, model: ModelName = None, layout: str = "prose", only_blank: bool = False
) -> list[Tagged]:
    """Tag raw text or CoNLL-U. Without `lang`, each sentence's language is identified."""
    return list(Pipeline(Library.of(model), lang, Layout(layout), only_blank).run(split_lines(text)))


def tag_file(
    path: str | Path | None,
    lang: str | None = None,
    model: ModelName = None,
    layout: str = "prose",
    only_blank: bool = False,
    confidences: bool = True,
) -> Iterator[Tagged]:
    """Tag a file of any size, or standard input, as a stream. It is faster without confidences."""
    file = Path(path) if path else None
    pipeline = Pipeline(Library.of(model), lang, Layout(layout), only_blank, confidences)
    return pipeline.run(read_lines(file), file.name if file else "Standard input")


def inflect(
    lemma: str, lang: str | None = None, model: ModelName = None, pos: str | None = None, known: Forms = ()
) -> Paradigm:
    """A lemma's whole table. Known forms stay as given and guide the rest."""
    found, code = Library.of(model).find(INFLECTOR, lang)
    return found.inflector.paradigms(code, [lemma], pos, _entries(known))[0]


def fill(rows: Forms, lang: str | None = None, model: ModelName = None, known: Forms = ()) -> list[Filled]:
    """A form for each (lemma, form, tags) row. Rows that have one keep it, and guide the others."""
    found, code = Library.of(model).find(INFLECTOR, lang)
    entries, inflector = _entries(rows), found.inflector
    asked = [(entry.lemma, entry.cell) for entry in entries if not entry.form]
    filled = iter(inflector.fill(code, asked, inflector.known_forms(code, [*_entries(known), *entries])))
    return [Filled([entry.form], 1.0, given=True) if entry.form else next(filled) for entry in entries]


def finetune(
    lang: str,
    out: str | Path,
    sentences: Sentences | None = None,
    forms: Forms | None = None,
    base: ModelName = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """Adapt the tagger, the inflector or both to a language, and save them in the folder `out`."""
    if sentences is None and forms is None:
        raise UserError("Give --sentences (CoNLL-U), --forms (UniMorph) or both to learn from.")
    code, name = languages.identify(lang)
    # Everything is read and checked before any time goes into training.
    labelled, entries = None if sentences is None else _sentences(sentences), None if forms is None else _entries(forms)
    tuning, folder = FineTuning(code, name, Library.of(base), seed=seed, progress=progress), Path(out)
    check_destination(folder, code)
    parts: list[tuple[Tagger | Inflector, Json]] = [] if labelled is None else [tuning.tagger(labelled)]
    parts += [] if entries is None else [tuning.inflector(entries)]
    keep_previous(folder)
    for part, about in parts:
        save_part(folder, part, about)
    return load_model(folder)


def evaluate_sentences(gold: Sentences, lang: str | None = None, model: ModelName = None) -> tag_scoring.TagScores:
    """Score the tagger on a CoNLL-U file's own words."""
    sentences = _sentences(gold)
    if not any(word.tag for sentence in sentences for word in sentence.words):
        raise UserError("The gold file has no labelled words.")
    tagged = Pipeline(Library.of(model), lang).run_sentences(sentence.copy() for sentence in sentences)
    return tag_scoring.score(sentences, [one.analyses for one in tagged])


def evaluate_forms(
    gold: Forms, lang: str | None = None, model: ModelName = None, known: Forms = ()
) -> form_scoring.FormScores:
    """Score the inflector on the gold forms that are not among `known`."""
    found, code = Library.of(model).find(INFLECTOR, lang)
    given = _entries(known)
    taken = {(entry.lemma, entry.cell) for entry in given if entry.form}
    answers = form_scoring.answer(
        found.inflector, code, (e for e in _entries(gold) if (e.lemma, e.cell) not in taken), given
    )
    if not answers:
        raise UserError("The gold file has no forms to score.")
    return form_scoring.score(answers)
