import streamlit as st

from reflection.viewer.prompts import (
    bench_view,
    edit_view,
    live_view,
    ratings_view,
    set_picker,
    version_picker,
    versions_view,
)
from reflection.viewer.shell import frame

frame.require_app()

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Prompts", anchor=False, width="content")
    saved, form = version_picker.show()
    live_view.show(saved)
version_picker.show_news()
versions = st.expander("Versions and their scores", key="versions", on_change="rerun", bind="query-params")
left, right = st.columns([5, 6], gap="large")
with left:
    bench = edit_view.show(saved, form)
    ratings_view.show()
labels = None
with right, frame.errors_shown():
    labels = set_picker.show()
    bench_view.show(bench, labels)
if versions.open:
    with versions, frame.errors_shown():
        versions_view.show(bench, labels)
