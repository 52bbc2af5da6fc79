"""Taking an experiment to its end, as its one owner."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, Literal
from uuid import uuid4

from reflection.core.events import Called
from reflection.critics.judging.case import together
from reflection.errors import BadInput
from reflection.lab.datasets import Row
from reflection.lab.experiments.attempts import Attempts
from reflection.lab.experiments.cells import Spend, digest
from reflection.lab.experiments.plan import Plan, require_ready
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.service.jobs.lease import BEAT_SECONDS, Owner, in_store
from reflection.service.jobs.sweep import Kind
from reflection.store import experiment_rows, experiments
from reflection.store.database import Database, database
from reflection.store.experiment_rows import StoredCell
from reflection.store.experiments import Experiment
from reflection.store.leases import EXPERIMENTS, Holder

_MOST_FAILURES_IN_A_ROW = 20
Report = Callable[[Experiment], None]


def plan_of(experiment: Experiment) -> Plan:
    return Plan.model_validate_json(experiment.plan)


def create(name: str, plan: Plan, rows: Sequence[Row]) -> str:
    require_ready(plan)
    experiment_id = uuid4().hex[:12]
    name = "".join(filter(str.isprintable, name))[:200]
    data = (json.dumps(asdict(row)) for row in rows)
    experiments.create(
        database(), experiment_id, "app" if plan.app else "cli", name, plan.model_dump_json(), data
    )
    return experiment_id


def reopen(
    experiment: Experiment, plan: Plan, origin: Literal["app", "cli"], *, has_key: bool = False
) -> None:
    """Let it go on, perhaps under a new cap. Failed rows are tried again."""
    if plan.own_key and not has_key:
        raise BadInput(
            "This experiment was given its key as an argument, and keys are not stored; "
            f"give it again: reflection experiment --resume {experiment.id} --api-key KEY."
        )
    if experiment.state == "capped" and plan.cap.reached(experiment.tokens, experiment.cost):
        raise BadInput("This experiment has reached its spending cap; raise the cap to go on.")
    experiments.reopen(database(), experiment.id, origin, plan.model_dump_json())


def launch(experiment_id: str) -> None:
    EXPERIMENT.start(experiment_id)


async def finish(experiment_id: str, keys: Mapping[str, str], report: Report | None = None) -> None:
    """Run it here. While another owner is alive, or until a dead one's lease is out, this waits."""
    db = database()
    while not await _take(db, experiment_id, keys, report):
        experiment = await in_store(db, lambda: experiments.get(db, experiment_id))
        if experiment.state != "running":
            return
        if report:
            report(experiment)
        await asyncio.sleep(BEAT_SECONDS)


async def _take(db: Database, experiment_id: str, keys: Mapping[str, str], report: Report | None) -> bool:
    if not await in_store(db, (holder := Holder(db, EXPERIMENTS, experiment_id)).claim):
        return False
    experiment = await in_store(db, lambda: experiments.get(db, experiment_id))
    tokens, cost = await in_store(db, lambda: experiments.spent(db, experiment_id))
    runner = _Runner(holder, experiment, keys, Spend(tokens=tokens, cost=cost))
    if report:
        runner.on_beat = lambda: report(experiments.get(db, experiment_id))
    await runner.run(runner.work)
    return True


EXPERIMENT = Kind(
    lambda db: EXPERIMENTS.abandoned(db, ["app"], 100), lambda db, given: _take(db, given, {}, None)
)


class _Runner(Owner):
    def __init__(self, holder: Holder, experiment: Experiment, keys: Mapping[str, str], spent: Spend) -> None:
        super().__init__(holder)
        self._db, self._id, self._keys, self._spent = holder.db, experiment.id, keys, spent
        self._plan = plan_of(experiment)
        self._began = time.monotonic() - experiment.seconds
        self._waiting: list[tuple[int, str, bool]] = []
        self._after = self._failures = 0
        self._fetching = asyncio.Lock()
        self.progress = self._progress

    def _progress(self) -> dict[str, Any]:
        seconds = time.monotonic() - self._began
        return {"tokens": self._spent.tokens, "cost": self._spent.cost, "seconds": seconds}

    async def work(self) -> None:
        await together(self._worker() for _ in range(self._plan.concurrency))

    async def _worker(self) -> None:
        while waiting := await self._next_row():
            number, data, failed_before = waiting
            self._keep_to_cap()
            attempts = Attempts(
                self._db, self._id, self._plan, self._keys, self._watch, number, Row(**json.loads(data))
            )
            outcomes = await attempts.outcomes()
            errors = [cell.error for cell, _ in outcomes if cell.error]
            cells = [
                StoredCell(number, arm, digest(answer) if answer else "", answer, cell.encode())
                for arm, (cell, answer) in enumerate(outcomes)
            ]
            await self.write(partial(experiment_rows.finish, self.holder, cells, failed=bool(errors)))
            self._failures = self._failures + (not failed_before) if len(errors) == len(cells) else 0
            if self._failures >= _MOST_FAILURES_IN_A_ROW:
                self.end("error", f"{self._failures} rows in a row failed. The last said: {errors[0]}")

    async def _next_row(self) -> tuple[int, str, bool] | None:
        async with self._fetching:
            if not self._waiting:
                self._waiting = await in_store(
                    self._db, lambda: experiment_rows.waiting(self._db, self._id, self._after, 64)
                )
            if not self._waiting:
                return None
            self._after = self._waiting[0][0]
            return self._waiting.pop(0)

    def _watch(self, journal: Journal) -> None:
        journal.on_event = self._count

    def _count(self, event: Event) -> None:
        if isinstance(event, Called):
            self._spent += Spend.of([event.call])
            self._keep_to_cap()

    def _keep_to_cap(self) -> None:
        if self._plan.cap.reached(self._spent.tokens, self._spent.cost):
            self.end("capped")
