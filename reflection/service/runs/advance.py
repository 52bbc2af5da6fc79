"""The one way a run moves on, whoever began it: under a lease, if it is stored."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from reflection.core.draft import Draft
from reflection.core.events import Called, Drafted, Resumed, Stopped
from reflection.errors import BadInput, Conflict, ModelError, NotFound, StoreError
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.models.own_writer import OwnWriter
from reflection.models.request import Live
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.feed import spans, webhook
from reflection.service.jobs.lease import Lease, describe, in_store, supervise
from reflection.service.knowledge import evidence, lessons
from reflection.store import runs
from reflection.store.database import Database, database
from reflection.store.leases import RUNS, Holder

T = TypeVar("T")
Watcher = Callable[[Journal], None]
_MAX_RESUMES = 3  # in a row, with nothing gained


class LeasedJournal(Journal):
    """Stores its run, for as long as it holds the lease."""

    def __init__(self, holder: Holder, run: Run) -> None:
        super().__init__(run)
        self._holder, self._lease = holder, Lease(holder)
        self._stored = len(run.events)
        self._streamed: list[Live] = []
        self._turn, self._appending = asyncio.Lock(), threading.Lock()
        self._in_doubt = False  # the last write failed, perhaps after its commit

    @classmethod
    async def create(cls, db: Database, run: Run, origin: runs.Origin) -> "LeasedJournal":
        holder = Holder(db, RUNS, run.id)
        await in_store(db, lambda: runs.create(db, run, origin, holder.owner))
        return cls(holder, run)

    @classmethod
    async def claim(cls, db: Database, run_id: str) -> "LeasedJournal | None":
        """The run's journal, or None while another owner is alive."""
        holder = Holder(db, RUNS, run_id)
        run = await in_store(db, lambda: runs.load(db, run_id) if holder.claim(ended_too=True) else None)
        return cls(holder, run) if run else None

    async def release(self) -> None:
        await self._lease.write(lambda: self._holder.update({"live": None}, last=True))

    async def saved(self) -> None:
        wanted = len(self.run.events)
        while self._stored < wanted:
            async with self._turn:
                if self._stored < wanted:
                    await self._write()

    async def stop_requested(self) -> None:
        await self._lease.heartbeat(
            self._beat, lambda: self._stored < len(self.run.events) or self._streams() != self._streamed
        )

    async def _beat(self) -> None:
        if not self._turn.locked() and self.run.state == "running":
            async with self._turn:
                await self._write()

    def _streams(self) -> list[Live]:
        return [stream for stream in self.live.values() if stream.text or stream.waiting]

    async def _write(self) -> None:
        change, live = runs.Change.of(self.run, self._stored), runs.encode_live(self.live)
        self._streamed = [replace(stream) for stream in self._streams()]
        await self._lease.write(lambda: self._append(change, live))

    def _append(self, change: runs.Change, live: str) -> bool:
        """On the store's thread, which goes on, and counts what it stored, even if its caller is cancelled."""
        with self._appending:
            if change.position != self._stored:
                return False  # a cancelled caller's write came first; `saved` looks again
            again, self._in_doubt = self._in_doubt, True
            stop_requested = runs.append(self._holder, change, live, again=again)
            self._stored, self._in_doubt = self._stored + len(change.events), False
            return stop_requested


async def advance(
    journal: Journal, keys: Mapping[str, str] | None = None, writer: OwnWriter | None = None
) -> Run:
    """Take a run to its end, or its next pause. Being cancelled, or asked to stop, ends it as cancelled."""
    run, caller, is_stored = journal.run, Caller(journal, keys, writer), isinstance(journal, LeasedJournal)

    async def close(fault: Exception | None) -> None:
        if isinstance(fault, Conflict | StoreError):
            raise fault
        if not (run.paused or run.stop_reason):
            steps.stop(caller, "error" if fault else "cancelled", describe(fault) if fault else None)
        # The end is stored even if a cancel comes now. Nobody is left then to hear of a fault.
        ending = asyncio.create_task(journal.saved())
        ending.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(ending)
        if not run.paused:
            spans.export(run)
        if is_stored and not run.paused:
            webhook.nudge(run)

    await supervise(close, _work(caller), journal.stop_requested())
    if is_stored and run.recipe.lessons and run.stop_reason:
        await asyncio.to_thread(lessons.learn, run)
    return run


