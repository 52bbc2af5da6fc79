"""Choosing a label set, and making one or adding to it."""

from pathlib import PurePath

import streamlit as st

from reflection.errors import BadInput
from reflection.lab import deleting
from reflection.lab.tuning.labels import label_files, label_sets, sources
from reflection.lab.tuning.labels.label_sets import LabelSet, Source
from reflection.lab.tuning.labels.rows import Labelled, Sample, digest
from reflection.lab.tuning.playground import pins
from reflection.render import html
from reflection.text.phrases import counted, quoted
from reflection.viewer.prompts import bench
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker

_FILE = "label-set-file"
_SOURCES: dict[Source, str] = {
    "typed": "Typed here",
    "drafts": "Recent runs",
    "recordings": "Recordings",
    "file": "A file of labels",
    "planted": "Planted faults",
    "sample": "The sample",
}
_MAX_VALUES = 12
_ROLES = ("question", "draft", "label", "reason", "context")


def show(labels: LabelSet) -> None:
    names = {entry.id: entry.name for entry in label_sets.listed()}
    bench.picker("Label set", names, labels.id, bench.open_set)
    is_adding = "pin" in st.query_params
    title, icon = ("Close", ":material/close:") if is_adding else ("Pin drafts", ":material/add:")
    st.button(title, "add-rows", icon=icon, on_click=bench.look_at, kwargs={"pin": int(not is_adding)})
    if not labels.follows and identity.is_admin():
        with st.popover("Delete", type="tertiary", key=f"delete-{labels.id}"):
            frame.small("Its drafts, labels and attempts are deleted for good.")
            st.button("Delete set", type="primary", on_click=deleting.delete_label_set, args=(labels.id,))


def add_rows(current: LabelSet) -> None:
    if "pin" in st.query_params:
        with st.container(border=True):
            _add_rows(current)


def _added(set_id: str) -> None:
    bench.open_set(set_id)
    dataset_picker.forget(_FILE)
    bench.look_at(pin=None)
    st.rerun()


def _pin(current: LabelSet, rows: list[Labelled]) -> None:
    """Into the open set, unless its labels are given elsewhere."""
    if current.follows:
        label_sets.pin(rows)
    else:
        label_sets.add(current.id, rows)
    _added(label_sets.PINNED if current.follows else current.id)


def _add_rows(current: LabelSet) -> None:
    source: Source = st.pills(
        "Drafts from",
        list(_SOURCES),
        default="typed",
        required=True,
        format_func=_SOURCES.__getitem__,
        wrap=True,
    )
    if source == "typed":
        with st.form("typed-draft", border=False):
            question, answer = st.text_area("Question", height=68), st.text_area("Draft")
            if st.form_submit_button("Pin it", type="primary"):
                _pin(current, [Labelled(Sample(question, answer), None)])
        return
    rows, title = _rows(source, current)
    if not rows:
        return
    labelled = sum(row.good is not None for row in rows)
    reasons = sum(bool(row.reason) for row in rows)
    frame.small(f"{counted(len(rows), 'answer')}: {labelled:,} with a label, and {reasons:,} with a reason.")
    if examples := [list(map(html.plain, example)) for example in label_files.examples(rows)]:
        table = html.table(["Read as", "Such as this question", "Answer"], examples)
        st.html(html.tag("div", table, "rs-wide"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name of the set", label_sets.free_name(title), max_chars=label_sets.MAX_NAME_CHARS
        )
        if st.button("Create set", type="primary"):
            _added(label_sets.create(name, source, rows))
        if st.button("Pin them here"):
            _pin(current, rows)


def _rows(source: Source, current: LabelSet) -> tuple[list[Labelled], str]:
    """With a name for their set."""
    if source == "file":
        return _from_file()
    if source == "sample":
        frame.small("Support replies under three house rules, model-written and model-labelled.")
        return sources.sample_set(), sources.SAMPLE_NAME
    if source == "recordings":
        return [Labelled(one, None) for one in pins.recorded_drafts()], _SOURCES[source]
    if source == "drafts":
        count = st.number_input("The newest drafts", 1, 1000, 5, 5, width=200)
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


def _planted(current: LabelSet) -> list[Labelled]:
    frame.small(
        "Code breaks each good answer in up to six known ways. A good critic fails those, and passes the rest."
    )
    good = [row.sample for row in current.visible if row.good is not False and not row.fault]
    options = ["The open set's answers that are not bad"] * bool(good) + ["Drafts that passed"]
    with st.container(horizontal=True):
        from_set = st.selectbox("Good answers", options) != options[-1]
        count = st.number_input("At most", 1, 1000, 20, 10, width=160)
    if from_set and len(good) > count:
        frame.small(f"Using the first {count:,} of {len(good):,} answers.")
    answers = good[:count] if from_set else sources.stored_drafts(count, passed=True)
    return sources.with_planted_faults(answers)
