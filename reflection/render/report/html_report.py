"""A run, or a comparison of strategies, as an offline page."""

from collections.abc import Sequence

from reflection.render import html
from reflection.render.report import facts, offline
from reflection.render.run import calls, overview, strategies, viewer
from reflection.runs.run import Run


def page(run: Run, notice: str = "") -> str:
    recipe = html.tag("div", html.plain(run.recipe.to_yaml()), "rs-code")
    sections = [
        html.tag("div", overview.headline(run) + overview.figures(run) + overview.notices(run)),
        _viewer(run),
        *_decisions(run),
        html.folded("Every call: its exact prompt and reply", calls.calls(run), "rs-card"),
        html.folded("The recipe of this run", recipe, "rs-card"),
    ]
    return _document(run, notice, sections)


def comparison(runs: Sequence[Run], notice: str = "") -> str:
    sections = [strategies.side_by_side(runs), *_decisions(runs[0])]
    for column, run in zip(strategies.columns(runs)[1:], runs, strict=True):
        sections.append(html.tag("h2", html.escape(column.name)) + _viewer(run))
    return _document(runs[0], notice, sections)


def _viewer(run: Run) -> str:
    return offline.data("view", viewer.view(run, every_pair=True))


def _document(run: Run, notice: str, sections: list[str]) -> str:
    about = " · ".join(f"{name}: {value}" for name, value in facts.about(run))
    opening = [html.notice(notice)] * bool(notice) + [html.tag("div", overview.question(run))]
    return offline.document(run.question, about, opening + sections, viewer.script(*viewer.SCRIPTS, "report"))


def _decisions(run: Run) -> list[str]:
    rows = [[*map(html.escape, row[:3]), html.plain(row[3])] for row in facts.decisions(run)]
    return [html.tag("h2", "Decisions"), html.table(facts.DECISION_HEADINGS, rows)] if rows else []
