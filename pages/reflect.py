import streamlit as st

from reflection.viewer import ask, frame, presenter, run_view

frame.require_app()

if run_id := st.query_params.get("run"):
    run_view.show(run_id)
elif name := st.query_params.get("recording"):
    presenter.recording(name)
else:
    ask.show()
