"""Parts of a page that a script of ours draws."""

import time
from typing import Any

import streamlit as st

# Streamlit imports the script for each update, and until it has loaded, those imports end in any order.
_IN_ORDER = """;
const newest = new Map();
export default (component) => {
  const { key, since, data } = component.data;
  if (since < newest.get(key)) return;
  newest.set(key, since);
  update({ ...component, data });
};"""


class Component:
    """The script's default export is called with each update, but never with one older than the last."""

    def __init__(self, name: str, script: str, css: str | None = None) -> None:
        script = script.replace("export default ", "const update = ") + _IN_ORDER
        self._mount = st.components.v2.component(name, js=script, css=css, isolate_styles=False)

    def __call__(self, key: str, data: object, **callbacks: Any) -> None:
        sent = st.session_state.setdefault("component-updates", {})
        if key not in sent or sent[key]["data"] != data:  # a browser is not sent the same large message twice
            sent[key] = {"key": key, "since": time.time(), "data": data}
        self._mount(key=key, data=sent[key], **callbacks)
