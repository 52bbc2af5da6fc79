import streamlit as st

from reflection.lab.tuning.labels import label_sets
from reflection.viewer.prompts import (
    attempts_view,
    bench,
    edit_view,
    improve_view,
    ratings_view,
    set_picker,
    versions_view,
)
from reflection.viewer.shell import frame

frame.require_app()

opened = bench.current()
attempts_view.take_click(label_sets.load(opened.place.labels))
labels = label_sets.load(opened.place.labels)
edit_view.take_typing(opened, labels)

left, right = st.columns([2, 3], gap="medium")
with left, st.container(key="prompt-side"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title("Prompts", anchor=False, width="content")
        versions_view.picker(opened.saved)
    edit_view.show(opened)
    ratings_view.show()
with right, st.container(key="draft-side"):
    with st.container(horizontal=True, vertical_alignment="center"), frame.errors_shown():
        set_picker.show(labels)
        improve_view.button(opened, labels)
    with st.container(), frame.errors_shown():
        set_picker.add_rows(labels)
        improve_view.show(opened, labels)
    with st.container(key="attempts"), frame.errors_shown():
        attempts_view.show(opened, labels)
versions = st.expander("Versions and their scores", key="versions", on_change="rerun", bind="query-params")
if versions.open:
    with versions, frame.errors_shown():
        versions_view.show(opened.saved, labels)
