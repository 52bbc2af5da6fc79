"""What an experiment found, as HTML and charts: for its page, and as an offline file."""

from collections.abc import Sequence

from reflection.lab.experiments import findings
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import ArmDifference, ArmResult, Interval, Results
from reflection.render import experiment_charts, html, story
from reflection.render.charts import Figure
from reflection.render.report import offline

_VERDICTS: dict[int, tuple[str, html.Tone, str]] = {
    1: ("Better", "good", "✓"),
    0: ("Not clear", "plain", "≈"),
    -1: ("Worse", "bad", "✗"),
}
_DOUBTFUL: tuple[str, html.Tone, str] = ("In doubt", "warn", "!")


def page(found: Results, notice: str = "") -> str:
    experiment = found.experiment
    about = f"{experiment.name} · {findings.state_name(experiment)} · {findings.progress_note(experiment)}"
    drawn = "".join(offline.chart(title, figure) for title, figure in figures(found).items())
    sections = [
        html.notice(notice) * bool(notice),
        summary(found),
        *tables(found),
        html.tag("div", drawn, "rs-rivals"),
    ]
    return offline.document(experiment.name, about, sections)


def summary(found: Results) -> str:
    trouble = findings.trouble(found)
    warning = html.notice(trouble, "error" if found.experiment.error else "warn") if trouble else ""
    if not found.rows:
        running = found.experiment.state == "running"
        return (
            html.small("Results appear here as rows finish." if running else "No row was finished.", "p")
            + warning
        )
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
    graded = [(result, quality) for result in found.shown if (quality := result.quality)]
    series = [
        experiment_charts.Series(
            result.arm.title,
            None if result.arm.kind == "first" else result.arm.recipe,
            result.arm.kind != "recipe",
            *quality,
            result.curve,
        )
        for result, quality in graded
    ]
    arms = [result for result, _ in graded]
    drawn: dict[str, Figure] = {}
    if any(arm.curve for arm in series):
        drawn["Quality by iteration"] = experiment_charts.by_iteration(series)
    if series:
        priced = all(arm.total("cost") for arm in arms)
        paid = [arm.a_row("cost" if priced else "tokens") for arm in arms]
        drawn["Quality against cost"] = experiment_charts.against(
            series, paid, "Dollars a row" if priced else "Tokens a row"
        )
        waited = [arm.a_row("seconds") for arm in arms]
        drawn["Quality against time"] = experiment_charts.against(series, waited, "Seconds a row")
    return drawn


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return html.card(html.label(title) + html.tag("div", html.table(headings, rows), "rs-wide rs-numbers"))


def _arm_headings(found: Results) -> list[str]:
    quality = "Pass rate (95%)" if found.arms[0].rates else "Mean score (95%)"
    ungraded = "Unlabelled" if found.by_labels else "Unscored"
    return ["Approach", quality, "", "Fixed", "Broken", "Failed", ungraded, "Tokens", "Cost", "Time a row"]


def _arm(result: ArmResult) -> list[str]:
    counts = (
        result.fixed,
        result.broken,
        result.count("failed"),
        result.count("unscored"),
        result.total("tokens"),
    )
    return [
        html.bold(result.arm.title) if result.arm.kind == "recipe" else html.escape(result.arm.title),
        _interval(result.quality),
        _bar(result.quality),
        *(f"{count:,}" for count in counts),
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
