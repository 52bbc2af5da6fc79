"""What an experiment found: one sentence, the arms, their differences and the charts."""

from collections.abc import Sequence

import streamlit as st

from reflection.lab.experiments import blind_labels, findings
from reflection.lab.experiments.results import ArmResult, Comparison, Interval, Results, results
from reflection.lab.experiments.stored import Experiment
from reflection.render import experiment_charts, html, story
from reflection.render.charts import Figure
from reflection.viewer.shell import frame

_VERDICTS: dict[int, tuple[str, html.Tone, str]] = {
    1: ("Better", "good", "✓"),
    0: ("Not clear", "plain", "≈"),
    -1: ("Worse", "bad", "✗"),
}
_DOUBTFUL: tuple[str, html.Tone, str] = ("In doubt", "warn", "!")


def show(experiment: Experiment) -> None:
    by_labels = any(
        label.choice in ("good", "bad") for label in blind_labels.given(experiment.id)
    ) and st.toggle("Grade by the blind labels", key=f"by-labels-{experiment.id}")
    found = results(experiment, blind_labels.grades(experiment.id) if by_labels else None)
    if not found.rows:
        frame.small(
            "Results appear here as rows finish." if experiment.state == "running" else "No row was finished."
        )
    else:
        _summary(found)
    if trouble := findings.trouble(found):
        frame.notice(trouble, "error" if experiment.error else "warn")
    if not found.rows:
        return
    _table("Arms", _arm_headings(found), [_arm(result) for result in found.shown])
    if compared := [_comparison(comparison) for comparison in found.comparisons if comparison.rows]:
        _table(
            "Paired differences",
            ["Arm", "Against", "Difference (95%)", "", "Rows better", "Rows worse", "Rows"],
            compared,
        )
        frame.small(findings.CLEAR_NOTE)
    _preferences(found)
    _charts(found)


def _summary(found: Results) -> None:
    _, tone, sign = _DOUBTFUL if findings.doubts(found) else _VERDICTS[findings.deciding(found).direction]
    partial = found.rows < found.experiment.row_count
    st.html(
        (html.label(f"So far, on {found.rows:,} of {found.experiment.row_count:,} rows") if partial else "")
        + html.tag(
            "p",
            f'<b aria-hidden="true">{sign}</b>{html.escape(findings.headline(found))}',
            f"rs-headline rs-{tone}",
        )
        + "".join(html.plain(line) for line in findings.details(found))
    )
    frame.small(findings.grade_note(found.plan, found.by_labels))
    for caution in findings.cautions(found.plan, found.by_labels):
        frame.notice(caution, "warn")


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    st.html(html.card(html.label(title) + html.tag("div", html.table(headings, rows), "rs-wide rs-numbers")))


def _arm_headings(found: Results) -> list[str]:
    quality = "Pass rate (95%)" if found.arms[0].rates else "Mean score (95%)"
    ungraded = "Unlabelled" if found.by_labels else "Unscored"
    return ["Arm", quality, "", "Fixed", "Broken", "Failed", ungraded, "Tokens", "Cost", "Time a row"]


def _arm(result: ArmResult) -> list[str]:
    counts = (
        result.fixed,
        result.broken,
        result.statuses["failed"],
        result.statuses["unscored"],
        result.spend.tokens,
    )
    return [
        html.bold(result.arm.name) if result.arm.kind == "recipe" else html.escape(result.arm.name),
        _interval(result.quality),
        _bar(result.quality),
        *(f"{count:,}" for count in counts),
        story.cost(result.spend.cost),
        story.duration(result.a_row(result.spend.seconds)),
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


def _comparison(comparison: Comparison) -> list[str]:
    word, tone, _ = _VERDICTS[comparison.direction]
    return [
        html.escape(comparison.arm.name),
        html.escape(comparison.against.name),
        findings.points(comparison.difference),
        html.chip(word, tone),
        *(f"{count:,}" for count in (comparison.wins, comparison.losses, comparison.rows)),
    ]


def _preferences(found: Results) -> None:
    arms = found.plan.arms
    rows = [
        [
            *(html.escape(arms[place].name) for place in (one.arm, one.against)),
            *(f"{count:,}" for count in (one.wins, one.losses, one.ties)),
            _interval(one.win_rate),
        ]
        for one in blind_labels.preferences(found.experiment.id)
    ]
    if rows:
        _table(
            "Blind A or B, where answers differ",
            ["Arm", "Against", "Won", "Lost", "Tied", "Win rate (95%)"],
            rows,
        )


def _charts(found: Results) -> None:
    graded = [(result, quality) for result in found.shown if (quality := result.quality)]
    series = [
        experiment_charts.Series(
            result.arm.name,
            None if result.arm.kind == "first" else result.arm.recipe,
            result.arm.kind != "recipe",
            *quality,
            result.curve,
        )
        for result, quality in graded
    ]
    arms = [result for result, _ in graded]
    figures: dict[str, Figure] = {}
    if any(arm.curve for arm in series):
        figures["Quality by iteration"] = experiment_charts.by_iteration(series)
    if series:
        priced = all(arm.spend.cost for arm in arms)
        paid = [arm.a_row((arm.spend.cost or 0) if priced else arm.spend.tokens) for arm in arms]
        figures["Quality against cost"] = experiment_charts.against(
            series, paid, "Dollars a row" if priced else "Tokens a row"
        )
        waited = [arm.a_row(arm.spend.seconds) for arm in arms]
        figures["Quality against time"] = experiment_charts.against(series, waited, "Seconds a row")
    for column, (title, figure) in zip(st.columns(len(figures) or 1), figures.items(), strict=False):
        column.html(html.label(title))
        column.plotly_chart(
            figure, key=title, config={"displayModeBar": False}, height=figure["layout"]["height"]
        )
