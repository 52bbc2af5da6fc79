"""What reviewers' decisions and ratings say about answers and verdicts."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from reflection.core.events import Rated
from reflection.runs.run import Run
from reflection.service.review.decision_record import reviewed_runs
from reflection.store import reviews, runs
from reflection.store.database import database


class Label(NamedTuple):
    run: Run
    answer: str
    good: bool


def review_labels(limit: int | None = None) -> list[Label]:
    """From standing decisions, latest first. An override gives two: the model's text and the reviewer's."""
    return list(islice((label for run in reviewed_runs(limit) for label in _labels(run)), limit))


def _labels(run: Run) -> Iterator[Label]:
    if (review := run.review) is None:
        return
    if run.output and run.output != review.text:
        yield Label(run, run.output, good=False)
    if review.text:
        yield Label(run, review.text, good=review.decision != "rejected")


def verdict_ratings(limit: int | None = None) -> list[tuple[Run, Rated]]:
    """Every rating of a verdict as right or wrong, from the run rated last."""
    rated = runs.load_many(database(), reviews.rated(database()))
    return list(islice(((run, rating) for run in rated for rating in run.ratings.values()), limit))
