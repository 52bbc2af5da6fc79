import streamlit as st

from reflection.errors import NotFound
from reflection.viewer.reflect import ask, recordings, run_menu, run_view, strategies_view
from reflection.viewer.shell import frame

frame.require_app()

try:
    if run_id := st.query_params.get("run"):
        run_view.show(run_id)
    elif run_id := st.query_params.get("comparison"):
        strategies_view.show(run_id)
    elif name := st.query_params.get("recording"):
        recordings.show(name)
    else:
        ask.show()
except NotFound as error:
    run_menu.show_missing(error)
