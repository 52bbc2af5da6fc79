"""Scores by aspect across iterations."""

from html import escape
from typing import Any

from reflection.core.verdict import Verdict
from reflection.critics.critic import ModelCritic
from reflection.render import story
from reflection.runs.run import Run

# Mid tones that hold on light and dark. Shape and dash tell the lines apart too.
COLOURS = ("#6d66f2", "#e07b16", "#12a594", "#d6409f", "#2f95e6", "#8a9a1b", "#e5484d", "#9a7b66")
GREY = "#8a8fa6"
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down")
_DASHES = ("solid", "dash", "longdash", "dashdot", "longdashdot")
_MOST_LINES, _CLEAN = 6, 95
Figure = dict[str, Any]
Lines = dict[tuple[str, str], dict[int, Verdict]]  # by critic and aspect, then by draft


def scores_by_aspect(run: Run, drafts: int | None = None) -> Figure:
    """A Plotly figure. Equal scores are drawn side by side, at their true height."""
    lines: Lines = {}
    for draft in run.drafts:
        for verdict in draft.verdicts:
            lines.setdefault((verdict.critic, verdict.aspect), {})[draft.iteration] = verdict
    lines = _folded(lines)
    last = drafts or (max(1, len(run.drafts)) if run.stop_reason else run.recipe.max_iterations)
    iterations = list(range(1, last + 1))
    traces = [_line(run, index, list(lines.values()), iterations) for index in range(len(lines))]
    shapes, notes = _marks(run)
    layout = {
        "height": 270 + 18 * len(traces),
        "margin": {"l": 36, "r": 6, "t": 20, "b": 24},
        "xaxis": {
            "tickvals": iterations,
            "ticktext": [f"Draft {n}" if last < 7 else str(n) for n in iterations],
            "range": [0.6, last + 0.4],
            "fixedrange": True,
            "showgrid": False,
        },
        "yaxis": {
            "tickvals": [0, 25, 50, 75, 100],
            "range": [-10, 112],
            "fixedrange": True,
            "zeroline": False,
        },
        "legend": {"orientation": "h", "y": -0.18, "yanchor": "top"},
        "showlegend": True,
        "shapes": shapes,
        "annotations": notes,
    }
    return {"data": traces, "layout": layout}


def _folded(lines: Lines) -> Lines:
    """In a crowded chart, the aspects on which nothing was ever found share one line."""
    clean = {
        key: line
        for key, line in lines.items()
        if all((v.score or 0) >= _CLEAN and v.passed and not v.observe for v in line.values())
    }
    if len(lines) <= _MOST_LINES or len(clean) < 2:
        return lines
    name = f"{len(clean)} other aspects: no fault"
    by_score = sorted(
        (item for line in clean.values() for item in line.items()), key=lambda item: -(item[1].score or 0)
    )
    shared = {
        number: verdict.model_copy(update={"aspect": name}) for number, verdict in by_score
    }  # the lowest
    return {**{key: line for key, line in lines.items() if key not in clean}, ("", name): shared}


def _line(run: Run, index: int, lines: list[dict[int, Verdict]], iterations: list[int]) -> dict[str, Any]:
    line = lines[index]
    first = next(iter(line.values()))
    is_aside = first.observe and not first.advisory
    name = escape(story.aspect_name(run, first)[:40]) + (" (observing)" if is_aside else "")
    xs: list[float] = []
    ys: list[float | None] = []
    for iteration in iterations:
        scores = [other[iteration].score if iteration in other else None for other in lines]
        score = scores[index]
        ties = scores.count(score)
        place = (scores[:index].count(score) - (ties - 1) / 2) * min(1, 6 / ties)
        xs.append(iteration + (0 if score is None else place * 0.03 * max(2, len(iterations))))
        ys.append(score)
    colour = COLOURS[index % len(COLOURS)]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": xs,
        "y": ys,
        "text": [f"{name}: {escape(story.shown(line[n]))}" if n in line else "" for n in iterations],
        "hoverinfo": "text",
        "connectgaps": False,
        "opacity": 0.45 if _always_passed(line) and not all(map(_always_passed, lines)) else 1,
        "line": {
            "color": colour,
            "width": 1.6 if is_aside else 3,
            "dash": "dot" if is_aside else _DASHES[index // len(SYMBOLS) % len(_DASHES)],
        },
        "marker": {
            "color": colour,
            "size": 8 if is_aside else 11,
            "symbol": SYMBOLS[index % len(SYMBOLS)],
        },
    }


def _always_passed(line: dict[int, Verdict]) -> bool:
    return all(verdict.passed and not verdict.advisory for verdict in line.values())


def _marks(run: Run) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    counted = [critic for critic in run.recipe.critics if not critic.observe]
    judges = [critic for critic in counted if isinstance(critic, ModelCritic)]
    shapes: list[dict[str, Any]] = []
    notes: list[dict[str, Any]] = []
    quiet = {"showarrow": False, "font": {"size": 12}}
    for mark in {critic.pass_mark_in(run.recipe.setup) for critic in judges or counted}:
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": mark, "y1": mark}
        shapes.append(
            {"type": "line", "layer": "below", "line": {"color": GREY, "dash": "dash", "width": 1}, **across}
        )
        notes.append(
            {
                "text": "pass mark",
                "xref": "paper",
                "x": 0,
                "xanchor": "left",
                "y": mark,
                "yanchor": "bottom",
                **quiet,
            }
        )
    if run.best and len(run.drafts) > 1:
        band = {"x0": run.best - 0.3, "x1": run.best + 0.3, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(
            {
                "type": "rect",
                "layer": "below",
                "fillcolor": "rgba(109,102,242,.1)",
                "line": {"width": 0},
                **band,
            }
        )
        notes.append({"text": "★ best", "x": run.best, "yref": "paper", "y": 1, "yanchor": "bottom", **quiet})
    return shapes, notes
