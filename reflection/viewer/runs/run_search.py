"""The Runs page: search, filters and import, over the list."""

from collections.abc import Mapping
from datetime import date, datetime, time
from functools import partial
from typing import Any

import streamlit as st

from reflection.render import story
from reflection.runs import archive
from reflection.service.runs import history, transfer
from reflection.service.runs.history import Filter
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import run_list

_CONFIDENCES = {"high": "High", "medium": "Medium", "low": "Low"}
_DECISIONS = {
    history.WAITING: "Waits for review",
    "approved": "Approved",
    "overridden": "Overridden",
    "rejected": "Rejected",
    history.SENT_BACK: "Sent back",
    history.UNDECIDED: "No decision",
}
# Each is a widget's key, which no other page may use, and its name in the address.
_DAYS = {"from": "from_day", "to": "to_day"}
_FILTERS = ("by_recipe", "by_model", "by_stop", "by_confidence", "by_decision", *_DAYS.values())
_FILTER_BOX: dict[str, Any] = {"width": 156, "bind": "query-params"}


def show() -> None:
    frame.heading("Runs", "Every run from the app, the command line and the library.")
    if history.list_runs(1, only=Filter(experiments=True)):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            only = controls()
            _import()
        results(only)
        return
    frame.notice("No runs yet. Ask a question, and its run is kept here.")
    with frame.row():
        st.page_link(frame.REFLECT_PAGE, label="Ask a question", icon=":material/autorenew:")
        _import()


def controls() -> Filter:
    text = st.text_input(
        "Search",
        key="q",
        type="search",
        placeholder="Search runs",
        label_visibility="collapsed",
        bind="query-params",
    )
    with st.popover("Filters", icon=":material/filter_list:", key="run-filters"):
        choices, dates = st.container(horizontal=True, width=330), st.container(horizontal=True, width=330)
        experiments = st.toggle(
            "Include the runs of experiments", key="with_experiments", bind="query-params"
        )
        recipes, models = history.recipes_and_models(experiments=experiments)
        with dates:
            first, last = _day("From", _DAYS["from"]), _day("To", _DAYS["to"])
        with choices:
            return Filter(
                text=text,
                recipe=_choice("Recipe", "by_recipe", {name: name for name in recipes}),
                model=_choice("Model", "by_model", {name: name for name in models}),
                stop_reason=_choice("Stop reason", "by_stop", story.STOP_LABELS),
                confidence=_choice("Confidence", "by_confidence", _CONFIDENCES),
                decision=_choice("Decision", "by_decision", _DECISIONS),
                since=first,
                before=None if last is None else last + 24 * 3600,
                experiments=experiments,
            )


def results(only: Filter, compare_with: str | None = None) -> None:
    total = history.count_runs(only)
    narrowed = only != Filter(experiments=only.experiments)
    with frame.row():
        frame.small(" · ".join([counted(total, "run"), *_in_words(only)]))
        if narrowed:
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=_clear)
    if total:
        run_list.show(total, partial(history.list_runs, only=only), repr(only), compare_with)
    elif narrowed:
        frame.notice("No run matches. Try fewer words, or clear the filters.")
    else:
        frame.notice("There are only runs of experiments. Include them under Filters.")


def _choice(label: str, key: str, options: Mapping[str, str]) -> str | None:
    return st.selectbox(label, [*options], None, options.__getitem__, key, placeholder="Any", **_FILTER_BOX)


def _day(label: str, key: str) -> float | None:
    """When the chosen day begins, where the browser is."""
    day = st.date_input(label, None, date(2020, 1, 1), date(2099, 12, 31), key, **_FILTER_BOX)
    return datetime.combine(day, time(), run_list.local_zone()).timestamp() if day else None


def _in_words(only: Filter) -> list[str]:
    words = [
        only.recipe,
        only.model,
        story.STOP_LABELS.get(only.stop_reason or ""),
        only.confidence and f"{only.confidence} confidence",
        _DECISIONS.get(only.decision or ""),
        *(f"{word} {day:%d %b %Y}" for word, key in _DAYS.items() if (day := st.session_state.get(key))),
        "with experiments" if only.experiments else "",
    ]
    return [word for word in words if word]


def _clear() -> None:
    st.session_state.update({"q": "", **dict.fromkeys(_FILTERS)})


def _import() -> None:
    if st.button("Import", icon=":material/upload:"):
        _import_dialog()


@st.dialog("Import a run")
def _import_dialog() -> None:
    file = st.file_uploader("A run exported as JSON", "json", max_upload_size=archive.MAX_MEGABYTES)
    if file is None:
        return
    with frame.errors_shown():
        given = archive.from_json(file.getvalue())
        run, new = transfer.import_run(given, identity.rights())
        if new:
            st.switch_page(frame.REFLECT_PAGE, query_params={"run": run.id})
        frame.notice("This run is here already.")
        frame.link_to_run(run.id, "Open it", ":material/arrow_forward:")
