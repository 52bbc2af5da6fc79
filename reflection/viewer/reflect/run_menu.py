"""What can be done with a run as a whole, and the links to its relatives."""

from contextlib import nullcontext
from functools import partial

import streamlit as st

from reflection.errors import NotFound
from reflection.lab import deleting
from reflection.render import html, story
from reflection.runs.run import Run
from reflection.service.runs import follow_up, history, rivals, transfer
from reflection.viewer.reflect import strategies_view
from reflection.viewer.shell import frame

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
    actions = {":material/download: Export": _export, ":material/delete: Delete": _delete}
    if run.stop_reason:
        actions = {":material/compare: Compare with another run": _compare, **actions}
    if run.stop_reason and run.drafts and follow_up.can_go_on(run):
        actions = {":material/view_column: Try another strategy": strategies_view.ask_for_another, **actions}
    if picked := st.menu_button("More", list(actions), key=f"menu-{run.id}"):
        actions[picked](run)


def show_missing(error: NotFound) -> None:
    if (given_id := st.query_params.get("run")) and st.session_state.get(_DELETED, "").startswith(given_id):
        frame.notice("The run was stopped and deleted.")
    else:
        frame.notice(str(error), "error")
    st.button("New question", on_click=st.query_params.clear)


def relatives(run: Run) -> None:
    parent, children = history.parent_of(run), history.forks_of(run)
    others = [rival.id for rival, _ in rivals.watch(run.id)[1:]] if children else []
    forks = [child for child in children if child.id not in others]
    if not (run.started.parent or children):
        return
    with frame.row(gap="xsmall"):
        if others or (run.started.rival and parent):
            label, address = "Beside the other strategies", {"comparison": rivals.comparison_id(run)}
            st.page_link(frame.REFLECT_PAGE, label=label, icon=":material/view_column:", query_params=address)
        if parent and not run.started.rival:
            frame.link_to_run(parent.id, "Earlier run", ":material/link:")
            label, address = "Compare with it", {"compare": parent.id, "with": run.id}
            st.page_link(frame.RUNS_PAGE, label=label, icon=":material/compare:", query_params=address)
        elif run.started.parent and not run.started.rival:
            frame.small("This goes on from a run that is not stored here.")
        many = len(forks) > _FORKS_IN_VIEW
        with st.popover(f"{len(forks)} forks", type="tertiary") if many else nullcontext():
            for number, fork in enumerate(reversed(forks), 1):
                outcome = story.STOP_LABELS.get(fork.stop_reason or "", "Running")
                frame.link_to_run(fork.id, f"Fork {number}: {outcome.lower()}", ":material/fork_right:")


def _compare(run: Run) -> None:
    st.switch_page(frame.RUNS_PAGE, query_params={"compare": run.id})


@st.dialog("Export this run")
def _export(run: Run) -> None:
    for form, (label, mime, purpose) in _FORMATS.items():
        with frame.row():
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
                st.switch_page(frame.RUNS_PAGE)
            st.session_state[_DELETED] = run.id
            st.rerun()
