"""A run, or a comparison of strategies, as an offline page."""

from collections.abc import Sequence

from reflection.render import charts, html
from reflection.render.report import facts, offline
from reflection.render.run import calls, outcome, overview, slides, strategies, timeline
from reflection.runs.run import Run


def page(run: Run, notice: str = "") -> str:
    scored = any(verdict.score is not None for draft in run.drafts for verdict in draft.verdicts)
    chart = (
        offline.chart("Scores by aspect", charts.scores_by_aspect(run))
        if scored
        else html.small("No scores.")
    )
    sections = [
        html.tag("div", overview.headline(run) + overview.figures(run) + overview.notices(run)),
        html.tag("div", outcome.card(run) + chart, "rs-result"),
        *_decisions(run),
        html.tag("h2", "Timeline"),
        *timeline.steps(run),
        html.folded("Slides", html.tag("div", "".join(slides.slides(run)), "rs-deck"), "rs-card")
        * bool(run.drafts),
        html.folded("Every call: its exact prompt and reply", calls.calls(run), "rs-card"),
        html.folded(
            "The recipe of this run", html.tag("div", html.plain(run.recipe.to_yaml()), "rs-code"), "rs-card"
        ),
    ]
    return _document(run, notice, sections)


def comparison(runs: Sequence[Run], notice: str = "") -> str:
    columns = strategies.columns(runs)
    timelines = (
        html.folded(html.escape(f"Timeline: {column.name}"), "".join(timeline.steps(run)), "rs-card")
        for column, run in zip(columns[1:], runs, strict=True)
    )
    sections = [
        strategies.headline(runs),
        html.tag("div", "".join(column.body for column in columns), "rs-rivals"),
        strategies.caveat(runs),
        *_decisions(runs[0]),
        *timelines,
    ]
    return _document(runs[0], notice, sections)


def _document(run: Run, notice: str, sections: list[str]) -> str:
    about = " · ".join(f"{name}: {value}" for name, value in facts.about(run))
    opening = [html.notice(notice)] * bool(notice) + [html.tag("div", overview.question(run))]
    return offline.document(run.question, about, opening + sections)


def _decisions(run: Run) -> list[str]:
    rows = [[*map(html.escape, row[:3]), html.plain(row[3])] for row in facts.decisions(run)]
    return [html.tag("h2", "Decisions"), html.table(facts.DECISION_HEADINGS, rows)] if rows else []
