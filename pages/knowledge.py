import streamlit as st

from reflection.viewer import collections, frame

frame.heading("Knowledge", "What the critics check a draft against, besides a model's opinion.")
(documents,) = st.tabs(["Documents"])
with documents, frame.errors_shown():
    collections.show()
