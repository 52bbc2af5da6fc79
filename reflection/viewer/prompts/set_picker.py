"""Choosing a label set, and making one or adding to it."""

from pathlib import PurePath

import streamlit as st

from reflection.errors import BadInput
from reflection.lab.tuning.labels import label_files, label_sets, sample, sources
from reflection.lab.tuning.labels.label_sets import LabelSet, Source
from reflection.lab.tuning.labels.rows import Labelled, Sample, digest
from reflection.render import html
from reflection.text.phrases import counted, quoted
from reflection.viewer.prompts.version_picker import in_address
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker

_OPEN, _ADDING, _FILE = "label-set", "label-set-adding", "label-set-file"
_SOURCES: dict[Source, str] = {
    "file": "A file",
    "drafts": "Stored drafts",
    "planted": "Planted faults",
    "marked": "Typed here",
    "sample": "The sample",
}
_MAX_VALUES = 12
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
    if examples := [list(map(html.plain, example)) for example in label_files.examples(rows)]:
        st.html(
            html.tag("div", html.table(["Read as", "Such as this question", "Answer"], examples), "rs-wide")
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name of the set", label_sets.free_name(title), max_chars=label_sets.MAX_NAME_CHARS
        )
        create = st.button("Create set", type="primary")
        own = current and not current.follows
        add = own and st.button("Add to the open set")
    if create or add:
        if current and add:
            label_sets.add(current.id, rows)
        open_set(current.id if current and add else label_sets.create(name, source, rows))
        dataset_picker.forget(_FILE)
        st.rerun()


def delete_button(labels: LabelSet) -> None:
    if not labels.follows and identity.is_admin():
        sure = st.checkbox("Delete this set and its labels", key=f"delete-{labels.id}")
        if sure and st.button("Delete set", type="primary"):
            label_sets.delete(labels.id)
            st.rerun()


def _rows(source: Source, current: LabelSet | None) -> tuple[list[Labelled], str]:
    """With a name for their set."""
    if source == "file":
        return _from_file()
    if source == "sample":
        frame.small("Support replies under three house rules, model-written and model-labelled.")
        return list(sample.label_set().rows), sample.NAME
    if source == "marked":
        return _typed(), "Typed here"
    if source == "drafts":
        count = st.number_input("The newest drafts", 1, 1000, 50, 10, width=200)
        rows = [Labelled(one, None) for one in sources.stored_drafts(count)]
        cure = "Ask some questions on Reflect"
    else:
        rows, cure = _planted(current), "Ask some questions on Reflect, or open a set with good answers"
    if not rows:
        frame.notice(f"There are none yet. {cure}.")
    return rows, _SOURCES[source]


def _from_file() -> tuple[list[Labelled], str]:
    label = "A table of question, response and label (good or bad), perhaps with reason and context"
    if not (given := dataset_picker.upload(label, _FILE, _ROLES, label_files.describe)):
        return [], ""
    table, columns, name = given
    good: list[str] = []
    if values := label_files.unclear_values(table, columns):
        column = quoted([columns.label or ""])
        if len(values) > _MAX_VALUES:
            raise BadInput(f"{column} has {len(values):,} different values; choose another label column.")
        frame.notice(
            f"The values of {column} don't say which answers are good. Those that you leave are bad."
        )
        key = f"good-values-{digest(name, columns.label, values)}"
        good = st.multiselect("Values that mean good", values, key=key, select_all=False, width=420)
        if not good:
            return [], ""
    return label_files.read_rows(table, columns, name, good), PurePath(name).stem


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
