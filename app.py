"""Reflection Studio. Start it with `streamlit run app.py`."""

import streamlit as st

from reflection.viewer import frame, server


def main() -> None:
    frame.show(
        [
            st.Page("pages/reflect.py", title="Reflect", icon=":material/autorenew:", default=True),
            st.Page("pages/runs.py", title="Runs", icon=":material/history:"),
            st.Page("pages/knowledge.py", title="Knowledge", icon=":material/library_books:"),
            st.Page("pages/models.py", title="Models", icon=":material/memory:"),
        ]
    )


app = st.App(main, middleware=server.middleware(), lifespan=server.lifespan)
