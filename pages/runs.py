import streamlit as st

from reflection.service import history
from reflection.viewer import frame, run_list

frame.heading("Runs", "Every run from the app, the command line and the library.")
if total := history.count_runs():
    run_list.show(total, history.list_runs)
else:
    frame.notice("No runs yet. Ask a question, and its run is kept here.")
    st.page_link(frame.REFLECT_PAGE, label="Ask a question", icon=":material/autorenew:")
