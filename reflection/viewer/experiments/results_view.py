"""What an experiment found: one sentence, the approaches, their differences, the charts and the rows."""

import streamlit as st

from reflection.lab.datasets import Row
from reflection.lab.experiments import report, samples
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import Results, results
from reflection.lab.experiments.stored import GOOD, Cell, Experiment
from reflection.render import html, story
from reflection.text.phrases import excerpt
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 15
_EXCERPT_CHARS = 140


def show(experiment: Experiment) -> None:
    found, labels = results(experiment), BlindLabels(experiment)
    has_labels = any(len(item) == 1 for item in labels.votes())
    if has_labels and st.toggle("Grade by the blind labels", key=f"by-labels-{experiment.id}"):
        found = labels.as_grades(found)
    for part in (report.summary(found), *report.tables(found)):
        st.html(part)
    _charts(found)
    if found.rows:
        frame.export_button(lambda: report.page(found), f"experiment-{experiment.id}")


def recorded(*, folded: bool) -> None:
    found, tries = samples.recorded()
    sample = next(title for title, path in samples.SAMPLES.items() if path.name == found.experiment.name)
    label = f"{story.recording(found.plan.recipes[0], tries)} It has the {found.rows} rows of “{sample}”."
    with st.expander("A recorded experiment", expanded=not folded):
        st.html(html.row(html.chip("Recording", "info"), html.small(label)))
        st.html(report.summary(found))
        st.html(report.tables(found)[0])
        frame.export_button(lambda: report.page(found, label), "recorded-experiment")


def _charts(found: Results) -> None:
    figures = report.figures(found)
    for column, (title, figure) in zip(st.columns(len(figures) or 1), figures.items(), strict=False):
        column.html(html.label(title))
        height = figure["layout"]["height"]
        column.plotly_chart(figure, key=title, config={"displayModeBar": False}, height=height)


def _is_like(cells: list[Cell], only: str) -> bool:
    first, *later = (None if cell.grade is None else cell.grade >= GOOD for cell in cells)
    if only == "Fixed":
        return first is False and True in later
    if only == "Broken":
        return first is True and False in later
    return None in (first, *later)


def show_rows(experiment: Experiment) -> None:
    """Against the arms. Each cell opens its run."""
    plan, rows, cells = experiment.plan(), experiment.rows(), experiment.cells()
    only = st.pills("Show only", ["Fixed", "Broken", "Failed or unscored"], key=f"only-{experiment.id}")
    numbers = [number for number in cells if not only or _is_like(cells[number], only)]
    if not numbers:
        frame.small("No row is like that." if only else "Rows appear here as they finish.")
        return
    grid = st.container()
    numbers = numbers[page_of(len(numbers), _PAGE_SIZE, f"rows-{experiment.id}-{only}")]
    rates = plan.grade != "judge"
    lines = (
        [str(n), _question(rows[n]), *(_cell(cells[n][place], rates=rates) for place in plan.shown)]
        for n in numbers
    )
    headings = ["#", "Question", *(plan.arms[place].title for place in plan.shown)]
    grid.html(html.tag("div", html.table(headings, lines), "rs-wide rs-grid"))


def _question(row: Row) -> str:
    expected = html.small(f"Expected: {_excerpt(row.wanted)}", "p") if row.expected else ""
    return html.plain(_excerpt(row.question)) + expected


def _cell(cell: Cell, *, rates: bool) -> str:
    if cell.grade is None:
        chip = html.chip(cell.status.capitalize(), "warn")
    else:
        good = cell.grade >= GOOD
        words = ("pass" if good else "fail") if rates else story.score(cell.grade)
        chip = html.chip(f"{'✓' if good else '✗'} {words}", "good" if good else "bad")
    inner = chip + html.plain(_excerpt(cell.error or cell.answer), "rs-small")
    if cell.run_id is None:
        return inner
    return f'<a class="rs-cell" href="./?run={cell.run_id}" target="_blank" title="Open this run">{inner}</a>'


def _excerpt(text: str) -> str:
    """Both ends, as a result tends to come last."""
    return excerpt(text, _EXCERPT_CHARS, keep_end=True)
