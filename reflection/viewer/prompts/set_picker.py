"""Choosing a label set, and making one or adding to it."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from reflection.lab.tuning import label_sets, sample, sources
from reflection.lab.tuning.label_sets import LabelSet, Source
from reflection.lab.tuning.rows import Labelled, Sample
from reflection.text.phrases import counted
from reflection.viewer.prompts.version_picker import in_address
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker

_OPEN, _ADDING, _FILE = "label-set", "label-set-adding", "label-set-file"
_SOURCES: dict[Source, str] = {
    "file": "A file",
    "drafts": "Stored drafts",
    "planted": "Planted faults",
    "blind": "Blind labels",
    "marked": "Typed here",
    "sample": "The sample",
}
_ROLES = ("question", "draft", "label", "reason", "context")


def open_set(set_id: str) -> None:
    st.session_state.update({_OPEN: set_id, _ADDING: False})


def is_adding() -> bool:
    return bool(st.session_state.get(_ADDING))


def show() -> LabelSet | None:
    """None while there is no set."""
    names = {entry.id: entry.name for entry in label_sets.listed()}
    asked = st.query_params.get("set")
    if asked in names and asked != st.session_state.get(f"{_OPEN}-in-address"):
        st.session_state[_OPEN] = asked
    chosen = st.session_state.get(_OPEN)
    chosen = st.session_state[f"{_OPEN}-in-address"] = chosen if chosen in names else next(iter(names), None)
    in_address("set", chosen)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if chosen:
            key = f"{_OPEN}-{chosen}-{len(names)}"
            st.selectbox(
                "Label set",
                list(names),
                list(names).index(chosen),
                names.__getitem__,
                key,
                on_change=lambda: open_set(st.session_state[key]),
            )
        st.button(
            "Back to the rows" if is_adding() else "Add rows" if chosen else "Add your labels",
            icon=":material/close:" if is_adding() else ":material/add:",
            type="secondary" if chosen or is_adding() else "primary",
            key="add-rows",
            on_click=st.session_state.update,
            args=({_ADDING: not is_adding()},),
        )
        if not (chosen or is_adding()) and st.button("Work on the sample"):
            open_set(label_sets.create(sample.NAME, "sample", sample.label_set().rows))
            st.rerun()
    return label_sets.load(chosen) if chosen else None


def add_rows(current: LabelSet | None) -> None:
    source: Source = st.pills(
        "Rows from",
        list(_SOURCES),
        default="file",
        required=True,
        format_func=_SOURCES.__getitem__,
        key="label-source",
        persist_state="session",
    )
    rows, title = _rows(source, current)
    if not rows:
        return
    labelled = sum(row.good is not None for row in rows)
    reasons = sum(bool(row.reason) for row in rows)
    frame.small(f"{counted(len(rows), 'answer')}: {labelled:,} with a label, and {reasons:,} with a reason.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name of the set", label_sets.free_name(title), max_chars=label_sets.MAX_NAME_CHARS
        )
        create = st.button("Create set", type="primary")
        own = current and current.id != label_sets.REVIEWS
        add = own and st.button("Add to the open set")
    if create or add:
        if current and add:
            label_sets.add(current.id, rows)
        open_set(current.id if current and add else label_sets.create(name, source, rows))
        dataset_picker.forget(_FILE)
        st.rerun()


def delete_button(labels: LabelSet) -> None:
    if labels.id != label_sets.REVIEWS and identity.is_admin():
        sure = st.checkbox("Delete this set and its labels", key=f"delete-{labels.id}")
        if sure and st.button("Delete set", type="primary"):
            label_sets.delete(labels.id)
            st.rerun()


def _rows(source: Source, current: LabelSet | None) -> tuple[list[Labelled], str]:
    """With a name for their set."""
    if source == "file":
        label = "A table of question, response and label (good or bad), perhaps with reason and context"
        given = dataset_picker.upload(label, _FILE, _ROLES, partial(sources.describe, sources.read_rows))
        return (sources.read_rows(*given), PurePath(given[2]).stem) if given else ([], "")
    if source == "sample":
        frame.small("Support replies under three house rules, model-written and model-labelled.")
        return list(sample.label_set().rows), sample.NAME
    if source == "marked":
        return _typed(), "Typed here"
    if source == "blind":
        rows, cure = sources.from_blind_labels(), "Label an experiment's answers on Experiments"
    elif source == "drafts":
        count = st.number_input("The newest drafts", 1, 1000, 50, 10, width=200)
        rows = [Labelled(one, None) for one in sources.stored_drafts(count)]
        cure = "Ask some questions on Reflect"
    else:
        rows, cure = _planted(current), "Ask some questions on Reflect, or open a set with good answers"
    if not rows:
        frame.notice(f"There are none yet. {cure}.")
    return rows, _SOURCES[source]


def _planted(current: LabelSet | None) -> list[Labelled]:
    frame.small(
        "Code breaks each good answer in up to six known ways. A good critic fails those, and passes the rest."
    )
    good = (
        [row.sample for row in current.visible if row.good is not False and not row.fault] if current else []
    )
    options = ["The open set's answers that are not bad"] * bool(good) + ["Drafts that passed"]
    with st.container(horizontal=True):
        from_set = st.selectbox("Good answers", options) != options[-1]
        count = st.number_input("At most", 1, 1000, 20, 10, width=160)
    if from_set and len(good) > count:
        frame.small(f"Using the first {count:,} of {len(good):,} answers.")
    return sources.with_planted_faults(
        good[:count] if from_set else sources.stored_drafts(count, passed=True)
    )


def _typed() -> list[Labelled]:
    question, answer = (
        st.text_area(label, key=f"typed-{label}", persist_state="session")
        for label in ("Its question", "The answer")
    )
    label = st.segmented_control("Its label", ["Good", "Bad"], key="typed-label")
    reason = st.text_input("Why", key="typed-reason", persist_state="session")
    if not (question.strip() and answer.strip()):
        return []
    return [Labelled(Sample(question, answer), label == "Good" if label else None, reason.strip())]
