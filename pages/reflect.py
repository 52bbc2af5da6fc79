import streamlit as st

from reflection.viewer import ask, run_view

if run_id := st.query_params.get("run"):
    run_view.show(run_id)
else:
    ask.show()
