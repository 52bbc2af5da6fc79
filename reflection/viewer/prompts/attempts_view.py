"""The right of the playground: the attempts on the open label set."""

from pathlib import Path

import streamlit as st

from reflection.lab import deleting
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.labels.rows import Labelled
from reflection.lab.tuning.playground import attempts, pins
from reflection.lab.tuning.playground.attempts import Attempt, Step
from reflection.lab.tuning.playground.edits import Edit
from reflection.lab.tuning.scores.agreement import Comparison
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.text.encoding import storable
from reflection.text.phrases import counted
from reflection.viewer.prompts import bench, critique_view, grid, scores_view
from reflection.viewer.prompts.bench import Bench
from reflection.viewer.prompts.critique_view import STEP
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.component import Component
from reflection.viewer.widgets.paging import page_of

_GRID = "attempt-grid"
_COLUMNS, _ROWS = 6, 50
_SCRIPT = Path(__file__).with_name("grid.js").read_text("utf-8")
_grid = Component("attempt_grid", _SCRIPT)


def focus(labels: LabelSet) -> Labelled | None:
    key = st.query_params.get("draft")
    return next((row for row in labels.visible if row.sample.key == key), next(iter(labels.visible), None))


def start(recipe: Recipe, labels: LabelSet, step: Step = "judge", *, fresh: bool = False) -> bool:
    """The open draft comes first. False if there was nothing new to do."""
    bench.look_at(attempt=None)
    st.session_state[STEP] = step
    first = (step, row.sample) if (row := focus(labels)) else None
    return attempts.start(labels, recipe, identity.rights(), first, fresh=fresh, alone=True)


def take_click(labels: LabelSet) -> None:
    press = (st.session_state.get(_GRID) or {}).get("press")
    if not press or not bench.is_new(press["id"]):
        return
    bench.look_at(**{name: press[name] for name in ("draft", "attempt") if name in press})
    st.session_state[STEP] = "judge"
    if "good" in press and (row := focus(labels)) and row.sample.key == press["draft"]:
        label_sets.label(labels.id, row.sample, good=press["good"], pair=None)
        if hidden := len(label_sets.load(labels.id).held_out) - len(labels.held_out):
            frame.tell(f"Held out from now on, as a fair test: {counted(hidden, 'draft')}.")


def show(opened: Bench, labels: LabelSet) -> None:
    if not (row := focus(labels)):
        frame.notice("There is no draft to judge yet. Press “Pin drafts” to add one.")
        return
    every = attempts.attempts(labels)
    pairs = list(zip(every, [None, *every], strict=False))
    asked = [pair for pair in pairs if str(pair[0].number) == st.query_params.get("attempt")]
    attempt, before = (asked or pairs)[-1] if pairs else (None, None)
    st.html(_summary(labels, attempt, before))
    rows, place = grid.ordered(labels.visible, attempt, before), st.container()
    rows = rows[page_of(len(rows), _ROWS, f"rows-{labels.id}")]
    with st.container(horizontal=True, vertical_alignment="center"):
        _row_actions(labels, row)
        beside = _attempt_actions(opened, attempt, every) if attempt else None
    columns = [pair for pair in pairs if pair in pairs[-_COLUMNS:] or pair[0] in (attempt, beside)]
    with place:
        table = grid.table(rows, columns, row, attempt, locked=bool(labels.follows))
        _grid(key=_GRID, data=table, on_press_change=lambda: None)
    turns = "".join(html.small(f"{turn['role']}: {turn['content']}", "p") for turn in row.sample.messages)
    st.html(html.tag("div", turns + html.plain(row.sample.task), "rs-asked-of"))
    *left, right = st.columns(2 if beside else 1)
    for column in left:
        with column:
            critique_view.show(row.sample, beside, None, "other-attempt")
    with right:
        run = critique_view.show(row.sample, attempt, beside or before, "open-attempt")
    is_new = run and run.drafts and not run.drafts[0].given
    if run and is_new and st.button("Pin this new draft", disabled=bool(labels.follows)):
        label_sets.add(labels.id, [Labelled(sample := pins.first_draft(run), None)])
        bench.look_at(draft=sample.key)
        start(opened.recipe, label_sets.load(labels.id))
        st.rerun()
    if attempt and not attempt.running:
        scores_view.figures(labels, attempt)


def _summary(labels: LabelSet, attempt: Attempt | None, before: Attempt | None) -> str:
    hidden = (
        f"Held out, and never shown: {counted(len(labels.held_out), 'draft')}. " if labels.held_out else ""
    )
    if not attempt:
        drafts = "this draft" if len(labels.rows) == 1 else f"these {len(labels.rows):,} drafts"
        return grid.headline(f"Press Ctrl+Enter to judge {drafts}.") + html.small(hidden, "p")
    if before and labels.is_scored(before.outcomes) and labels.is_scored(attempt.outcomes):
        hidden += Comparison.of(labels.rows, before.outcomes, attempt.outcomes).sentence
    elif labels.is_scored(attempt.outcomes):
        hidden += f"It agrees with {scores_view.held_out(labels, attempt.outcomes)} of them."
    error = html.notice(attempt.jobs[0].error, "error") if attempt.jobs[0].error else ""
    return grid.headline(grid.what_changed(attempt, before)) + html.small(hidden, "p") + error


def _row_actions(labels: LabelSet, row: Labelled) -> None:
    key = f"reason-{labels.id}-{row.sample.key}-{hash(row.reason)}"

    def keep() -> None:
        # Not `while_drawn`: what was typed is kept even if its box has gone.
        if (reason := storable(st.session_state[key]).strip()) != row.reason:
            label_sets.label(labels.id, row.sample, reason=reason)

    st.text_input(
        "Your reason",
        row.reason,
        key=key,
        placeholder="Why is this draft good or bad?",
        label_visibility="collapsed",
        disabled=bool(labels.follows),
        on_change=keep,
    )
    if not labels.follows:
        st.button(
            "Unpin",
            f"unpin-{row.sample.key}",
            type="tertiary",
            on_click=deleting.remove_row,
            args=(labels.id, row.sample),
        )


def _attempt_actions(opened: Bench, attempt: Attempt, every: list[Attempt]) -> Attempt | None:
    """Gives the attempt to set beside the open one."""
    others = {f"Beside attempt {one.number}": one for one in reversed(every) if one is not attempt}
    beside = None
    if others:
        beside = st.selectbox(
            "Set beside",
            others,
            None,
            key="beside",
            placeholder="Set beside…",
            label_visibility="collapsed",
            width=185,
        )
    if attempt.running:
        st.button("Stop", icon=":material/stop:", type="tertiary", on_click=attempts.stop, args=(every,))
    elif attempt is not every[-1]:
        hint, edit = "Puts its prompts in the editor, to edit or to keep.", Edit(settings=attempt.plan.given)
        st.button("Back to this one", help=hint, type="tertiary", on_click=opened.keep, args=(edit,))
    elif st.button(
        "Judge again", f"again-{attempt.number}", "Asks anew, as the next attempt.", type="tertiary"
    ):
        start(attempt.plan.given, attempt.labels, fresh=True)
        st.rerun()
    return others.get(beside or "")
