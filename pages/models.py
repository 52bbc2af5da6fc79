import streamlit as st

from reflection.models import endpoints
from reflection.viewer.models import endpoint_card
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import model_picker

frame.require_app()

frame.heading("Models", "Any OpenAI-compatible endpoint, or the small model that is built in.")
known, new = st.columns([3, 2], gap="large")
with known:
    in_use = endpoints.default_name(chosen_first=True)
    for endpoint in endpoints.available().values():
        endpoint_card.show(endpoint, in_use=endpoint.name == in_use)
with new, st.container(border=True):
    st.subheader("Add an endpoint", anchor=False)
    if identity.is_admin():
        model_picker.connect_form(detailed=True)
    else:
        frame.small("Only an admin can change endpoints and keys.")
