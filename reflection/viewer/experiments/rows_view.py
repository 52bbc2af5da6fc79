"""An experiment's rows against its arms. Each cell opens its run."""

from collections.abc import Callable

import streamlit as st

from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import GOOD, Cell
from reflection.lab.experiments.stored import Experiment
from reflection.render import html, story
from reflection.text.phrases import excerpt
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 15
_EXCERPT_CHARS = 140


def _changed(cells: list[Cell], *, good_at_first: bool) -> bool:
    first, *later = (None if cell.grade is None else cell.grade >= GOOD for cell in cells)
    return first is good_at_first and (not good_at_first) in later


_FILTERS: dict[str, Callable[[list[Cell]], bool]] = {
    "Fixed": lambda cells: _changed(cells, good_at_first=False),
    "Broken": lambda cells: _changed(cells, good_at_first=True),
    "Failed or unscored": lambda cells: any(cell.grade is None for cell in cells),
}


def show(experiment: Experiment) -> None:
    plan, rows, cells = experiment.plan(), experiment.rows(), experiment.cells()
    only = st.pills("Show only", list(_FILTERS), key=f"only-{experiment.id}")
    numbers = [number for number in cells if not only or _FILTERS[only](cells[number])]
    if not numbers:
        frame.small("No row is like that." if only else "Rows appear here as they finish.")
        return
    grid = st.container()
    numbers = numbers[page_of(len(numbers), _PAGE_SIZE, f"rows-{experiment.id}-{only}")]
    lines = [
        [
            str(number),
            _question(rows[number]),
            *(_cell(cells[number][place], rates=plan.grade != "judge") for place in plan.shown),
        ]
        for number in numbers
    ]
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
