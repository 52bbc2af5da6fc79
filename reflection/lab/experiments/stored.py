"""Finding, cancelling and deleting experiments."""

from reflection.store import experiments
from reflection.store.database import database
from reflection.store.experiments import Experiment as Experiment
from reflection.store.leases import EXPERIMENTS


def get(given: str) -> Experiment:
    """The experiment whose id is, or starts with, `given`."""
    return experiments.get(database(), given)


def newest(limit: int | None = None, offset: int = 0) -> list[Experiment]:
    return experiments.newest(database(), limit, offset)


def count() -> int:
    return experiments.count(database())


def has_failed_rows(experiment_id: str) -> bool:
    return experiments.has_failed_rows(database(), experiment_id)


def cancel(experiment_id: str) -> None:
    EXPERIMENTS.cancel(database(), experiment_id)


def delete(experiment_id: str) -> None:
    experiments.delete(database(), experiment_id)
