"""Reflection Studio. Start it with `streamlit run app.py`."""

import streamlit as st

from reflection.viewer.review.desk_state import review_title
from reflection.viewer.shell import frame, server


def main() -> None:
    pages = [
        st.Page("pages/reflect.py", title="Reflect", icon=":material/autorenew:", default=True),
        st.Page("pages/runs.py", title="Runs", icon=":material/history:"),
        st.Page("pages/review.py", title=review_title(), icon=":material/fact_check:", url_path="review"),
        st.Page("pages/prompts.py", title="Prompts", icon=":material/edit_note:"),
        st.Page("pages/experiments.py", title="Experiments", icon=":material/science:"),
    ]
    settings = [
        st.Page("pages/knowledge.py", title="Knowledge", icon=":material/library_books:"),
        st.Page("pages/models.py", title="Models", icon=":material/memory:"),
        st.Page("pages/webhook.py", title="Webhook", icon=":material/webhook:"),
    ]
    frame.show({"": pages, "Settings": settings})


app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
server.refuse_to_start_open()
