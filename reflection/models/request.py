"""What is asked of a model. Critics import this, and so load without the openai package."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reflection.core.events import Call, Message


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    odds: bool = False  # ask how likely each first token was
    strict: bool = True  # of the schema
    tool_choice: str | dict[str, Any] | None = None
    one_tool_call: bool = False
    tag: str = ""  # the answer is asked for between this, such as <answer>, and its closing twin
    callers: bool = False  # its schema or tools are a caller's, so a refusal says nothing of other requests


@dataclass
class Live:
    """A call in flight."""

    text: str = ""
    waiting: str = ""  # why nothing is arriving
    progress: float | None = None


def cut_off(call: Call, role: str) -> str:
    return (
        f"The {role}'s reply was cut off after {call.output_tokens:,} tokens; "
        f"raise {role}.max_tokens in the recipe, or ask for a shorter answer."
    )
