"""A run's calls: each is journalled, and one that was already answered is not made again."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache

from reflection.core.events import Call, Called, Noted, Slot
from reflection.errors import BadInput, ModelError
from reflection.evidence.kit import Kit
from reflection.models.choice import ModelChoice
from reflection.models.client import RETRY_SECONDS, Exchange, find_access
from reflection.models.own_writer import OwnExchange, OwnWriter
from reflection.models.request import Live, Request, cut_off
from reflection.runs.journal import Journal


class Caller:
    checks_figures = True

    def __init__(
        self, journal: Journal, keys: Mapping[str, str] | None = None, writer: OwnWriter | None = None
    ) -> None:
        self.journal, self._writer = journal, writer
        self.kit = Kit()
        self._access = cache(lambda name: find_access(name, keys or {}))
        self._asked: Counter[Slot] = Counter()
        self._turns: defaultdict[Slot, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failures: dict[tuple[Slot, int], ModelError] = {}

    def wants_reason(self) -> bool:
        """Asked before a call that explains a verdict and can't change it."""
        return True

    async def once(self, slot: Slot, choice: ModelChoice, request: Request) -> Call:
        """One call for all who ask in this run. If it fails, it fails for all of a draft's critics."""
        run = self.journal.run
        async with self._turns[slot]:
            if answered := [e.call for e in run.all(Called) if e.slot == slot and not e.call.error]:
                return answered[0]
            if failure := self._failures.get((slot, len(run.drafts))):
                raise failure
            try:
                return await self.ask(slot, choice, request)
            except ModelError as error:
                self._failures[slot, len(run.drafts)] = error
                raise

    async def ask(self, slot: Slot, choice: ModelChoice, request: Request, *, whole: bool = False) -> Call:
        """The next call in this slot. With `whole`, an empty or cut reply is a failure."""
        earlier = [event.call for event in self.journal.run.all(Called) if event.slot == slot]
        answered = [call for call in earlier if not call.error]
        self._asked[slot] += 1
        if self._asked[slot] <= len(answered):
            return answered[self._asked[slot] - 1]
        await self.journal.saved()
        return await self.call_model(slot, len(earlier), choice, request, whole)

    async def call_model(
        self, slot: Slot, attempt: int, choice: ModelChoice, request: Request, whole: bool
    ) -> Call:
        live = Live()
        try:
            exchange = (
                OwnExchange(self._writer, request)
                if self._writer and not slot.critic
                else Exchange(choice, request, live, self._access(choice.endpoint))
            )
        except BadInput as error:
            raise ModelError(str(error), setup=True) from None
        self.journal.live[slot] = live
        try:
            call = await exchange.complete(self._patience(), batch=bool(self.journal.run.started.batch))
            if whole:
                _require_whole(call, "critic" if slot.critic else "writer")
        except (ModelError, asyncio.CancelledError) as error:
            self._keep(slot, attempt, exchange.record(str(error) or "Interrupted."))
            raise
        self._keep(slot, attempt, call)
        return call

    def _keep(self, slot: Slot, attempt: int, call: Call) -> None:
        del self.journal.live[slot]
        self.journal.add(Called(**slot._asdict(), attempt=attempt, call=call))
        if call.cost is None and self.journal.run.recipe.budget.cost:
            text = (
                f"The price of {call.model} is unknown, so the cost budget can't count it; set one on Models."
            )
            self.journal.add(Noted(aspect="price", text=text))

    def _patience(self) -> float:
        run = self.journal.run
        if not (limit := run.recipe.budget.seconds):
            return RETRY_SECONDS
        return min(RETRY_SECONDS, limit - run.seconds - (time.time() - run.events[-1].at))


def _require_whole(call: Call, role: str) -> None:
    if call.cut:
        raise ModelError(cut_off(call, role))
    if not call.reply.strip() and not call.tool_calls:
        raise ModelError(f"{call.model} sent an empty reply; try again or use another model.")
