import streamlit as st

from reflection.viewer import compare, frame, run_search

frame.require_app()

first, second = st.query_params.get("compare"), st.query_params.get("with")
if first and second:
    compare.show(first, second)
elif first:
    compare.pick(first)
else:
    run_search.show()
