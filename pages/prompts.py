import streamlit as st

from reflection.viewer import (
    frame,
    prompt_agreement,
    prompt_edit,
    prompt_faults,
    prompt_picker,
    prompt_try,
    prompt_versions,
)

frame.require_app()

frame.heading("Prompts", "Tune a critic, and find out whether it judges better.")
form = prompt_picker.show()
status = st.container()
views = {
    "Try": prompt_try.show,
    "Agreement": prompt_agreement.show,
    "Planted faults": prompt_faults.show,
    "Versions": prompt_versions.show,
}
edit, *others = st.tabs(["Edit", *views], key="view", on_change="rerun", bind="query-params")
with edit:  # drawn even while hidden, because the other views work on what is typed there
    bench = prompt_edit.show(form, visible=bool(edit.open))
with status:
    prompt_picker.status(bench)
for tab, view in zip(others, views.values(), strict=True):
    if tab.open:
        with tab, frame.errors_shown():
            view(bench)
