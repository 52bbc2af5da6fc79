"""What is asked of a model, and who takes the asking. Critics import this, and so load without openai."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from reflection.core.events import Call, Message, Noted, Slot, Work
from reflection.evidence.kit import Kit
from reflection.models.choice import ModelChoice

E = TypeVar("E")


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


class EventLog(Protocol):
    live: dict[Slot, Live]

    @property
    def attempt(self) -> int: ...

    def add(self, event: Work | Noted) -> None: ...

    def all(self, kind: type[E]) -> list[E]: ...


class Calls(Protocol):
    kit: Kit
    checks_figures: bool

    @property
    def journal(self) -> EventLog: ...

    def wants_reason(self) -> bool: ...

    async def ask(
        self, slot: Slot, choice: ModelChoice, request: Request, *, whole: bool = False
    ) -> Call: ...

    async def once(self, slot: Slot, choice: ModelChoice, request: Request) -> Call: ...
