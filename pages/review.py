import streamlit as st

from reflection.viewer.review import decisions_view, list_view, queue_view, uploads_view
from reflection.viewer.review.desk_state import VIEW, desk
from reflection.viewer.shell import frame, identity

frame.require_app()

views = {
    "Queue": queue_view.show,
    "List": list_view.show,
    "Upload": uploads_view.show,
    "Decisions": decisions_view.show,
}
asked = st.query_params.get("view")  # so that a click after a restart finds the view that it was made in
if VIEW not in st.session_state or asked != st.session_state.get("view-in-address", asked):  # as after Back
    st.session_state[VIEW] = asked if asked in views else "Queue"
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Review", anchor=False, width="content")
    view = st.segmented_control(
        "View", list(views), key=VIEW, required=True, persist_state="session", label_visibility="collapsed"
    )
    decisions_view.offer_to_improve()
    st.space("stretch")
    identity.name_box()
if view not in ("Queue", None, asked):
    st.query_params.from_dict({"view": str(view)})
st.session_state["view-in-address"] = None if view == "Queue" else view
if view != "Queue":
    desk().note_open(None)
views[view or "Queue"]()