async def take_step(run: Run, step: Callable[[Caller], Awaitable[T]]) -> T | None:
    """One step of a run that is not stored. A failed call ends the run, and gives None."""
    caller = Caller(Journal(run))
    await _equip(caller)
    try:
        return await step(caller)
    except ModelError as error:
        steps.stop(caller, "error", str(error))
        return None


async def _equip(caller: Caller) -> None:
    if evidence.needs_kit(caller.journal.run.recipe):
        caller.kit = await asyncio.to_thread(evidence.kit_of, caller.journal.run)


async def _work(caller: Caller) -> None:
    run = caller.journal.run
    if resumes := _fruitless_resumes(run):
        await caller.journal.saved()  # so that it counts, should this process die at once
    if resumes > _MAX_RESUMES:
        error = f"Its process ended {resumes} times in a row at the same step, so it is not resumed again."
        return steps.stop(caller, "error", error)
    await _equip(caller)
    if run.started.rival and run.started.parent and not run.drafts:
        first = await _first_draft(run.started.parent)
        if first is None:
            return steps.stop(
                caller, "error", "The first draft, which all strategies share, was not written."
            )
        caller.journal.add(Drafted(iteration=1, text=first.text, given=first.given, inherited=True))
    return await steps.run_loop(caller)


def _fruitless_resumes(run: Run) -> int:
    count = 0
    for event in run.events:
        if isinstance(event, Drafted | Stopped) or (isinstance(event, Called) and not event.call.error):
            count = 0
        count += isinstance(event, Resumed)
    return count


async def _first_draft(run_id: str) -> Draft | None:
    """Waits for it, as any process may be writing it."""
    db = database()
    with suppress(NotFound):
        while True:
            run = await in_store(db, lambda: runs.load(db, run_id))
            if run.drafts or run.stop_reason:
                return next(iter(run.drafts), None)
            await asyncio.sleep(0.2)
    return None


def is_running(run: Run) -> bool:
    return run.state == "running"


def can_resume(run: Run) -> bool:
    return not run.stop_reason or run.failed


async def take_over(
    db: Database, run_id: str, wanted: Callable[[Run], bool] = is_running
) -> LeasedJournal | None:
    """The journal of a run that nobody owns and that is `wanted`; else None."""
    journal = await LeasedJournal.claim(db, run_id)
    if journal is None:
        return None
    if not wanted(journal.run):
        await journal.release()
        return None
    journal.add(Resumed(attempt=journal.attempt + 1))
    return journal


def require_resumable(run: Run, *, has_key: bool = False) -> None:
    if run.holds_functions:
        raise BadInput(
            f"Run {run.id} holds Python functions that only its own program had; start it again from there."
        )
    if run.started.own_key and not has_key:
        raise BadInput(
            f"Run {run.id} was given its key as an argument, and keys are not stored; "
            "give it again: reflection resume ID --api-key KEY."
        )


async def resume(
    run_id: str, keys: Mapping[str, str], watch: Watcher | None = None, db: Database | None = None
) -> Run:
    """Finish a run here. While its owner is alive, or until a dead one's lease is out, this waits."""
    db, wanted = db or database(), can_resume
    while True:
        run = await in_store(db, lambda: runs.load(db, run_id))
        if not wanted(run):
            return run
        require_resumable(run, has_key=bool(keys))
        if journal := await take_over(db, run_id, wanted):
            if watch:
                watch(journal)
            return await advance(journal, keys)
        wanted = is_running
        await asyncio.sleep(0.25)


async def cancel(db: Database, run_id: str) -> None:
    """Ask the owner to stop; if there is none, close the run from here."""
    await in_store(db, lambda: runs.request_stop(db, run_id))
    if journal := await take_over(db, run_id, lambda run: not run.stop_reason):
        steps.stop(Caller(journal), "cancelled")
        await journal.saved()
