"""An experiment's rows against its arms. Each cell opens its run."""

import streamlit as st

from reflection.lab.datasets import Row
from reflection.lab.experiments import rows
from reflection.lab.experiments.cells import GOOD, Cell
from reflection.lab.experiments.runner import plan_of
from reflection.lab.experiments.stored import Experiment
from reflection.render import html, story
from reflection.text.phrases import excerpt
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 15
_EXCERPT_CHARS = 140


def show(experiment: Experiment) -> None:
    plan = plan_of(experiment)
    only = st.pills("Show only", list(rows.FILTERS), key=f"only-{experiment.id}")
    numbers = rows.numbers(experiment.id, only)
    if not numbers:
        frame.small("No row is like that." if only else "Rows appear here as they finish.")
        return
    grid = st.container()
    numbers = numbers[page_of(len(numbers), _PAGE_SIZE, f"rows-{experiment.id}-{only}")]
    lines = [
        [
            str(number),
            _question(row),
            *(_cell(*arms[place], rates=plan.grade != "judge") for place in plan.shown),
        ]
        for number, row, arms in rows.read(experiment.id, numbers)
    ]
    headings = ["#", "Question", *(plan.arms[place].title for place in plan.shown)]
    grid.html(html.tag("div", html.table(headings, lines), "rs-wide rs-grid"))


def _question(row: Row) -> str:
    expected = html.small(f"Expected: {_excerpt(row.wanted)}", "p") if row.expected else ""
    return html.plain(_excerpt(row.question)) + expected


def _cell(cell: Cell, answer: str, *, rates: bool) -> str:
    if cell.grade is None:
        chip = html.chip(cell.status.capitalize(), "warn")
    else:
        good = cell.grade >= GOOD
        words = ("pass" if good else "fail") if rates else story.score(cell.grade)
        chip = html.chip(f"{'✓' if good else '✗'} {words}", "good" if good else "bad")
    inner = chip + html.plain(_excerpt(cell.error or answer), "rs-small")
    if cell.run_id is None:
        return inner
    return f'<a class="rs-cell" href="./?run={cell.run_id}" target="_blank" title="Open this run">{inner}</a>'


def _excerpt(text: str) -> str:
    """Both ends, as a result tends to come last."""
    return excerpt(text, _EXCERPT_CHARS, keep_end=True)
