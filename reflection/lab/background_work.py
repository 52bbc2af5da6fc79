"""Every kind of work that an app or a worker sees to by itself."""

import asyncio
from concurrent.futures import Future

from reflection.lab.experiments.runner import EXPERIMENT
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.playground.attempts import ATTEMPT
from reflection.service.feed import webhook
from reflection.service.jobs import engine, sweep
from reflection.service.runs.background import BATCH_RUN, RUN

KINDS = (RUN, BATCH_RUN, EXPERIMENT.kind, ATTEMPT.kind, IMPROVE.kind)


def start() -> Future[None]:
    return engine.spawn(_work())


async def _work() -> None:
    await asyncio.gather(sweep.sweep(KINDS), webhook.keep_sending())


def shared_database() -> str:
    return sweep.shared_database(RUN)
