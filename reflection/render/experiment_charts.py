"""An experiment's charts, as Plotly figures."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from reflection.render.charts import COLOURS, GREY, Figure

_SYMBOLS = ("circle", "square", "triangle-up", "star", "hexagon", "triangle-down", "pentagon", "bowtie")


class Series(NamedTuple):
    """An arm. A recipe and its best-of-n share a colour and a shape, and the baseline's is hollow."""

    name: str
    recipe: int | None  # None for the first draft
    baseline: bool
    mean: float
    low: float
    high: float
    curve: Sequence[float]


def by_iteration(arms: Sequence[Series]) -> Figure:
    """Each recipe's mean grade, had it been capped at so many drafts."""
    lines = [
        {
            **_trace(arm),
            "mode": "lines+markers",
            "x": list(range(1, len(arm.curve) + 1)),
            "y": list(arm.curve),
        }
        for arm in arms
        if arm.curve
    ]
    drafts = max((len(arm.curve) for arm in arms), default=1)
    return _figure(lines, {"title": {"text": "Max iterations"}, "dtick": 1, "range": [0.7, drafts + 0.3]})


def against(arms: Sequence[Series], spends: Sequence[float], title: str) -> Figure:
    """Each arm's mean grade and its interval, against what it spent."""
    points = [
        {
            **_trace(arm),
            "mode": "markers",
            "x": [spend],
            "y": [arm.mean],
            "error_y": {
                "array": [arm.high - arm.mean],
                "arrayminus": [arm.mean - arm.low],
                "thickness": 1.2,
                "color": _colour(arm),
            },
        }
        for arm, spend in zip(arms, spends, strict=True)
    ]
    return _figure(points, {"title": {"text": title}, "range": [0, 1.15 * max(spends, default=0) or 1]})


def _colour(arm: Series) -> str:
    return GREY if arm.recipe is None else COLOURS[arm.recipe % len(COLOURS)]


def _trace(arm: Series) -> dict[str, Any]:
    shape = "diamond" if arm.recipe is None else _SYMBOLS[arm.recipe % len(_SYMBOLS)]
    marker = {
        "symbol": shape + "-open" * arm.baseline,
        "size": 15 if arm.baseline else 11,
        "line": {"width": 2 * arm.baseline},
    }
    return {
        "type": "scatter",
        "name": escape(arm.name[:40]),
        "marker": {"color": _colour(arm), **marker},
        "line": {"color": _colour(arm), "width": 3},
        "hovertemplate": "%{y:.1f}",
    }


def _figure(traces: list[dict[str, Any]], across: dict[str, Any]) -> Figure:
    layout = {
        "height": 330 + 10 * len(traces),
        "margin": {"l": 36, "r": 6, "t": 6, "b": 40},
        "xaxis": {"fixedrange": True, "showgrid": False, **across},
        "yaxis": {
            "tickvals": [0, 25, 50, 75, 100],
            "range": [-5, 105],
            "fixedrange": True,
            "zeroline": False,
        },
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "showlegend": True,
    }
    return {"data": traces, "layout": layout}
