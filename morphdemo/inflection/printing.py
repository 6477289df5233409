"""A paradigm as plain text or LaTeX, and what every medium prints alike."""

from collections.abc import Iterator

from morphdemo.core.cells import PARTS_OF_SPEECH
from morphdemo.formats.interlinear import latex
from morphdemo.inflection.grids import Block, Box
from morphdemo.inflection.inflector import Filled, Paradigm
from morphdemo.inflection.layout import arrange


def title_of(paradigm: Paradigm) -> str:
    return f"{paradigm.lemma} ({PARTS_OF_SPEECH.get(paradigm.pos, paradigm.pos)})"


def blocks_of(paradigm: Paradigm) -> Iterator[tuple[str, Block]]:
    """Each with its heading."""
    for block in arrange(paradigm.cells, paradigm.lang):
        heading = f"{block.section} {block.title}".strip()
        yield heading[:1].upper() + heading[1:], block


def is_guess(filled: Filled) -> bool:
    return not filled.given and bool(filled.form)


def _with_confidence(filled: Filled) -> str:
    return f"{', '.join(filled.forms)} {'(given)' if filled.given else f'{min(filled.confidence, 0.99):.0%}'}"


def as_text(paradigm: Paradigm) -> str:
    """Text cannot merge cells, so a form that serves for several is repeated."""
    lines = [title_of(paradigm)]
    for heading, block in blocks_of(paradigm):
        table = [["", *block.columns]] * any(block.columns)
        for name, cells in zip(block.rows, block.cells, strict=True):
            table.append([name, *(_with_confidence(paradigm.cells[cell]) if cell else "" for cell in cells)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines += ["", *filter(None, [heading])]
        lines += ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return "\n".join(lines) + "\n"


def _latex_box(box: Box, paradigm: Paradigm) -> str:
    text = latex(box.heading or "")
    if box.cell:
        filled = paradigm.cells[box.cell]
        text = latex(", ".join(filled.forms))
        text = rf"\textit{{{text}}}\textsuperscript{{?}}" if is_guess(filled) else text
    return rf"\multicolumn{{{box.width}}}{{c}}{{{text}}}" if box.width > 1 else text


def _latex_block(heading: str, block: Block, paradigm: Paradigm) -> str:
    width = 1 + len(block.columns)
    rows: list[list[tuple[int, str]]] = [[] for _ in range(block.heading_rows + len(block.rows))]
    for box in block.boxes():
        for row in range(box.row, box.row + box.height):  # merging rows would need a package
            shown = box if box.cell or row == box.row else box._replace(heading="")
            rows[row].append((box.column, _latex_box(shown, paradigm)))
    lines = [" & ".join(text for _, text in sorted(row)) + r" \\" for row in rows]
    lines.insert(block.heading_rows, r"\hline")
    if heading:
        lines.insert(0, rf"\multicolumn{{{width}}}{{l}}{{\textbf{{{latex(heading)}}}}} \\")
    return "\n".join([rf"\begin{{tabular}}{{{'l' * width}}}", *lines, r"\end{tabular}"])


def as_latex(paradigm: Paradigm) -> str:
    """Plain `tabular`s, one for each block, which need no package."""
    parts = [rf"\textbf{{{latex(title_of(paradigm))}}}"]
    parts += [_latex_block(heading, block, paradigm) for heading, block in blocks_of(paradigm)]
    if any(map(is_guess, paradigm.cells.values())):
        parts.append(r"{\footnotesize \textit{Italics}\textsuperscript{?}: guessed by a model, and not attested.}")
    return "\n\n\\medskip\n".join(parts) + "\n"
