"""A paradigm as plain text or LaTeX."""

from morphdemo.core.cells import PARTS_OF_SPEECH
from morphdemo.formats.interlinear import latex
from morphdemo.inflection.inflector import Filled, Paradigm
from morphdemo.inflection.layout import Block, arrange


def _heading(block: Block) -> str:
    return " ".join(filter(None, (block.section, block.title))).capitalize()


def _with_confidence(filled: Filled) -> str:
    return f"{', '.join(filled.forms)} {'(given)' if filled.given else f'{filled.confidence:.0%}'}"


def as_text(paradigm: Paradigm) -> str:
    lines = [f"{paradigm.lemma} ({PARTS_OF_SPEECH.get(paradigm.pos, paradigm.pos)})"]
    for block in arrange(paradigm.cells):
        table = [["", *block.columns]] * any(block.columns)
        for name, cells in zip(block.rows, block.cells, strict=True):
            table.append([name, *(_with_confidence(paradigm.cells[cell]) if cell else "" for cell in cells)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines += ["", *filter(None, [_heading(block)])]
        lines += ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return "\n".join(lines) + "\n"


def as_latex(paradigm: Paradigm) -> str:
    """Plain `tabular`s, one for each block, which need no package."""
    tables = []
    for block in arrange(paradigm.cells):
        rows = [[rf"\textbf{{{latex(_heading(block))}}}", *map(latex, block.columns)]]
        for name, cells in zip(block.rows, block.cells, strict=True):
            rows.append(
                [latex(name), *(latex(", ".join(paradigm.cells[cell].forms)) if cell else "" for cell in cells)]
            )
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        tables.append(
            "\n".join([rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", head, r"\hline", *body, r"\end{tabular}"])
        )
    return "\n\n\\medskip\n".join(tables) + "\n"
