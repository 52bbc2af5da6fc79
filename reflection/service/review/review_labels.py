"""What reviewers' decisions and ratings say about answers and verdicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from reflection.core.events import Slot
from reflection.core.verdict import Verdict
from reflection.runs.run import Run
from reflection.store import reviews, runs
from reflection.store.database import database


@dataclass(frozen=True)
class Label:
    run: Run
    answer: str
    good: bool


@dataclass(frozen=True)
class VerdictRating:
    run_id: str
    question: str
    answer: str
    iteration: int
    verdict: Verdict
    right: bool
    reviewer: str
    at: float


def review_labels(limit: int | None = None) -> list[Label]:
    """From standing decisions, latest first. An override gives two: the model's text and the reviewer's."""
    db = database()
    labels = (label for run in runs.load_many(db, reviews.reviewed(db, limit)) for label in _labels(run))
    return list(islice(labels, limit))


def _labels(run: Run) -> Iterator[Label]:
    if (review := run.review) is None:
        return
    if run.output and run.output != review.text:
        yield Label(run, run.output, good=False)
    if review.text:
        yield Label(run, review.text, good=review.decision != "rejected")


def verdict_ratings(limit: int | None = None) -> list[VerdictRating]:
    """Every verdict that a person rated right or wrong, from the run rated last."""
    db = database()
    found = (
        VerdictRating(
            run.id,
            run.question,
            draft.text,
            draft.iteration,
            verdict,
            bool(rating.right),
            rating.reviewer,
            rating.at,
        )
        for run in runs.load_many(db, reviews.rated(db))
        for draft in run.drafts
        for verdict in draft.verdicts
        if (rating := run.ratings.get(Slot(draft.iteration, verdict.critic, verdict.aspect)))
    )
    return list(islice(found, limit))
