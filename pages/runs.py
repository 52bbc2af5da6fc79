import streamlit as st

from reflection.viewer.runs import compare, run_search
from reflection.viewer.shell import frame

frame.require_app()

first, second = st.query_params.get("compare"), st.query_params.get("with")
if first and second:
    compare.show(first, second)
elif first:
    compare.pick(first)
else:
    run_search.show()
