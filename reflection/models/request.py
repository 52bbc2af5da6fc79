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


def cut_off(call: Call, role: str) -> str:
    return (
        f"The {role}'s reply was cut off after {call.output_tokens:,} tokens; "
        f"raise {role}.max_tokens in the recipe, or ask for a shorter answer."
    )
