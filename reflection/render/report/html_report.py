"""A run as one HTML file that asks for nothing from the network."""

import json
from base64 import b64encode
from hashlib import sha256

from reflection.core.run import Run
from reflection.render import charts, html
from reflection.render.report import facts
from reflection.render.run import calls, overview, timeline
from reflection.text.phrases import excerpt

_DRAW = """
const figure = JSON.parse(document.getElementById("figure").textContent);
Plotly.newPlot("chart", figure.data, figure.layout, {displayModeBar: false, responsive: true});
"""
_CLEAR = "rgba(0,0,0,0)"
_NONE = "'none'"


def page(run: Run) -> str:
    scored = any(verdict.score is not None for draft in run.drafts for verdict in draft.verdicts)
    scripts = [_plotly(), _DRAW] if scored else []
    allowed = " ".join(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'" for code in scripts)
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {allowed or _NONE}"
    title = excerpt(run.question, 80)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta name="color-scheme" content="light dark">',
            '<link rel="icon" href="data:,">',
            html.tag("title", html.escape(f"{title} · Reflection Studio")),
            html.tag("style", html.stylesheet()),
            "</head>",
            '<body class="rs-report">',
            html.tag("main", "\n".join(_sections(run, _chart(run) if scored else html.small("No scores.")))),
            *(html.tag("script", code) for code in scripts),
            "</body>\n</html>\n",
        ]
    )


def _sections(run: Run, chart: str) -> list[str]:
    about = " · ".join(f"{name}: {value}" for name, value in facts.about(run))
    scores = html.label("Scores by aspect") + chart + overview.first_against_best(run)
    sections = [
        html.tag("header", html.tag("h1", "Reflection Studio") + html.small(about, "p")),
        html.tag("div", overview.question(run)),
        html.tag("div", overview.headline(run) + overview.figures(run) + overview.notices(run)),
        html.pair(overview.answer(run, {}), scores),
    ]
    if decisions := facts.decisions(run):
        rows = ([*map(html.escape, row[:3]), html.plain(row[3])] for row in decisions)
        sections += [html.tag("h2", "Decisions"), html.table(facts.DECISION_HEADINGS, rows)]
    return [
        *sections,
        html.tag("h2", "Timeline"),
        *timeline.steps(run),
        _folded("Every call: its exact prompt and reply", calls.calls(run)),
        _folded("The recipe of this run", html.tag("div", html.plain(run.recipe.to_yaml()), "rs-code")),
    ]


def _folded(title: str, inner: str) -> str:
    return html.tag("details", html.tag("summary", title) + inner, "rs-card")


def _chart(run: Run) -> str:
    figure = charts.scores_by_aspect(run)
    layout = figure["layout"]
    layout.update(paper_bgcolor=_CLEAR, plot_bgcolor=_CLEAR, font={"family": "system-ui, sans-serif"})
    layout["yaxis"]["gridcolor"] = "rgba(138,143,166,.25)"
    data = json.dumps(figure).replace("<", "\\u003c")  # no text can end the script element
    return f'<div id="chart"></div><script type="application/json" id="figure">{data}</script>'


def _plotly() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())
