"""Model cards, written from a model's config."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import regex

from morphdemo.learning.task import Figure
from morphdemo.models.config import About, Credit
from morphdemo.models.tasks import TASKS

_USE = (
    "Give this folder, or its repository id, as `--model` to a `morphdemo` command.\n"
    "Its output is a model's suggestion, and follows the conventions of the data that it learnt from."
)
_NON_COMMERCIAL = (
    "Some of the data is licensed for non-commercial use only, so **these weights are for non-commercial use**. "
)


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *([_as_text(str(value)) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _as_text(text: str) -> str:
    return regex.sub(r"([|<>\[\]\\])", r"\\\1", text)


def _cell(figure: Figure, value: float | None) -> str:
    return "" if value is None else format(value, figure.spec).removesuffix("%")


def _section(task: str, about: About) -> str:
    figures = TASKS[task].figures
    rows = []
    for lang, language in about.languages.items():
        scores = about.scores.get(lang, {})
        rows.append([f"{language} ({lang})", *(_cell(figure, scores.get(name)) for name, figure in figures.items())])
    table = markdown_table(["language", *(figure.title for figure in figures.values())], rows)
    return "\n\n".join(filter(None, [f"## {task.capitalize()}", _as_text(about.training), table, TASKS[task].note]))


def _is_non_commercial(credits: Iterable[Credit]) -> bool:
    return any("-NC" in credit.licence for credit in credits)


def _front_matter(parts: Iterable[About], credits: Sequence[Credit]) -> str:
    licence = "cc-by-nc-sa-4.0" if _is_non_commercial(credits) else "cc-by-sa-4.0" if credits else "unknown"
    codes = dict.fromkeys(lang for about in parts for lang in about.languages if regex.fullmatch("[a-z]{2,3}", lang))
    return f"---\nlibrary_name: morphdemo\nlicense: {licence}\nlanguage: {list(codes)}\ntags: [morphology]\n---"


def _credits_section(credits: Sequence[Credit]) -> str:
    terms = _NON_COMMERCIAL if _is_non_commercial(credits) else ""
    rows = ([credit.name, credit.source, credit.licence, credit.contributors] for credit in credits)
    return (
        f"## Data, licences and credits\n\n{terms}Whoever passes the weights on must keep these credits and terms.\n\n"
        + markdown_table(["data", "source", "licence", "contributors"], rows)
    )


def write_card(path: Path, parts: Mapping[str, About]) -> None:
    by_name = {credit.name: credit for about in parts.values() for credit in about.credits}
    credits = [by_name[name] for name in sorted(by_name)]
    sections = [
        _front_matter(parts.values(), credits),
        f"# A morphdemo {' and '.join(parts)}",
        _USE,
        *(_section(task, about) for task, about in parts.items()),
        *([_credits_section(credits)] if credits else []),
    ]
    path.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
