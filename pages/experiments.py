import streamlit as st

from reflection.lab.experiments import stored
from reflection.viewer.experiments import experiment_view, results_view, setup_view
from reflection.viewer.shell import frame

frame.require_app()

if experiment_id := st.query_params.get("experiment"):
    experiment_view.show(experiment_id)
else:
    frame.heading(
        "Experiments",
        "Does reflection beat spending the same tokens on fresh drafts? Test it on your questions.",
    )
    results_view.recorded(folded=bool(stored.newest()) or setup_view.has_offer())
    with frame.errors_shown():
        setup_view.show()
    experiment_view.show_list()
