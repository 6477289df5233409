"""Model cards, written from a model's config."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import regex

_SCORES = {
    "tagger": {"words": "words", "tags": "tags", "upos": "UPOS", "lemmas": "lemmas", "f1": "feature F1"},
    "inflector": {"forms": "forms", "accuracy": "accuracy", "edit_distance": "edit distance"},
}


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *([_as_text(str(value)) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _as_text(text: str) -> str:
    return regex.sub(r"([|<>\[\]\\])", r"\\\1", text)


def _figure(name: str, value: float | None) -> str:
    if value is None:
        return ""
    return (
        f"{value:,}"
        if name in ("words", "forms")
        else f"{value:.2f}"
        if name == "edit_distance"
        else f"{100 * value:.1f}"
    )


def describe_estimate(estimate: Mapping[str, Any]) -> str:
    before, after, (low, high) = estimate["accuracy_before"], estimate["accuracy"], estimate["after"]["interval"]
    return f"{before:.1%} before, {after:.1%} after (95% interval {low:.0%} to {high:.0%})"


def _section(task: str, about: Mapping[str, Any]) -> str:
    columns, names = _SCORES[task], about["languages"]
    rows = [
        [f"{names[lang]} ({lang})", *(_figure(name, about["scores"].get(lang, {}).get(name)) for name in columns)]
        for lang in names
    ]
    table = markdown_table(["language", *columns.values()], rows)
    return f"## {task.capitalize()}\n\n{_as_text(about['training'])}\n\n{table}"


def write_card(path: Path, config: Mapping[str, Any]) -> None:
    parts = {task: config[task] for task in _SCORES if task in config}
    credits = {row["name"]: row for about in parts.values() for row in about["credits"]}
    non_commercial = any("-NC" in row["licence"] for row in credits.values())
    codes = dict.fromkeys(
        lang for about in parts.values() for lang in about["languages"] if regex.fullmatch("[a-z]{2,3}", lang)
    )
    licence = "cc-by-nc-sa-4.0" if non_commercial else "cc-by-sa-4.0" if credits else "unknown"
    terms = (
        "Some of the data is licensed for non-commercial use only, so **these weights are for non-commercial use**. "
        if non_commercial
        else ""
    )
    sections = [
        f"---\nlibrary_name: morphdemo\nlicense: {licence}\nlanguage: {list(codes)}\ntags: [morphology]\n---",
        f"# A morphdemo {' and '.join(parts)}",
        "Give this folder, or its repository id, as `--model` to `morphdemo tag` or `morphdemo inflect`.\n"
        "Its output is a model's suggestion, and follows the conventions of the data that it learnt from.",
        *(_section(task, about) for task, about in parts.items()),
        f"## Data, licences and credits\n\n{terms}Whoever passes the weights on must keep these credits and terms.",
        markdown_table(
            ["data", "source", "licence", "contributors"],
            ([row[key] for key in ("name", "source", "licence", "contributors")] for _, row in sorted(credits.items())),
        ),
    ]
    path.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
