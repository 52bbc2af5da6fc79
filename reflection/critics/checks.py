"""Rules that code measures, with no model."""

import asyncio

from reflection.checks.measures import measure, measure_callable
from reflection.critics.judging.case import Case, together
from reflection.recipes.critic_settings import Check, Checks


async def critique(case: Case, critic: Checks) -> None:
    named = zip(critic.aspect_names(), critic.checks, strict=True)
    await together(_check(case, aspect, check) for aspect, check in named if not case.has(aspect))


async def _check(case: Case, aspect: str, check: Check) -> None:
    # In a thread: a slow pattern or function must not hold up other runs, or the lease.
    if check.function:
        met, reading = await asyncio.to_thread(measure_callable, check.function, case.draft.text)
    else:
        met, reading = await asyncio.to_thread(measure, check.kind, check.value, case.draft.text)
    case.record(aspect, reading, "code", passed=met)
