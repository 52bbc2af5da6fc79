"""What an experiment found, as HTML and charts: for its page, and as an offline file."""

from collections.abc import Mapping, Sequence

from reflection.lab.experiments import findings
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import ArmDifference, ArmResult, Results
from reflection.lab.statistics import Interval
from reflection.render import html, story
from reflection.render.charts import Figure, Series, score_chart
from reflection.render.report import offline

_VERDICTS: dict[int, tuple[str, html.Tone, str]] = {
    1: ("Better", "good", "✓"),
    0: ("Not clear", "plain", "≈"),
    -1: ("Worse", "bad", "✗"),
}
_DOUBTFUL: tuple[str, html.Tone, str] = ("In doubt", "warn", "!")


def page(found: Results, notice: str = "") -> str:
    experiment = found.experiment
    about = f"{experiment.name} · {findings.status(experiment)}"
    drawn = "".join(offline.chart(title, figure) for title, figure in figures(found).items())
    sections = [summary(found), *tables(found), html.tag("div", drawn, "rs-rivals")]
    return offline.document(experiment.name, about, [html.notice(notice) if notice else "", *sections])


def summary(found: Results) -> str:
    trouble = findings.trouble(found)
    warning = html.notice(trouble, "error" if found.experiment.error else "warn") if trouble else ""
    if not found.rows:
        running = found.experiment.state == "running"
        said = "Results appear here as rows finish." if running else "No row was finished."
        return html.small(said, "p") + warning
    _, tone, sign = _DOUBTFUL if findings.doubts(found) else _VERDICTS[findings.deciding(found).direction]
    partial = found.rows < found.experiment.step_count
    headline = f'<b aria-hidden="true">{sign}</b>{html.escape(findings.headline(found))}'
    return (
        (html.label(f"So far, on {found.rows:,} of {found.experiment.step_count:,} rows") if partial else "")
        + html.tag("p", headline, f"rs-headline rs-{tone}")
        + "".join(html.plain(line) for line in findings.details(found))
        + html.small(findings.grade_note(found.plan, found.by_labels), "p")
        + "".join(html.notice(caution, "warn") for caution in findings.cautions(found.plan, found.by_labels))
        + warning
    )


def tables(found: Results) -> list[str]:
    """The first is that of the approaches."""
    if not found.rows:
        return []
    made = [_table("Approaches", _arm_headings(found), [_arm(result) for result in found.shown])]
    if compared := [_comparison(comparison) for comparison in found.comparisons if comparison.rows]:
        headings = ["Approach", "Against", "Difference (95%)", "", "Rows better", "Rows worse", "Rows"]
        made += [_table("Paired differences", headings, compared), html.small(findings.CLEAR_NOTE, "p")]
    if preferred := _preferences(found):
        headings = ["Approach", "Against", "Won", "Lost", "Tied", "Win rate (95%)"]
        made.append(_table("Blind A or B, where answers differ", headings, preferred))
    return made


def figures(found: Results) -> dict[str, Figure]:
    """By their titles."""
    if not (graded := [result for result in found.shown if result.quality]):
        return {}
    drawn = {}
    curves = [_series(one, {n: (y, y, y) for n, y in enumerate(one.curve, 1)}) for one in graded if one.curve]
    if curves:
        drawn["Quality by iteration"] = score_chart(curves, title={"text": "Max iterations"}, dtick=1)
    price = ("cost", "Dollars") if all(one.total("cost") for one in graded) else ("tokens", "Tokens")
    time = ("seconds", "Seconds")
    for title, (column, unit) in {"Quality against cost": price, "Quality against time": time}.items():
        points = [_series(one, {one.a_row(column): one.quality}) for one in graded]
        drawn[title] = score_chart(points, title={"text": f"{unit} a row"}, rangemode="tozero")
    return drawn


def _series(result: ArmResult, points: Mapping[float, tuple[float, float, float] | None]) -> Series:
    """A recipe and its fresh drafts look alike, but the baseline is hollow."""
    arm = result.arm
    return Series(arm.title, points, None if arm.kind == "first" else arm.recipe, arm.kind != "recipe")


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return html.card(html.label(title) + html.tag("div", html.table(headings, rows), "rs-wide rs-numbers"))


def _arm_headings(found: Results) -> list[str]:
    quality = "Pass rate (95%)" if found.arms[0].rates else "Mean score (95%)"
    ungraded = "Unlabelled" if found.by_labels else "Unscored"
    return ["Approach", quality, "", "Fixed", "Broken", "Failed", ungraded, "Tokens", "Cost", "Time a row"]


def _arm(result: ArmResult) -> list[str]:
    counts = (result.fixed, result.broken, result.count("failed"), result.count("unscored"))
    return [
        html.bold(result.arm.title) if result.arm.kind == "recipe" else html.escape(result.arm.title),
        _interval(result.quality),
        _bar(result.quality),
        *(f"{count:,}" for count in (*counts, result.total("tokens"))),
        story.cost(result.total("cost")),
        story.duration(result.a_row("seconds")),
    ]


def _interval(interval: Interval | None) -> str:
    if interval is None:
        return "–"
    return f"{html.bold(story.score(interval.mean))} {html.small(f'({interval.low:.0f} to {interval.high:.0f})')}"


def _bar(interval: Interval | None) -> str:
    if interval is None:
        return ""
    mean, low, high = interval
    reach = f'<i style="left:{low:.1f}%;width:{high - low:.1f}%"></i><b style="left:{mean:.1f}%"></b>'
    return f'<div class="rs-range" aria-hidden="true">{reach}</div>'


def _comparison(comparison: ArmDifference) -> list[str]:
    word, tone, _ = _VERDICTS[comparison.direction]
    return [
        html.escape(comparison.arm.title),
        html.escape(comparison.against.title),
        findings.points(comparison.difference),
        html.chip(word, tone),
        *(f"{count:,}" for count in (comparison.wins, comparison.losses, comparison.rows)),
    ]


def _preferences(found: Results) -> list[list[str]]:
    arms = found.plan.arms
    return [
        [
            *(html.escape(arms[place].title) for place in (one.arm, one.against)),
            *(f"{count:,}" for count in (one.wins, one.losses, one.ties)),
            _interval(one.win_rate),
        ]
        for one in BlindLabels(found.experiment).preferences()
    ]
