"""The Python API, documented in docs/python.md. The command line and the tabs share the code under it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from morphdemo.core import languages
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.guesses import gold_sentences
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import word_key
from morphdemo.errors import UserError
from morphdemo.formats import conllu, paradigms
from morphdemo.formats.corpora import ReadOptions
from morphdemo.formats.inputs import Input
from morphdemo.formats.text import Layout
from morphdemo.inflection import scoring as form_scoring
from morphdemo.inflection.inflector import Filled, Paradigm
from morphdemo.learning.trainer import Progress, silent
from morphdemo.models.checkpoint import CONFIG, Model
from morphdemo.models.glossing import Dictionary, Glossed, read_dictionary, read_glossed
from morphdemo.models.glossing import evaluate_glosses as evaluate_glosses
from morphdemo.models.glossing import gloss as gloss
from morphdemo.models.glossing import gloss_file as gloss_file
from morphdemo.models.library import Library, load_model
from morphdemo.models.pipeline import Pipeline
from morphdemo.models.saving import check_destination, keep_previous, save
from morphdemo.models.tasks import GLOSSER, INFLECTOR, TAGGER, TASKS
from morphdemo.tagging import scoring as tag_scoring
from morphdemo.tagging.analysis import Tagged
from morphdemo.training.finetune import FineTuning

ModelName = str | Path | Model | None
Sentences = str | Path | Iterable[Sentence]
Forms = str | Path | Iterable[tuple[str, str, str] | tuple[str, str, str, float]]


def _sentences(source: Sentences, options: ReadOptions | None = None) -> list[Sentence]:
    encoding = options.encoding if options else None
    return conllu.read(Path(source), encoding) if isinstance(source, str | Path) else list(source)


def _entries(source: Forms, options: ReadOptions | None = None) -> list[Entry]:
    encoding = options.encoding if options else None
    return paradigms.read(Path(source), encoding) if isinstance(source, str | Path) else paradigms.entries_of(source)


def _layout(name: str) -> Layout:
    try:
        return Layout(name)
    except ValueError:
        raise UserError(f"The layout is one of {', '.join(Layout)}; not {name!r}.") from None


def tag(
    text: str,
    lang: str | None = None,
    model: ModelName = None,
    layout: str = "prose",
    only_blank: bool = False,
    *,
    marked: bool = True,
) -> list[Tagged]:
    """Tag raw text, CoNLL-U or interlinear text. Without `lang`, each sentence's language is identified."""
    return list(Pipeline(Library.of(model), lang, _layout(layout), only_blank, marked=marked).run(Input.of_text(text)))


def tag_file(
    path: str | Path | None,
    lang: str | None = None,
    model: ModelName = None,
    layout: str = "prose",
    only_blank: bool = False,
    confidences: bool = True,
    *,
    marked: bool = True,
    options: ReadOptions | None = None,
    encoding: str | None = None,
) -> Iterator[Tagged]:
    """Tag a file of any size, or standard input, as a stream. It is faster without confidences."""
    pipeline = Pipeline(Library.of(model), lang, _layout(layout), only_blank, confidences, marked)
    return pipeline.run(Input.of_file(Path(path) if path else None, options or ReadOptions(encoding=encoding)))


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
    *,
    glossed: Glossed | None = None,
    dictionary: Dictionary | None = None,
    options: ReadOptions | None = None,
) -> Model:
    """Adapt each task that is given examples to a language, and save the model in the folder `out`.

    The folder keeps its other parts, and its dictionary unless a new one is given.
    """
    examples: dict[str, Sequence[object]] = {}
    if sentences is not None:
        examples[TAGGER] = _sentences(sentences, options)
    if forms is not None:
        examples[INFLECTOR] = _entries(forms, options)
    if glossed is not None:
        examples[GLOSSER] = read_glossed(glossed, options)
    lexemes = None if dictionary is None else read_dictionary(dictionary, options)
    return _finetune(lang, Path(out), examples, lexemes, base, seed, progress)


def _finetune(
    lang: str,
    folder: Path,
    examples: Mapping[str, Sequence[object]],
    dictionary: Sequence[Lexeme] | None,
    base: ModelName,
    seed: int,
    progress: Progress,
) -> Model:
    is_model = (folder / CONFIG).exists()
    if not examples and not (is_model and dictionary is not None):
        options = " or ".join(task.option for task in TASKS.values())
        raise UserError(f"Give {options} to learn from.")
    code, name = languages.identify(lang)
    tuning = FineTuning(code, name, Library.of(base), seed=seed, progress=progress)
    sentences = (item for items in examples.values() for item in items if isinstance(item, Sentence))
    tuning.words = frozenset(word_key(form) for sentence in sentences for form in sentence.forms)
    # Everything is checked before any time goes into training.
    for task, items in examples.items():
        tuning.select(task, items)
    check_destination(folder, code)
    if dictionary is None:
        tuning.dictionary = load_model(folder).dictionary if is_model else ()
    else:
        tuning.dictionary = dictionary
    parts = [tuning.run(task, items) for task, items in examples.items()]
    if parts:
        keep_previous(folder)
    save(folder, *parts, dictionary=dictionary)
    return load_model(folder)


def evaluate_sentences(gold: Sentences, lang: str | None = None, model: ModelName = None) -> tag_scoring.TagScores:
    """Score the tagger on a CoNLL-U file's own words."""
    sentences = gold_sentences(_sentences(gold))
    if not any(word.tag for sentence in sentences for word in sentence.words):
        raise UserError("The gold file has no labelled words.")
    tagged = Pipeline(Library.of(model), lang, nearest=True).run_sentences(sentence.copy() for sentence in sentences)
    return tag_scoring.score(sentences, [one.analyses for one in tagged])


def evaluate_forms(
    gold: Forms,
    lang: str | None = None,
    model: ModelName = None,
    known: Forms = (),
    *,
    options: ReadOptions | None = None,
) -> form_scoring.FormScores:
    """Score the inflector on the gold forms that are not among `known`."""
    found, code = Library.of(model).find(INFLECTOR, lang)
    given = _entries(known, options)
    taken = {(entry.lemma, entry.cell) for entry in given if entry.form}
    asked = [entry for entry in _entries(gold, options) if (entry.lemma, entry.cell) not in taken]
    answers = form_scoring.answer(found.inflector, code, asked, given)
    if not answers:
        raise UserError("The gold file has no forms to score.")
    return form_scoring.score(answers)
