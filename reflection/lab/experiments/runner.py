"""Starting an experiment, and taking its rows through its arms."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Literal

from reflection.core.events import Called
from reflection.critics.judging.case import together
from reflection.errors import BadInput
from reflection.lab.datasets import Row
from reflection.lab.experiments.plan import Plan
from reflection.lab.experiments.row_runs import RowRuns
from reflection.lab.experiments.stored import CELLS, KIND, ROWS, Experiment, Spend
from reflection.runs.events import Event
from reflection.service.jobs.stepwise import Steps, Stepwise
from reflection.service.runs.start import new_run
from reflection.store import jobs

_MOST_FAILURES_IN_A_ROW = 20


def create(name: str, plan: Plan, rows: Sequence[Row]) -> str:
    """Raises if a recipe's documents, tools or endpoints are missing."""
    for recipe in plan.recipes:
        new_run("?", recipe, rights=plan.rights, experiment=True)
    name, inputs = "".join(filter(str.isprintable, name))[:200], {ROWS: json.dumps(list(map(asdict, rows)))}
    return EXPERIMENT.create(name, plan.model_dump_json(), len(rows), "app" if plan.app else "cli", **inputs)


def resume(
    experiment: Experiment, plan: Plan, origin: Literal["app", "cli"], *, has_key: bool = False
) -> None:
    """Let it go on, perhaps under a new cap. Failed rows are tried again."""
    if plan.own_key and not has_key:
        raise BadInput(
            "This experiment was given its key as an argument, and keys are not stored; "
            f"give it again: reflection experiment --resume {experiment.id} --api-key KEY."
        )
    if experiment.state == "capped" and experiment.spent.reaches(plan.cap):
        raise BadInput("This experiment has reached its spending cap; raise the cap to go on.")
    failed = experiment.failed_rows()
    plan = plan.model_copy(update={"failed_before": plan.failed_before.union(failed)})
    EXPERIMENT.resume(experiment.id, origin, plan.model_dump_json(), [f"{CELLS}{row}" for row in failed])


async def finish(
    experiment_id: str, keys: Mapping[str, str], report: Callable[[], None] | None = None
) -> None:
    """In this process, which alone has the keys."""
    await replace(EXPERIMENT, work=partial(_work, keys=keys)).finish(experiment_id, report)


async def _work(steps: Steps, keys: Mapping[str, str]) -> None:
    db, experiment = steps.holder.db, Experiment(**vars(steps.job))
    plan = Plan.model_validate_json(steps.plan)
    rows, finished = await asyncio.to_thread(experiment.rows), await asyncio.to_thread(experiment.cells)
    waiting = (number for number in rows if number not in finished)
    spent = Spend(0, *await asyncio.to_thread(jobs.spent, db, experiment.id))
    began, failures = time.monotonic() - experiment.spent.seconds, 0
    steps.note = lambda: json.dumps(
        {"tokens": spent.tokens, "cost": spent.cost, "seconds": time.monotonic() - began}
    )

    def count(event: Event) -> None:
        nonlocal spent
        if isinstance(event, Called):
            spent += Spend.of([event.call])
            if spent.reaches(plan.cap):
                steps.end("capped")

    async def worker() -> None:
        nonlocal failures
        for number in waiting:
            if spent.reaches(plan.cap):
                steps.end("capped")
                return
            cells = await RowRuns(db, experiment.id, plan, keys, count, number, rows[number]).cells()
            await steps.save({f"{CELLS}{number}": json.dumps(list(map(asdict, cells)))})
            failures = failures + (number not in plan.failed_before) if all(c.error for c in cells) else 0
            if failures >= _MOST_FAILURES_IN_A_ROW:
                steps.end("error", f"{failures} rows in a row failed. The last said: {cells[0].error}")

    await together(worker() for _ in range(plan.concurrency))


EXPERIMENT = Stepwise(KIND, partial(_work, keys={}))
