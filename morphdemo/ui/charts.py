"""Plotly figures. Plotly reads tags in labels, so users' text is escaped."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from morphdemo.formats.files import Json
from morphdemo.learning.trainer import Update
from morphdemo.training.finetune import CURVE_STAGE

_MAIN, _OTHER, _INK = "#2f7ed8", "#9aa5b1", "#7b8794"  # legible on light and dark pages
_CLEAR = "rgba(0,0,0,0)"


def _figure(traces: Sequence[Any], title: str, height: int = 300, **layout: Any) -> go.Figure:
    figure = go.Figure(traces, {"template": "none", "height": height, "paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR})
    figure.update_layout(
        title={"text": escape(title, False), "x": 0.02, "font": {"size": 15}},
        font={"color": _INK},
        margin={"t": 45, "b": 45, "l": 55, "r": 20},
    )
    grid = {"automargin": True, "gridcolor": "rgba(128,128,128,0.2)", "zeroline": False}
    return figure.update_layout(xaxis=grid, yaxis=grid).update_layout(**layout)


def alternatives(form: str, values: Mapping[str, Mapping[str, float]]) -> go.Figure:
    """A bar for each possible value of each feature; the chosen ones are darker and ticked."""
    bars = [
        (escape(f"{'✓ ' if not rank else ''}{name} = {'none' if value == '_' else value}", False), chance, rank)
        for name, some in values.items()
        for rank, (value, chance) in enumerate(some.items())
        if chance >= 0.02 or not rank
    ][:40]
    labels, chances, ranks = zip(*bars, strict=True)
    trace = go.Bar(
        y=labels, x=chances, orientation="h", marker_color=[_OTHER if rank else _MAIN for rank in ranks],
        texttemplate="%{x:.0%}", textposition="outside", cliponaxis=False, hoverinfo="skip",
    )  # fmt: skip
    axes = {"xaxis": {"range": [0, 1.2], "visible": False}, "yaxis": {"autorange": "reversed", "showgrid": False}}
    return _figure([trace], f"Alternatives for “{form}”", 100 + 24 * len(bars), **axes)


def losses(updates: Sequence[Update]) -> go.Figure:
    stages = defaultdict(list)
    for update in updates:
        stages[update.stage].append(update)
    traces = [
        go.Scatter(x=[u.step for u in some], y=[u.loss for u in some], name=stage, mode="lines")
        for stage, some in stages.items()
        if not stage.startswith(CURVE_STAGE)
    ]
    return _figure(
        traces,
        "Training loss (lower is better)",
        xaxis_title="step",
        showlegend=True,
        legend={"x": 1, "xanchor": "right"},
    )


def learning_curves(curves: Mapping[str, Sequence[Sequence[float]]], version: int) -> go.Figure:
    traces = [
        go.Scatter(x=[n for n, _ in points], y=[a for _, a in points], name=name, mode="lines+markers")
        for name, points in curves.items()
    ]
    layout: Json = {
        "xaxis_title": "examples learnt from",
        "yaxis_tickformat": ".0%",
        "yaxis_rangemode": "tozero",
        "showlegend": True,
    }
    return _figure(
        traces,
        f"Version {version}’s learning curve: while it climbs, more examples pay",
        legend={"x": 1, "y": 0, "xanchor": "right"},
        **layout,
    )
