import streamlit as st

from reflection.viewer.reflect import ask, presenter, run_view
from reflection.viewer.shell import frame

frame.require_app()

if run_id := st.query_params.get("run"):
    run_view.show(run_id)
elif name := st.query_params.get("recording"):
    presenter.recording(name)
else:
    ask.show()
