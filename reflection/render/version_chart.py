"""Held-out agreement over a recipe's versions, one line a label set."""

from collections.abc import Mapping, Sequence
from html import escape

from reflection.render.charts import COLOURS, SYMBOLS, Figure

Point = tuple[float, float, float] | None  # a percentage and its interval


def agreement_by_version(versions: Sequence[int], lines: Mapping[str, Sequence[Point]]) -> Figure:
    traces = []
    for index, (name, points) in enumerate(lines.items()):
        colour, aside = COLOURS[index % len(COLOURS)], 0.06 * (index - (len(lines) - 1) / 2)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": escape(name[:40]),
                "x": [version + aside for version in versions],
                "y": [point and point[0] for point in points],
                "hovertemplate": "%{y:.0f}%",
                "error_y": {
                    "array": [point and point[2] - point[0] for point in points],
                    "arrayminus": [point and point[0] - point[1] for point in points],
                    "color": colour,
                    "thickness": 1,
                },
                "line": {"color": colour, "width": 3},
                "marker": {"color": colour, "size": 11, "symbol": SYMBOLS[index % len(SYMBOLS)]},
            }
        )
    layout = {
        "height": 280,
        "margin": {"l": 44, "r": 6, "t": 10, "b": 24},
        "xaxis": {
            "tickvals": list(versions),
            "ticktext": [f"v{version}" for version in versions],
            "range": [versions[0] - 0.5, versions[-1] + 0.5],
            "fixedrange": True,
            "showgrid": False,
        },
        "yaxis": {"range": [0, 104], "ticksuffix": "%", "fixedrange": True, "zeroline": False},
        "legend": {"orientation": "h", "y": -0.13, "yanchor": "top"},
        "showlegend": True,
    }
    return {"data": traces, "layout": layout}
