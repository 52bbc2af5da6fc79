"""Every kind of work that an app or a worker sees to by itself."""

from concurrent.futures import Future

from reflection.lab.experiments.runner import EXPERIMENT
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.service.jobs import engine, sweep
from reflection.service.runs.background import BATCH_RUN, RUN

KINDS = (RUN, BATCH_RUN, EXPERIMENT, TRIAL.kind, IMPROVE.kind)


def start() -> Future[None]:
    return engine.spawn(sweep.sweep(KINDS))


def shared_database() -> str:
    return sweep.shared_database(RUN)
