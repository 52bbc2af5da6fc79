import streamlit as st

from reflection.viewer.prompts import (
    agreement_view,
    edit_view,
    planted_faults_view,
    try_view,
    version_picker,
    versions_view,
)
from reflection.viewer.shell import frame

frame.require_app()

frame.heading("Prompts", "Tune a critic, and find out whether it judges better.")
form = version_picker.show()
status = st.container()
views = {
    "Try": try_view.show,
    "Agreement": agreement_view.show,
    "Planted faults": planted_faults_view.show,
    "Versions": versions_view.show,
}
edit, *others = st.tabs(["Edit", *views], key="view", on_change="rerun", bind="query-params")
with edit:  # drawn even while hidden, because the other views work on what is typed there
    bench = edit_view.show(form, visible=bool(edit.open))
with status:
    version_picker.status(bench)
for tab, view in zip(others, views.values(), strict=True):
    if tab.open:
        with tab, frame.errors_shown():
            view(bench)
