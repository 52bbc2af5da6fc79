"""What a critic needs of the run that it works for: calls to models, and a record of events."""

from typing import Protocol, TypeVar

from reflection.core.events import Call, Noted, Slot, Work
from reflection.evidence.kit import Kit
from reflection.models.choice import ModelChoice
from reflection.models.request import Live, Request

E = TypeVar("E")


class EventLog(Protocol):
    live: dict[Slot, Live]

    @property
    def attempt(self) -> int: ...

    def add(self, event: Work | Noted) -> None: ...

    def all(self, kind: type[E]) -> list[E]: ...


class Calls(Protocol):
    kit: Kit

    @property
    def journal(self) -> EventLog: ...

    def wants_reason(self) -> bool: ...

    async def ask(
        self, slot: Slot, choice: ModelChoice, request: Request, *, whole: bool = False
    ) -> Call: ...

    async def once(self, slot: Slot, choice: ModelChoice, request: Request) -> Call: ...
