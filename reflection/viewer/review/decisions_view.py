"""Past decisions: whether confidence can be trusted, the exports, and the latest ones."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from reflection.core.events import Reviewed
from reflection.errors import NotFound, ReflectionError
from reflection.render import html
from reflection.render.run import overview
from reflection.runs.run import Run
from reflection.service.review import decision_record
from reflection.service.review.deciding import is_a_colleagues, undo
from reflection.service.runs.history import get_run
from reflection.tables.spreadsheets import to_jsonl
from reflection.text.phrases import excerpt
from reflection.viewer.review import learning_view, reasons_view
from reflection.viewer.review.desk_state import desk, go_to_queue
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.run_list import local_time

_LISTED = 15
_TROUBLE = "review-undo-trouble"
_EXPORTS: dict[str, tuple[str, Callable[[], bytes]]] = {
    "Decisions as CSV": ("decisions.csv", decision_record.to_csv),
    "Decisions as JSONL": ("decisions.jsonl", lambda: to_jsonl(decision_record.record())),
    "Preference pairs": ("preference-pairs.jsonl", lambda: to_jsonl(decision_record.preference_pairs())),
}


def show() -> None:
    if not (latest := list(decision_record.reviewed_runs(_LISTED))):
        frame.notice("No decisions yet. Each one is kept here, with who made it, when and why.")
        reasons_view.editor()
        return
    st.html(_rates())
    reasons_view.most_common()
    reasons_view.editor()
    learning_view.without_a_person()
    with st.container(horizontal=True):
        for label, (name, make) in _EXPORTS.items():
            st.download_button(label, make, name, icon=":material/download:", on_click="ignore")
    st.subheader("Latest decisions", anchor=False)
    with st.container(gap="xsmall"):
        for run in latest:
            _row(run)


def _rates() -> str:
    counts = decision_record.by_confidence()
    totals = counts.sum(axis="columns")
    rows = [
        (
            html.bold(level.capitalize()),
            f"{total:,}",
            *(html.share(n, n / total if total else None) for n in row),
        )
        for level, total, row in zip(counts.index, totals, counts.to_numpy(), strict=True)
    ]
    advice = "Confidence can be trusted when approval falls from high to low. Rejected includes sent back."
    if totals.between(1, decision_record.FEW - 1).any():
        advice += f" A rate from fewer than {decision_record.FEW} runs is rough."
    table = html.table(("Confidence", "Runs", "Approved", "Overridden", "Rejected"), rows)
    return html.card(html.label("Decisions by confidence") + table + html.small(advice, "p"), "rs-rates")


def _row(run: Run) -> None:
    lines = []
    for event in reversed(run.decisions):
        outcome = event.outcome if isinstance(event, Reviewed) else "undone"
        chip = html.chip(outcome.capitalize(), overview.TONES[outcome] if event is run.review else "plain")
        facts = filter(None, [event.reviewer, local_time(event.at), excerpt(event.note, 300)])
        lines.append(html.row(chip, html.small(" · ".join(facts))))
    seen = len(run.decisions)
    if trouble := st.session_state.get(_TROUBLE, {}).get((run.id, seen)):
        lines.append(html.notice(trouble, "warn"))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.html(html.bold(excerpt(run.question, 140)) + "".join(lines))
        st.button(
            "Open", key=f"open-{run.id}", type="tertiary", on_click=go_to_queue, kwargs={"run_id": run.id}
        )
        theirs = is_a_colleagues(run, identity.reviewer())
        if (st.popover("Undo", key=f"ask-undo-{run.id}-{seen}") if theirs else st).button(
            "Undo their decision" if theirs else "Undo",
            key=f"undo-{run.id}-{seen}",
            disabled=not run.review,
            on_click=_undo,
            args=(run.id, seen, theirs),
        ):  # still here after its click: a session's first run, as after a restart, calls no callbacks
            _undo(run.id, seen, theirs)
            st.rerun()


def _undo(run_id: str, seen: int, replace: bool) -> None:
    try:
        desk().undid(undo(run_id, reviewer=identity.reviewer(), seen=seen, replace=replace))
    except ReflectionError as error:
        with suppress(NotFound):
            st.session_state[_TROUBLE] = {(run_id, len(get_run(run_id).decisions)): str(error)}
