"""The chart of scores by aspect, and first against best."""

import streamlit as st

from reflection.render import charts, html, overview
from reflection.run import Run
from reflection.viewer import frame


def show(run: Run, drafts: int | None = None, key: str = "") -> None:
    st.html(html.label("Scores by aspect"))
    if not any(verdict.score is not None for draft in run.drafts for verdict in draft.verdicts):
        frame.small("No scores." if run.stop_reason else "Scores appear here as the critics answer.")
        return
    figure = charts.scores_by_aspect(run, drafts)
    height = figure["layout"]["height"]
    st.plotly_chart(figure, key=f"chart-{run.id}{key}", config={"displayModeBar": False}, height=height)
    if table := overview.first_against_best(run):
        st.html(table)
