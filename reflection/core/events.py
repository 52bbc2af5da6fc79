"""The events of a run. Everything else that is known about a run is computed from them."""

import json
import time
from typing import Any, Literal, NamedTuple

from pydantic import Field

from reflection.core.task import Message as Message
from reflection.core.verdict import Data, Finding, Verdict
from reflection.text.encoding import storable

Decision = Literal["approved", "overridden", "rejected"]
StopReason = Literal[
    "approved", "critic_failed", "max_iterations", "no_change", "plateau", "budget", "cancelled", "error"
]
RequestKind = Literal["fact", "calculation", "writing", "open"]
OWN_ANSWER = "judge"  # stands as the critic of a critic's own answer, whose aspect is the model


class Slot(NamedTuple):
    """Whose call this is. The writer's has no critic and no aspect."""

    iteration: int
    critic: str = ""
    aspect: str = ""


class Call(Data):
    """One request to a model, and what came of it."""

    endpoint: str
    model: str
    messages: tuple[Message, ...]
    settings: dict[str, Any] = Field(default_factory=dict)  # what was really sent beside the messages
    reply: str = ""
    reasoning: str = ""
    tool_calls: tuple[dict[str, Any], ...] = ()
    odds: dict[str, float] = Field(default_factory=dict)  # the likeliest first tokens, if they were asked for
    cut: bool = False  # the reply hit a token limit
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    cost: float | None = None  # US dollars; None where the price is unknown
    seconds: float = 0
    notes: tuple[str, ...] = ()
    error: str | None = None


class Lesson(Data):
    run_id: str
    text: str


class BaseEvent(Data):
    version: Literal[1] = 1
    kind: str
    iteration: int = 0
    critic: str = ""
    aspect: str = ""
    attempt: int = 0
    at: float = Field(default_factory=time.time)
    inherited: bool = False  # copied from the run that this one goes on from, and paid for there

    @property
    def key(self) -> tuple[int, str, str, str, int]:
        return (self.iteration, self.kind, self.critic, self.aspect, self.attempt)

    @property
    def slot(self) -> Slot:
        return Slot(self.iteration, self.critic, self.aspect)


class Called(BaseEvent):
    kind: Literal["called"] = "called"
    call: Call


class ToolUsed(BaseEvent):
    kind: Literal["tool_used"] = "tool_used"
    tool: str
    arguments: str
    result: str
    ok: bool
    seconds: float = 0

    @property
    def input(self) -> str:
        """The arguments as a person would read them: a single one without its JSON."""
        try:
            [value] = json.loads(self.arguments).values()
        except (ValueError, AttributeError, RecursionError):
            return self.arguments
        return storable(str(value))


class Listed(BaseEvent):
    """The checklist that was derived from the question."""

    kind: Literal["listed"] = "listed"
    items: tuple[str, ...]


class Planned(BaseEvent):
    """What the request calls for. `writing` is made from facts that the request supplies."""

    kind: Literal["planned"] = "planned"
    request: RequestKind
    parts: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()


class Drafted(BaseEvent):
    kind: Literal["drafted"] = "drafted"
    text: str
    given: bool = False
    revises: int | None = None  # the draft that the writer set out to improve
    patched: bool = False  # the writer wrote only the parts that differ
    polishes: bool = False  # the draft that it revises had passed
    borrowed: bool = False  # it is the critic's own answer, as the writer's revision was of no use


class Judged(BaseEvent):
    kind: Literal["judged"] = "judged"
    verdict: Verdict


class Synthesized(BaseEvent):
    kind: Literal["synthesized"] = "synthesized"
    text: str


class Critiqued(BaseEvent):
    """Every verdict on a draft is in."""

    kind: Literal["critiqued"] = "critiqued"


class Suggested(BaseEvent):
    """What would make a draft better, though it may pass as it is."""

    kind: Literal["suggested"] = "suggested"
    findings: tuple[Finding, ...]


class Compared(BaseEvent):
    """A polished draft, set against the one that it would replace."""

    kind: Literal["compared"] = "compared"
    against: int
    won: bool
    why: str
    margin: float | None = None  # the critic's log odds for it, added over both orders


class Commented(BaseEvent):
    """A person went through a draft's critique. The run goes on from that draft, whatever came before it."""

    kind: Literal["commented"] = "commented"
    reviewer: str = ""
    dismissed: tuple[Finding, ...] = ()  # the writer is not told these


# What the loop's steps and a person add, and another run can inherit.
Work = (
    Called | ToolUsed | Listed | Planned | Drafted | Judged | Synthesized | Critiqued | Suggested | Compared
) | Commented


class Noted(BaseEvent):
    """A warning for whoever reads the run; `aspect` names its topic, so that it is given once."""

    kind: Literal["noted"] = "noted"
    text: str


class Stopped(BaseEvent):
    kind: Literal["stopped"] = "stopped"
    reason: StopReason
    error: str | None = None


class Paused(BaseEvent):
    """The run waits for a person to go through this draft's critique."""

    kind: Literal["paused"] = "paused"


class Resumed(BaseEvent):
    kind: Literal["resumed"] = "resumed"


class Reviewed(BaseEvent):
    kind: Literal["reviewed"] = "reviewed"
    decision: Decision
    text: str
    note: str = ""
    reviewer: str = ""
    sent_to: str | None = None  # a rejection that was sent back names the run that goes on
    confirms: bool = False  # an approval of an override, which stays an override

    @property
    def outcome(self) -> str:
        return "sent back" if self.sent_to else "override approved" if self.confirms else self.decision


class Undone(BaseEvent):
    """The standing decision is taken back; the one before it, if any, stands again."""

    kind: Literal["undone"] = "undone"
    note: str = ""
    reviewer: str = ""


class Withdrawn(BaseEvent):
    """The send-back that began this run no longer stands, or with `undone`, stands again."""

    kind: Literal["withdrawn"] = "withdrawn"
    undone: bool = False


class Rated(BaseEvent):
    """A person's opinion of the verdict in this slot. None takes it back."""

    kind: Literal["marked"] = "marked"
    right: bool | None
    reviewer: str = ""
