"""The decision on a run, on its own page and in the queue.

The browser draws it (decision.js) and keeps what is typed. Each press names the run and the text that were on
the screen, so it needs nothing from the session, and means the same after a restart of the app.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from reflection.core.events import Decision, Reviewed
from reflection.errors import Conflict, ReflectionError
from reflection.render.run import review as screen
from reflection.runs.run import Run
from reflection.service.review import deciding, reasons
from reflection.service.review.send_back import send_back
from reflection.service.runs import follow_up, history
from reflection.viewer.review.desk_state import desk
from reflection.viewer.shell import frame, identity

_KEY, _REPLY = "decision", "decision-reply"
_JS, _CSS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".js", ".css"))
_component = st.components.v2.component("decision", js=_JS, css=_CSS, isolate_styles=False)


@dataclass(frozen=True)
class _Press:
    id: str
    action: Decision | Literal["sent back", "undo", "undo last", "skip"]
    run: str
    seen: int
    answer: str | None
    text: str
    note: str
    replace: bool


def show(run: Run | None, *, queue: bool = False) -> None:
    """The queue adds keys, Skip and an Undo of this reviewer's last decision, which it offers with no run too."""
    data = _facts(run, queue) if run else {"offered": ["undo last"] if desk().decided else []}
    data |= {"keys": queue, "reply": st.session_state.get(_REPLY)}
    result = _component(key=_KEY, data=data, on_press_change=_answer, on_typed_change=lambda: None)
    if _unanswered():  # a session's first run calls no callbacks
        _answer()
        st.rerun()
    if run and run.output and result["typed"] and result["typed"]["run"] == run.id:
        st.html(screen.changes(run, result["typed"]["text"]))
    if run and run.withdrawn:
        frame.notice("The send-back that began this run was taken back, so it needs no decision.")
    if run and run.sent_to:
        linked = {"run": run.sent_to}
        st.page_link(frame.REFLECT_PAGE, label="The new answer", icon=":material/link:", query_params=linked)


def _facts(run: Run, queue: bool) -> dict[str, Any]:
    texts, start = {f"Draft {draft.iteration}": draft.text for draft in run.drafts}, f"Draft {run.best}"
    if overrides := [made.text for made in run.all(Reviewed) if made.decision == "overridden"]:
        texts[start := "Last override"] = (
            run.answer if run.answer and run.answer != run.output else overrides[-1]
        )
    if not texts:
        texts[start := "Your own"] = ""
    offered = {
        "approved": run.answer and not run.withdrawn,
        "edit": not run.withdrawn,
        "rejected": not run.withdrawn,
        "sent back": run.drafts and follow_up.can_go_on(run) and not run.withdrawn,
        "undo": run.review and not queue,
        "skip": queue,
        "undo last": queue and desk().decided,
    }
    return {
        "run": run.id,
        "owner": identity.reviewer() if identity.policy().sign_in else "",
        "answer": run.answer,
        "texts": texts,
        "start": start,
        "offered": [action for action, possible in offered.items() if possible],
        "standing": run.review and ("approved" if run.review.confirms else run.review.outcome),
        "decisions": len(run.decisions),
        "own": desk().written.get(run.id, 0),
        "reasons": reasons.current() if queue and not run.withdrawn else [],
        "news": deciding.last_decision(run),
    }


def _unanswered() -> _Press | None:
    sent = st.session_state[_KEY].get("press")
    return _Press(**sent) if sent and sent["id"] != st.session_state.get(_REPLY, {}).get("id") else None


def _answer() -> None:
    if not (press := _unanswered()):
        return
    reply: dict[str, Any] = {"id": press.id}
    st.session_state[_REPLY] = reply
    try:
        reply |= _act(press)
    except Conflict as conflict:
        reply |= {"problem": str(conflict), "collided": True}
    except ReflectionError as error:
        reply |= {"problem": f"Nothing was recorded. {error}"}


def _act(press: _Press) -> dict[str, Any]:
    who = identity.reviewer()
    if press.action == "skip":
        desk().skip(press.run)
        return {}
    if press.action in ("undo", "undo last"):
        run_id, seen = (press.run, press.seen) if press.action == "undo" else desk().take_last()
        undone = history.get_run(run_id).review
        desk().undid(
            deciding.undo(run_id, reviewer=who, seen=seen, replace=press.replace),
            reopen=press.action == "undo last",
        )
        return {"undone": {"run": run_id, "note": undone.note if undone and undone.reviewer == who else ""}}
    run = history.get_run(press.run)
    deciding.require_seen(run, press.seen)
    deciding.require_shown(run, press.answer)
    if not press.replace:
        deciding.require_no_objection(run, approves=press.action == "approved", reviewer=who)
    if press.action == "sent back":
        run = send_back(run.id, press.note, reviewer=who, seen=press.seen)
    else:
        run = deciding.review(
            run.id, press.action, text=press.text, note=press.note, reviewer=who, seen=press.seen
        )
    desk().settled(run)
    return {"recorded": True}
