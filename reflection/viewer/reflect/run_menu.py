"""What can be done with a run as a whole, and the links to its relatives."""

from contextlib import nullcontext
from functools import partial

import streamlit as st

from reflection.lab import deleting
from reflection.render import html, story
from reflection.runs.run import Run
from reflection.service.runs import follow_up, history, rivals, transfer
from reflection.service.runs.history import Summary
from reflection.viewer.reflect import strategies_view
from reflection.viewer.shell import frame
from reflection.viewer.widgets import run_list

_FORMATS: dict[transfer.Format, tuple[str, str, str]] = {
    "html": ("HTML report", "text/html", "The viewer, in one file that works offline."),
    "md": ("Markdown", "text/markdown", "For a ticket or a wiki."),
    "json": ("JSON", "application/json", "The whole run. It imports again, on the Runs page."),
}
_FORKS_IN_VIEW = 2
_DELETED = "_deleted_run"


def show(run: Run) -> None:
    """Call it outside a polling fragment, in which a dialog goes dead.

    No action leaves the page of a running run: a poll that crosses `st.switch_page` blanks the new page.
    """
    actions = {
        ":material/view_column: Try another strategy": strategies_view.ask_for_another
        if run.stop_reason and run.drafts and follow_up.can_go_on(run)
        else None,
        ":material/compare: Compare with another run": _compare if run.stop_reason else None,
        ":material/download: Export": _export,
        ":material/delete: Delete": _delete,
    }
    offered = {label: action for label, action in actions.items() if action}
    if picked := st.menu_button("More", list(offered), key=f"menu-{run.id}"):
        offered[picked](run)


def just_deleted(given_id: str) -> bool:
    return bool(st.session_state.get(_DELETED, "").startswith(given_id))


def relatives(run: Run) -> None:
    parent, children = history.parent_of(run), history.forks_of(run)
    others = [rival.id for rival, _ in rivals.watch(run.id)[1:]] if children else []
    forks = [child for child in children if child.id not in others]
    if others or (run.started.rival and parent):
        st.page_link(
            frame.REFLECT_PAGE,
            label="Beside the other strategies",
            icon=":material/view_column:",
            query_params={"comparison": rivals.comparison_id(run)},
        )
        parent = None if run.started.rival else parent
    if not ((run.started.parent and not run.started.rival) or forks):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if parent:
            _link(parent, "Earlier run", ":material/link:")
            st.page_link(
                run_list.RUNS_PAGE,
                label="Compare with it",
                icon=":material/compare:",
                query_params={"compare": parent.id, "with": run.id},
            )
        elif run.started.parent and not run.started.rival:
            frame.small("This goes on from a run that is not stored here.")
        many = len(forks) > _FORKS_IN_VIEW
        with st.popover(f"{len(forks)} forks", type="tertiary") if many else nullcontext():
            for number, fork in enumerate(reversed(forks), 1):
                outcome = story.STOP_LABELS.get(fork.stop_reason or "", "Running")
                _link(fork, f"Fork {number}: {outcome.lower()}", ":material/fork_right:")


def _link(run: Summary, label: str, icon: str) -> None:
    st.page_link(frame.REFLECT_PAGE, label=label, icon=icon, query_params={"run": run.id})


def _compare(run: Run) -> None:
    st.switch_page(run_list.RUNS_PAGE, query_params={"compare": run.id})


@st.dialog("Export this run")
def _export(run: Run) -> None:
    for form, (label, mime, purpose) in _FORMATS.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            content = partial(_latest_export, run.id, form)
            st.download_button(label, content, f"run-{run.id}.{form}", mime, on_click="ignore", width=130)
            frame.small(purpose)


def _latest_export(run_id: str, form: transfer.Format) -> str:
    return transfer.export_run(history.get_run(run_id), form)


@st.dialog("Delete this run?")
def _delete(run: Run) -> None:
    st.html(html.plain(run.question, "rs-question"))
    consequences = [
        "" if run.stop_reason else "It is stopped first.",
        "Its drafts, critiques and decisions are deleted for good.",
        "So is the new answer that it was sent back for." if run.sent_to else "",
        "Its forks stay." if history.forks_of(run) else "",
    ]
    frame.notice(" ".join(filter(None, consequences)), "warn")
    with st.container(horizontal=True):
        delete = st.button("Delete for good", type="primary", icon=":material/delete:")
        if st.button("Keep it"):
            st.rerun()
    if delete:
        with frame.errors_shown():
            deleting.delete_run(run.id)
            if run.stop_reason:
                st.switch_page(run_list.RUNS_PAGE)
            st.session_state[_DELETED] = run.id
            st.rerun()
