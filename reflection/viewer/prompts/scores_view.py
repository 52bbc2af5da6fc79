"""Agreement with the labels: of an attempt, and of each version on each label set."""

import streamlit as st

from reflection.lab.tuning.judging.cached_judge import on_record_of
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.labels.rows import Outcomes
from reflection.lab.tuning.playground import attempts
from reflection.lab.tuning.playground.attempts import Attempt
from reflection.lab.tuning.scores import planted_faults
from reflection.lab.tuning.scores.agreement import FEWEST, Agreement, Score, flipped
from reflection.render import html
from reflection.render.charts import Figure, Series, score_chart
from reflection.service import recipes
from reflection.viewer.shell import frame, identity

_VERSIONS_SCORED = 12
_OF_PAIRS = (
    "Each answer of a pair is judged alone. Outside pair accuracy, the better one counts as good and the "
    "other as bad, which is harsh where both are fine."
)


def held_out(labels: LabelSet, outcomes: Outcomes) -> str:
    return Score.of(labels.held_out, outcomes).figures()[0].line[1]


def figures(labels: LabelSet, attempt: Attempt) -> None:
    if Score.of(labels.visible, attempt.outcomes).total < FEWEST:
        return
    if not (fold := st.expander("Agreement with your labels", key="row-figures", on_change="rerun")).open:
        return
    found = Agreement.of(labels.visible, attempt.outcomes, attempt.plan.recipe.pass_mark)
    lines, notes = found.lines(), [found.pass_mark_sentence, _OF_PAIRS if found.pairs else ""]
    if any(row.fault for row in labels.rows):
        lines += planted_faults.Catch(labels.visible, attempt.outcomes).lines()
        notes.append(planted_faults.BY_CODE)
    rows = ([html.bold(name), html.escape(value), html.small(counts)] for name, value, counts in lines)
    table = html.table(["", "With its 95% interval", ""], rows)
    fold.html(html.plain(found.sentence) + table + "".join(html.small(note, "p") for note in notes))


def by_version(name: str, labels: LabelSet) -> None:
    rights = identity.rights()
    versions = [recipes.as_recipe(saved) for saved in reversed(recipes.versions(name)[:_VERSIONS_SCORED])]
    sets = [one for entry in label_sets.listed() if (one := label_sets.load(entry.id)).held_out]
    judged = {one: [on_record_of(recipe, one.samples, rights) for recipe in versions] for one in sets}
    scored = {one: sides for one, sides in judged.items() if any(map(one.is_scored, sides))}
    if scored:
        st.html(html.label("Agreement with held-out labels, with 95% intervals"))
        numbers = [recipe.version or 0 for recipe in versions]
        chart, table = st.columns(2, gap="large")
        figure = _chart(numbers, scored)
        chart.plotly_chart(figure, config={"displayModeBar": False}, height=figure["layout"]["height"])
        rows = [
            [html.bold(str(number)), *(_cell(one, sides[:count]) for one, sides in scored.items())]
            for count, number in enumerate(numbers, 1)
        ]
        headings = ["Version", *(one.name for one in scored)]
        table.html(html.tag("div", html.table(headings, reversed(rows)), "rs-wide"))
    waiting = [one for one in versions if not labels.is_scored(on_record_of(one, labels.samples, rights))]
    if not labels.held_out:
        frame.small("With about 13 good and 13 bad drafts in a label set, each version gets a score here.")
    elif waiting and st.button("Score every version", help="Each becomes an attempt on the open label set."):
        for recipe in waiting:
            attempts.start(labels, recipe, rights)
        st.rerun()


def _chart(versions: list[int], scored: dict[LabelSet, list[Outcomes]]) -> Figure:
    series = []
    for place, (labels, sides) in enumerate(scored.items()):
        aside = 0.06 * (place - (len(scored) - 1) / 2)  # so that intervals don't hide each other
        points = {
            version + aside: Score.of(labels.held_out, side).agreement if labels.is_scored(side) else None
            for version, side in zip(versions, sides, strict=True)
        }
        series.append(Series(labels.name, points, place))
    ends = [versions[0] - 0.5, versions[-1] + 0.5]
    return score_chart(series, "%", tickvals=versions, tickprefix="v", range=ends)


def _cell(labels: LabelSet, so_far: list[Outcomes]) -> str:
    *earlier, outcomes = so_far
    if not labels.is_scored(outcomes):
        return "–"
    counts = ""
    if earlier and labels.is_scored(earlier[-1]):
        kinds = list(flipped(labels.held_out, earlier[-1], outcomes).values())
        counts = f"fixed {kinds.count('fixed'):,}, broke {kinds.count('broke'):,}"
    return html.escape(held_out(labels, outcomes)) + html.small(counts, "p")
