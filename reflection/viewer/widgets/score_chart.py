"""The chart of scores by aspect."""

from functools import lru_cache
from typing import Any

import streamlit as st

from reflection.render import charts, html
from reflection.runs.run import Run
from reflection.viewer.shell import frame


def show(run: Run, drafts: int | None = None, key: str = "") -> None:
    st.html(html.label("Scores by aspect"))
    if not any(verdict.score is not None for draft in run.drafts for verdict in draft.verdicts):
        frame.small("No scores." if run.stop_reason else "Scores appear here as the critics answer.")
        return
    figure = _drawn(run, len(run.events), drafts)
    config = {"displayModeBar": False}
    st.plotly_chart(figure, key=f"chart-{run.id}{key}", config=config, height=figure.layout.height)


@lru_cache(maxsize=64)
def _drawn(run: Run, event_count: int, drafts: int | None) -> Any:
    """Plotly is slow to check a figure, and a live run is drawn several times a second."""
    from plotly.graph_objects import Figure

    return Figure(charts.scores_by_aspect(run, drafts))
