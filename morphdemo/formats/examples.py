"""Examples for a paper: as plain text, as tables for Word, and for LaTeX's gb4e and ExPex."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import regex

from morphdemo.core.abbreviations import spelt_out
from morphdemo.core.sentences import Sentence
from morphdemo.formats.glossed.alignment import letter_width
from morphdemo.formats.interlinear import Column, columns_of, latex

# A category label stands between boundaries. `I` is a word, where `II` is a noun class.
_LABEL = regex.compile(r"(?<![\p{L}\p{M}\d'’])(?!I(?![\p{Lu}\d]))(?:\d*\p{Lu}[\p{Lu}\d]*|[1-4])(?![\p{L}\p{M}\d'’%])")
_EXPEX_ORDER = regex.compile(r"(?<=/)(?=/)|(?<=(?<!\S)[+@])(?!\S)")  # it obeys `//` and a lone `+` or `@`
_SMALL_CAPITALS = '<span style="font-variant:small-caps">%s</span>'
_LINE_LETTERS = 64  # of a table that fits between a page's margins


class Cited(NamedTuple):
    sentence: Sentence
    source: str  # such as `The jaguar, 12`


@dataclass(frozen=True)
class Examples:
    """The same examples in each form, every one followed by its list of abbreviations."""

    text: str
    html: str  # to put on the clipboard, from which Word takes it as tables
    gb4e: str
    expex: str
    abbreviations: dict[str, str]  # an unknown one has no meaning


class _Example(NamedTuple):
    text: str  # empty where the morphemes spell it already
    columns: list[Column]
    translation: str
    source: str


def cite(sentence: Sentence, title: str, number: int) -> Cited:
    """By the text's title and the sentence's own reference, or else its number in the text."""
    reference = sentence.comment("reference") or str(number)
    names_text = any(map(str.isalpha, reference))
    return Cited(sentence, reference if names_text or not title else f"{title}, {reference}")


def _example(cited: Cited) -> _Example:
    sentence = cited.sentence.without_guesses()
    columns = columns_of(sentence)
    text = sentence.comment("transcription") or sentence.text
    spelt = regex.sub(r"[\s=~<>-]", "", "".join(column.form for column in columns)).casefold()
    needs_text = spelt != regex.sub(r"[\s=~<>-]", "", text).casefold()
    return _Example(text if needs_text else "", columns, sentence.translation, cited.source)


def _styled(gloss: str, plain: Callable[[str], str], small_capitals: str) -> str:
    pieces = []
    done = 0
    for label in _LABEL.finditer(gloss):
        if small_capitals and not label[0].isdigit():
            pieces += [plain(gloss[done : label.start()]), small_capitals % plain(label[0].lower())]
            done = label.end()
    return "".join([*pieces, plain(gloss[done:])])


def _last_line(example: _Example, quotes: str, plain: Callable[[str], str]) -> str:
    translation = example.translation and quotes[0] + plain(example.translation) + quotes[1]
    return " ".join(filter(None, [translation, example.source and f"({plain(example.source)})"]))


def _wrapped(columns: Sequence[Column]) -> Iterator[list[Column]]:
    line: list[Column] = []
    room = _LINE_LETTERS
    for column in columns:
        width = max(map(letter_width, column)) + 2
        if line and width > room:
            yield line
            line = []
            room = _LINE_LETTERS
        line.append(column)
        room -= width
    yield line


def _as_text(number: int, example: _Example) -> str:
    lines = [example.text]
    for columns in _wrapped(example.columns):
        widths = [max(map(letter_width, column)) for column in columns]
        for items in zip(*columns, strict=True):
            padded = (item + " " * (width - letter_width(item)) for item, width in zip(items, widths, strict=True))
            lines.append("  ".join(padded).rstrip())
    label = f"({number})  "
    return label + f"\n{' ' * len(label)}".join(filter(None, [*lines, _last_line(example, "‘’", str)]))


def _as_html(number: int, example: _Example) -> str:
    """A table for each printed line, since Word would make the columns of one table all as wide as its widest row's."""
    blocks = [[[f"<i>{escape(example.text)}</i>"]]] if example.text else []
    for columns in _wrapped(example.columns):
        forms = [escape(form) if example.text else f"<i>{escape(form)}</i>" for form, _ in columns]
        blocks.append([forms, [_styled(gloss, escape, _SMALL_CAPITALS) for _, gloss in columns]])
    if last := _last_line(example, "‘’", escape):
        blocks.append([[last]])
    label = f"({number})"
    tables = []
    for rows in blocks:
        written = []
        for cells in rows:
            wrap = "nowrap" if len(rows) > 1 else "normal"
            style = f"border:none;padding:0 8pt 0 0;vertical-align:top;white-space:{wrap}"
            row = "".join(f'<td style="{style}">{cell}</td>' for cell in cells)
            written.append(
                f'<tr><td width="44" style="border:none;padding:0;vertical-align:top">{label}</td>{row}</tr>'
            )
            label = ""
        tables.append(f'<table border="0" style="border-collapse:collapse;border:none">{"".join(written)}</table>')
    # Word would fuse tables that touch.
    return '<p style="margin:0;font-size:1pt;line-height:1pt">&nbsp;</p>'.join(tables)


