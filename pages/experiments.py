import streamlit as st

from reflection.viewer import experiment_list, experiment_setup, experiment_view, frame

frame.require_app()

if experiment_id := st.query_params.get("experiment"):
    experiment_view.show(experiment_id)
else:
    frame.heading(
        "Experiments",
        "Does reflection beat spending the same tokens on fresh drafts? Test it on your questions.",
    )
    with frame.errors_shown():
        experiment_setup.show()
    experiment_list.show()
