"""An experiment's rows against its arms. Each cell opens its run."""

import json
from collections.abc import Callable

import streamlit as st

from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import GOOD, Cell
from reflection.lab.experiments.runner import plan_of
from reflection.render import html, story
from reflection.store import experiment_rows
from reflection.store.database import database
from reflection.store.experiment_rows import StoredCell
from reflection.store.experiments import Experiment
from reflection.text.phrases import excerpt
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 15
_EXCERPT_CHARS = 140


def show(experiment: Experiment) -> None:
    db, plan = database(), plan_of(experiment)
    only = st.pills("Show only", list(_FILTERS), key=f"only-{experiment.id}")
    numbers = [
        cells[0].number
        for cells in experiment_rows.finished(db, experiment.id)
        if not only or _FILTERS[only]([Cell.decode(cell.result) for cell in cells])
    ]
    if not numbers:
        frame.small("No row is like that." if only else "Rows appear here as they finish.")
        return
    grid = st.container()
    numbers = numbers[page_of(len(numbers), _PAGE_SIZE, f"rows-{experiment.id}-{only}")]
    data, arms = experiment_rows.data(db, experiment.id, numbers), plan.arms
    rows = [
        [
            str(number),
            _question(Row(**json.loads(data[number]))),
            *(_cell(cells[place], rates=plan.grade != "judge") for place in plan.shown),
        ]
        for number, cells in experiment_rows.of_rows(db, experiment.id, numbers).items()
    ]
    headings = ["#", "Question", *(arms[place].name for place in plan.shown)]
    grid.html(html.tag("div", html.table(headings, rows), "rs-wide rs-grid"))


def _changed(cells: list[Cell], *, good_at_first: bool) -> bool:
    first, *later = (None if cell.grade is None else cell.grade >= GOOD for cell in cells)
    return first is good_at_first and (not good_at_first) in later


_FILTERS: dict[str, Callable[[list[Cell]], bool]] = {
    "Fixed": lambda cells: _changed(cells, good_at_first=False),
    "Broken": lambda cells: _changed(cells, good_at_first=True),
    "Failed or unscored": lambda cells: any(cell.grade is None for cell in cells),
}


def _question(row: Row) -> str:
    expected = html.small(f"Expected: {_excerpt(row.expected)}", "p") if row.expected else ""
    return html.plain(_excerpt(row.question)) + expected


def _cell(stored: StoredCell, *, rates: bool) -> str:
    cell = Cell.decode(stored.result)
    if cell.grade is None:
        chip = html.chip(cell.status.capitalize(), "warn")
    else:
        good = cell.grade >= GOOD
        words = ("pass" if good else "fail") if rates else story.score(cell.grade)
        chip = html.chip(f"{'✓' if good else '✗'} {words}", "good" if good else "bad")
    inner = chip + html.plain(_excerpt(cell.error or stored.answer), "rs-small")
    if cell.run_id is None:
        return inner
    return f'<a class="rs-cell" href="./?run={cell.run_id}" target="_blank" title="Open this run">{inner}</a>'


def _excerpt(text: str) -> str:
    """Both ends, as a result tends to come last."""
    return excerpt(text, _EXCERPT_CHARS, keep_end=True)
