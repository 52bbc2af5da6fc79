"""Scores from 0 to 100 with their intervals, as a Plotly figure."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

# Mid tones that hold on light and dark. Shape tells the lines apart too.
_COLOURS = ("#6d66f2", "#e07b16", "#12a594", "#d6409f", "#2f95e6", "#8a9a1b", "#e5484d", "#9a7b66")
_SYMBOLS = ("circle", "square", "triangle-up", "star", "hexagon", "triangle-down", "pentagon", "bowtie")
_NEUTRAL = ("#8a8fa6", "diamond")
Figure = dict[str, Any]


class Series(NamedTuple):
    name: str
    points: Mapping[float, tuple[float, float, float] | None]  # at each x: a score, its low and its high
    style: int | None  # series of one style share a colour and a shape; None is grey
    hollow: bool = False


def score_chart(series: Sequence[Series], unit: str = "", **x_axis: Any) -> Figure:
    y_axis = {"tickvals": [0, 25, 50, 75, 100], "ticksuffix": unit, "range": [-5, 105], "zeroline": False}
    layout = {
        "height": 330 + 10 * len(series),
        "margin": {"l": 44, "r": 6, "t": 6, "b": 40},
        "xaxis": {"fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True, **x_axis},
        "yaxis": {"fixedrange": True, **y_axis},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "showlegend": True,
    }
    return {"data": [_trace(one, unit) for one in series], "layout": layout}


def _trace(series: Series, unit: str) -> dict[str, Any]:
    name, points, style, hollow = series
    colour, shape = _NEUTRAL if style is None else (_COLOURS[style % 8], _SYMBOLS[style % 8])
    marker = {"symbol": f"{shape}-open", "size": 15, "line": {"width": 2}} if hollow else {"symbol": shape}
    above = [point and point[2] - point[0] for point in points.values()]
    below = [point and point[0] - point[1] for point in points.values()]
    return {
        "type": "scatter",
        "mode": "lines+markers" if len(points) > 1 else "markers",
        "name": escape(name[:40]),
        "x": list(points),
        "y": [point and point[0] for point in points.values()],
        "error_y": {"array": above, "arrayminus": below, "color": colour, "thickness": 1.2, "width": 0},
        "marker": {"color": colour, "size": 11, **marker},
        "line": {"color": colour, "width": 3},
        "hovertemplate": "%{y:.1f}" + unit,
    }
