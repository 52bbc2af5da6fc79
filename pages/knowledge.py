import streamlit as st

from reflection.viewer import collections, frame, lessons, tool_settings

frame.require_app()

frame.heading("Knowledge", "What the critics check a draft against, besides a model's opinion.")
documents, tools, learnt = st.tabs(["Documents", "Tools", "Lessons"])
with documents, frame.errors_shown():
    collections.show()
with tools, frame.errors_shown():
    tool_settings.show()
with learnt:
    lessons.show()
