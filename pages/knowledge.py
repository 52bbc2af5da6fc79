import streamlit as st

from reflection.viewer.knowledge import collections_view, lessons_view, tools_view
from reflection.viewer.shell import frame

frame.require_app()

frame.heading("Knowledge", "What the critics check a draft against, besides a model's opinion.")
documents, tools, learnt = st.tabs(["Documents", "Tools", "Lessons"])
with documents, frame.errors_shown():
    collections_view.show()
with tools, frame.errors_shown():
    tools_view.show()
with learnt:
    lessons_view.show()
