import streamlit as st

from reflection.viewer import frame, identity, review_decisions, review_queue, review_uploads
from reflection.viewer.review_state import VIEW

frame.require_app()

views = {"Queue": review_queue.show, "Upload": review_uploads.show, "Decisions": review_decisions.show}
st.session_state.setdefault(VIEW, "Queue")
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Review", anchor=False, width="content")
    view = st.segmented_control(
        "View", list(views), key=VIEW, required=True, persist_state="session", label_visibility="collapsed"
    )
    st.space("stretch")
    identity.name_box()
views[view or "Queue"]()
