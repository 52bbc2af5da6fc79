"""Reading a judge's reply. Nothing here raises: an unreadable reply has no score, and a reason."""

from collections.abc import Sequence
from typing import Any

from reflection.core.verdict import Reading
from reflection.critics.judging.reading import prose, structured
from reflection.critics.judging.reading.objects import find_objects
from reflection.critics.judging.reading.score_notation import Unreadable
from reflection.text.words import strip_reasoning

__all__ = ["read_json", "read_json_aspects", "read_object", "read_principle", "read_text"]

MAX_REPLY_CHARS = 60_000


def read_json(reply: str) -> Reading:
    """A reply that was asked for as a JSON verdict."""
    try:
        return structured.read_verdict(_body(reply))
    except Unreadable as fault:
        return fault.reading


def read_json_aspects(reply: str, aspects: Sequence[str]) -> dict[str, Reading]:
    """A reply that was asked to hold a JSON verdict under each aspect's name."""
    try:
        return structured.read_aspects(_body(reply), aspects)
    except Unreadable as fault:
        return dict.fromkeys(aspects, fault.reading)


def read_text(reply: str) -> Reading:
    """A reply to the user's own prompt: a labelled score, else APPROVED, else feedback that fails."""
    try:
        body = _body(reply)
        return structured.read_closing_verdict(body) or prose.read_feedback(body)
    except Unreadable as fault:
        return fault.reading


def read_principle(reply: str) -> Reading:
    """As `read_text`, but a leading YES means violated and a leading NO means kept."""
    try:
        body = _body(reply)
        return structured.read_closing_verdict(body) or prose.read_yes_no(body) or prose.read_feedback(body)
    except Unreadable as fault:
        return fault.reading


def read_object(reply: str) -> dict[str, Any] | None:
    """The reply's one JSON object, mended if need be. None if there is none, several, or a cut-off one."""
    try:
        found = find_objects(_body(reply))
    except Unreadable:
        return None
    values = [item.value for item in found if not item.in_sentence] or [item.value for item in found]
    return values[0] if values and all(value == values[0] for value in values[1:]) else None


def _body(reply: str) -> str:
    body, reasoning = strip_reasoning(reply)
    body = body.strip("\ufeff\u200b").strip()
    if not body:
        raise Unreadable("The reply held reasoning but no verdict." if reasoning else "The reply was empty.")
    if len(body) > MAX_REPLY_CHARS:
        raise Unreadable(f"The reply was over {MAX_REPLY_CHARS:,} characters long. Keep it short.")
    return body