def _latex_lines(example: _Example) -> list[str]:
    """The morphemes and the glosses. Braces keep an item with a space in one column, and hold an empty one."""
    lines = [
        [latex(form) for form, _ in example.columns],
        [_styled(gloss, latex, r"\textsc{%s}") for _, gloss in example.columns],
    ]
    return [" ".join(f"{{{item}}}" if " " in item or not item else item for item in line) for line in lines]


def _as_gb4e(example: _Example) -> str:
    forms, glosses = _latex_lines(example)
    last = _last_line(example, "`'", latex)
    first = rf"\ex \textit{{{latex(example.text)}}} \\" if example.text else r"\ex"
    return "\n".join(filter(None, [first, rf"\gll {forms} \\", rf"     {glosses} \\", last and rf"\glt {last}"]))


def _as_expex(example: _Example) -> str:
    forms, glosses = _latex_lines(example)
    lines = {"glpreamble": latex(example.text), "gla": forms, "glb": glosses, "glft": _last_line(example, "`'", latex)}
    body = [rf"\{name} {_EXPEX_ORDER.sub('{}', line)} //" for name, line in lines.items() if line]
    return "\n".join([r"\ex", r"\begingl", *body, r"\endgl", r"\xe"])


def _listed(abbreviations: dict[str, str], plain: Callable[[str], str], small_capitals: str) -> list[str]:
    items = (
        f"{_styled(label, plain, small_capitals)} {plain(meaning or '?')}" for label, meaning in abbreviations.items()
    )
    return [f"Abbreviations: {', '.join(items)}."] if abbreviations else []


def format_examples(sentences: Sequence[Cited]) -> Examples:
    """Guesses are left out: a paper shows only what a person has reviewed."""
    examples = list(map(_example, sentences))
    glosses = (column.gloss for example in examples for column in example.columns)
    labels = {label for gloss in glosses for label in _LABEL.findall(gloss)}
    abbreviations = dict(sorted(item for label in labels for item in spelt_out(label).items()))
    texts = [_as_text(number, example) for number, example in enumerate(examples, 1)]
    for_latex = _listed(abbreviations, latex, r"\textsc{%s}")
    tables = [_as_html(number, example) for number, example in enumerate(examples, 1)]
    gb4e = "\n".join([r"\begin{exe}", *map(_as_gb4e, examples), r"\end{exe}"])
    return Examples(
        "\n\n".join([*texts, *_listed(abbreviations, str, "")]) + "\n",
        "<p>&nbsp;</p>".join(
            [*tables, *(f"<p>{line}</p>" for line in _listed(abbreviations, escape, _SMALL_CAPITALS))]
        ),
        "\n\n".join([gb4e, *for_latex]) + "\n",
        "\n\n".join([*map(_as_expex, examples), *for_latex]) + "\n",
        abbreviations,
    )
