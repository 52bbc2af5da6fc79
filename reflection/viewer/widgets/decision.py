"""The viewer with a person's buttons, on a run's own page and in the queue.

The browser keeps what is typed. Each press names the run and the text that were on the screen, so it needs
nothing from the session, and means the same after a restart of the app.
"""

from collections.abc import Mapping
from typing import Any, Literal

import streamlit as st

from reflection.core.events import Decision, Slot
from reflection.core.verdict import Data, Finding
from reflection.errors import Conflict, ReflectionError
from reflection.models.request import Live
from reflection.render import notes
from reflection.runs.run import Run
from reflection.service.review import deciding, reasons
from reflection.service.runs import follow_up, history
from reflection.service.runs.follow_up import send_back
from reflection.viewer.review.desk_state import desk
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import run_viewer

_KEY, _REPLY = "decision", "decision-reply"
_NO_RUN: dict[str, Any] = {"run": "", "answer": None, "decisions": 0, "own": 0, "reasons": []}


class _Press(Data):
    id: str
    action: Decision | Literal["sent back", "revise", "continue", "accept", "undo", "undo last", "skip"]
    run: str
    seen: int
    answer: str | None
    number: int  # of the draft or override on the screen
    text: str
    note: str
    comments: tuple[Finding, ...]
    dismissed: tuple[str, ...]  # the ids of notes
    replace: bool


def show(
    run: Run | None,
    *,
    live: Mapping[Slot, Live] | None = None,
    queue: bool = False,
    scores: bool = True,
    warning: str = "",
) -> None:
    """The queue adds keys, Skip and an Undo of this reviewer's last decision. A `warning` stands for the buttons."""
    reply = st.session_state.get(_REPLY, {})
    if linked := reply.pop("linked", None):
        st.query_params["run"] = linked
        st.rerun()
    offered = _offered(run, queue) if run and not warning else []
    offered += ["skip"] * (queue and bool(run or warning)) + ["undo last"] * (queue and bool(desk().decided))
    facts = {"offered": offered, "keys": queue, "reply": reply, "warning": warning, "owner": owner()}
    facts |= _facts(run, queue) if run else _NO_RUN
    opening: run_viewer.Opening = "worst finding" if queue else "changes"
    run_viewer.show(run, _KEY, live=live, opening=opening, scores=scores, decision=facts, on_press=_answer)
    if _unanswered():  # a session's first run calls no callbacks
        _answer()
        st.rerun()
    if run and run.withdrawn:
        frame.notice("The send-back that began this run was taken back, so it needs no decision.")
    if run and run.sent_to:
        frame.link_to_run(run.sent_to, "The new answer", ":material/link:")


def owner() -> str:
    """Whose typing the browser keeps."""
    return identity.reviewer() if identity.policy().sign_in else ""


def _offered(run: Run, queue: bool) -> list[str]:
    if run.stop_reason is None:
        return ["continue"] * run.paused
    can_revise = run.drafts and follow_up.can_go_on(run)
    is_asked_for = queue or run.state == "awaiting_review"
    possible = {
        "approved": run.answer,
        "edit": True,
        "rejected": True,
        "sent back": can_revise and is_asked_for,
        "revise": can_revise and not is_asked_for,
        "undo": run.review and not queue,
    }
    return [action for action, is_possible in possible.items() if is_possible and not run.withdrawn]


def _facts(run: Run, queue: bool) -> dict[str, Any]:
    return {
        "run": run.id,
        "answer": run.answer,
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
        reply |= {"problem": str(conflict), "collided": press.action not in ("continue", "accept")}
    except ReflectionError as error:
        reply |= {"problem": f"Nothing was recorded. {error}"}


def _act(press: _Press) -> dict[str, Any]:
    who = identity.reviewer()
    if press.action == "skip":
        desk().skip(press.run)
        return {}
    if press.action == "undo" or press.action == "undo last":
        run_id, seen = (press.run, press.seen) if press.action == "undo" else desk().take_last()
        undone = history.get_run(run_id).review
        run = deciding.undo(run_id, reviewer=who, seen=seen, replace=press.replace)
        desk().undid(run, reopen=press.action == "undo last")
        return {"undone": {"run": run_id, "note": undone.note if undone and undone.reviewer == who else ""}}
    run = history.get_run(press.run)
    if press.action == "continue":
        follow_up.go_on(run, _feedback(run, press))
        return {"recorded": True}
    if press.action == "revise":
        linked = follow_up.revise_again(run, _feedback(run, press), identity.rights())
        return {"recorded": True, "linked": linked}
    if press.action == "accept":
        follow_up.end_at(run, _feedback(run, press))
        is_edited = press.text != run.drafts[-1].text
        return _decide(run, press, "overridden" if is_edited else "approved")
    deciding.require_seen(run, press.seen)
    deciding.require_shown(run, press.answer)
    if not press.replace:
        deciding.require_no_objection(run, approves=press.action == "approved", reviewer=who)
    return _decide(run, press, press.action)


def _decide(run: Run, press: _Press, decision: Decision | Literal["sent back"]) -> dict[str, Any]:
    who = identity.reviewer()
    if decision == "sent back":
        run = send_back(run.id, press.note, reviewer=who, seen=press.seen, feedback=_feedback(run, press))
    else:
        run = deciding.review(
            run.id, decision, text=press.text, note=press.note, reviewer=who, seen=press.seen
        )
    desk().settled(run)
    return {"recorded": True}


def _feedback(run: Run, press: _Press) -> follow_up.Feedback:
    """Feedback on an override goes on from the best draft, with the override as its edit."""
    draft = run.drafts[(press.number if press.number <= len(run.drafts) else run.best or 1) - 1]
    dismissed = [one for note in notes.of(draft) if note.id in press.dismissed for _, one in note.found]
    who = identity.reviewer()
    return follow_up.Feedback(draft.iteration, who, press.text, press.note, press.comments, tuple(dismissed))
