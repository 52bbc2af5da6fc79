import streamlit as st

from reflection.viewer.review import decisions_view, queue_view, uploads_view
from reflection.viewer.review.desk_state import VIEW
from reflection.viewer.shell import frame, identity

frame.require_app()

views = {"Queue": queue_view.show, "Upload": uploads_view.show, "Decisions": decisions_view.show}
st.session_state.setdefault(VIEW, "Queue")
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Review", anchor=False, width="content")
    view = st.segmented_control(
        "View", list(views), key=VIEW, required=True, persist_state="session", label_visibility="collapsed"
    )
    st.space("stretch")
    identity.name_box()
views[view or "Queue"]()
