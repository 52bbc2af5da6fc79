"""The one viewer of a run. The browser draws it, with the scripts in render/run/script."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.core.events import Slot
from reflection.models.request import Live
from reflection.render.document import views
from reflection.render.run import overview, viewer
from reflection.runs.run import Run
from reflection.viewer.shell import frame
from reflection.viewer.widgets.component import Component

Opening = Literal["changes", "worst finding", "replay"]
_SCRIPT = viewer.script(*viewer.SCRIPTS, "typed", "editor", "comments", "keys", "decision", "component")
_component = Component("viewer", _SCRIPT)
_markup = Component("markup", viewer.script("dom", "markup"))
_NO_RUN = json.dumps({"id": "", "steps": [], "pairs": {}, "chart": ""})


def _nothing() -> None:
    """A component keeps only the state that it has a callback for."""


def header(run: Run) -> DeltaGenerator:
    """Draws the question, and gives the place beside it for buttons."""
    with st.container(horizontal=True, vertical_alignment="top"):
        st.container().html(overview.question(run))
        return frame.row(width="content", gap="xsmall")


def rendered(markup: str, key: str) -> None:
    """For HTML that holds an answer or a chart, as `st.html` drops formulas and lines."""
    _markup(key=f"rendered-{key}", data={"markup": markup})


def show(
    run: Run | None,
    key: str,
    *,
    live: Mapping[Slot, Live] | None = None,
    opening: Opening = "changes",
    scores: bool = True,
    decision: viewer.Json | None = None,
    on_press: Callable[[], None] = _nothing,
) -> None:
    """`live` is the text that is still streaming. With a `decision`, its buttons are drawn too."""
    asked = st.session_state.get(key) or {}
    view = _view(run, len(run.events), scores) if run else _NO_RUN
    data = {"name": key, "view": view, "opening": opening, "pairs": _wanted(run, asked.get("wanted"))}
    if decision:
        data["decision"] = {**decision, "preview": _preview(run, asked.get("typed"))}
    _component(
        key=key, data=data, on_press_change=on_press, on_wanted_change=_nothing, on_typed_change=_nothing
    )
    if run and run.stop_reason is None:  # apart, as a browser is not sent the same large message twice
        _component(key=f"unseen-{key}", data={"name": key, "live": viewer.streams(run, live or {})})


def unsaved_overrides(runs: Sequence[Run], owner: str) -> list[str]:
    """The ids of those for which this browser holds one."""
    edited: list[str] = (st.session_state.get("unseen-edits") or {}).get("edited") or []
    data = {"listed": [run.id for run in runs], "owner": owner, "edited": edited}
    _component(key="unseen-edits", data=data, on_edited_change=_nothing)
    return edited


@lru_cache(maxsize=32)
def _view(run: Run, event_count: int, scores: bool) -> str:
    return json.dumps(viewer.view(run, scores=scores))


def _steps(run: Run | None, asked: dict[str, Any] | None) -> dict[int, viewer.Step]:
    return dict(enumerate(viewer.steps(run), 1)) if run and asked and asked["run"] == run.id else {}


def _wanted(run: Run | None, asked: dict[str, Any] | None) -> viewer.Json:
    steps = _steps(run, asked)
    old, new = asked["pair"] if asked else (0, 0)
    return {f"{old}-{new}": viewer.pair(steps[old], steps[new])} if old in steps and new in steps else {}


def _preview(run: Run | None, typed: dict[str, Any] | None) -> viewer.Json | None:
    if not typed:
        return None
    step = _steps(run, typed).get(typed["number"])
    changes = views.compared(step.text if step else "", typed["text"]).changes
    return {"text": typed["text"], "changes": changes}
