"""What an experiment found: one sentence, the approaches, their differences and the charts."""

import streamlit as st

from reflection.lab.experiments import report, samples
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import Results, results
from reflection.lab.experiments.stored import Experiment
from reflection.render import html, story
from reflection.viewer.shell import frame


def show(experiment: Experiment) -> None:
    found, labels = results(experiment), BlindLabels(experiment)
    has_labels = any(len(item) == 1 for item in labels.votes())
    if has_labels and st.toggle("Grade by the blind labels", key=f"by-labels-{experiment.id}"):
        found = labels.as_grades(found)
    for part in (report.summary(found), *report.tables(found)):
        st.html(part)
    _charts(found)
    if found.rows:
        frame.export_button(lambda: report.page(found), f"experiment-{experiment.id}")


def recorded(*, folded: bool) -> None:
    found, tries = samples.recorded()
    sample = next(title for title, path in samples.SAMPLES.items() if path.name == found.experiment.name)
    label = (
        f"{story.recording(found.plan.recipes[0], tries)} It has {found.rows} rows, of the “{sample}” sample."
    )
    with st.expander("A recorded experiment", expanded=not folded):
        st.html(html.row(html.chip("Recording", "info"), html.small(label)))
        st.html(report.summary(found))
        st.html(report.tables(found)[0])
        frame.export_button(lambda: report.page(found, label), "recorded-experiment")


def _charts(found: Results) -> None:
    figures = report.figures(found)
    for column, (title, figure) in zip(st.columns(len(figures) or 1), figures.items(), strict=False):
        column.html(html.label(title))
        column.plotly_chart(
            figure, key=title, config={"displayModeBar": False}, height=figure["layout"]["height"]
        )
