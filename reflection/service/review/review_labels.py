"""What reviewers' decisions and marks say about answers and verdicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from reflection.core.verdict import Verdict
from reflection.runs.run import Run
from reflection.store import reviews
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
    labels = (label for run in reviews.load_many(db, reviews.reviewed(db, limit)) for label in _labels(run))
    return list(islice(labels, limit))


def _labels(run: Run) -> Iterator[Label]:
    if (review := run.review) is None:
        return
    if run.output and run.output != review.text:
        yield Label(run, run.output, good=False)
    if review.text:
        yield Label(run, review.text, good=review.decision != "rejected")


def verdict_ratings(limit: int | None = None) -> list[VerdictRating]:
    """Every verdict that a person marked right or wrong, from the run marked last."""
    db = database()
    marks = (mark for run in reviews.load_many(db, reviews.marked(db)) for mark in _marks(run))
    return list(islice(marks, limit))


def _marks(run: Run) -> Iterator[VerdictRating]:
    for slot, mark in run.ratings.items():
        draft = run.drafts[slot.iteration - 1]
        for verdict in draft.verdicts:
            if (verdict.critic, verdict.aspect) == (slot.critic, slot.aspect):
                yield VerdictRating(
                    run.id,
                    run.question,
                    draft.text,
                    slot.iteration,
                    verdict,
                    bool(mark.right),
                    mark.reviewer,
                    mark.at,
                )
