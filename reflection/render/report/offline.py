"""One HTML file that asks for nothing from the network."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

from reflection.render import html
from reflection.render.charts import Figure
from reflection.text.phrases import excerpt

_DRAW = """
for (const data of document.querySelectorAll("script.figure")) {
  const figure = JSON.parse(data.textContent);
  Plotly.newPlot(data.previousSibling, figure.data, figure.layout, {displayModeBar: false, responsive: true});
}
"""
_CLEAR, _GRID = "rgba(0,0,0,0)", "rgba(138,143,166,.25)"
_CHART = '<div class="rs-chart"></div>'
_NONE = "'none'"


def document(title: str, about: str, sections: Sequence[str], *scripts: str) -> str:
    scripts += (_plotly(), _DRAW) if any(_CHART in section for section in sections) else ()
    allowed = " ".join(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'" for code in scripts)
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {allowed or _NONE}"
    header = html.tag("header", html.tag("h1", "Reflection Studio") + html.small(about, "p"))
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta name="color-scheme" content="light dark">',
            '<link rel="icon" href="data:,">',
            html.tag("title", html.escape(f"{excerpt(title, 80)} · Reflection Studio")),
            html.tag("style", html.stylesheet()),
            "</head>",
            '<body class="rs-report">',
            html.tag("main", "\n".join([header, *sections])),
            *(html.tag("script", code) for code in scripts),
            "</body>\n</html>\n",
        ]
    )


def chart(title: str, figure: Figure) -> str:
    layout = figure["layout"]
    layout.update(paper_bgcolor=_CLEAR, plot_bgcolor=_CLEAR, font={"family": "system-ui, sans-serif"})
    for axis in ("xaxis", "yaxis"):
        layout[axis]["gridcolor"] = _GRID
    return html.tag("div", html.label(title) + _CHART + data("figure", figure))


def data(name: str, value: object) -> str:
    text = json.dumps(value).replace("<", "\\u003c")  # no text can end the script element
    return f'<script type="application/json" class="{name}">{text}</script>'


def _plotly() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())
