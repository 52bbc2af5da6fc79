"""The record of decisions and ratings: as rows, labels, preference pairs, and rates by confidence."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, get_args

from reflection.core.events import Decision, Rated, Reviewed, Undone
from reflection.runs.run import Run
from reflection.store import reviews, runs
from reflection.store.database import database
from reflection.tables import spreadsheets

if TYPE_CHECKING:
    from pandas import DataFrame

FEW = 30  # a rate from fewer runs is rough


def by_confidence() -> "DataFrame":
    """How many runs of each confidence have each standing decision. Sending back counts as rejecting."""
    from pandas import DataFrame

    counts = DataFrame(reviews.outcomes(database()), columns=["confidence", "decision", "runs"])
    table = counts.pivot_table("runs", "confidence", "decision", aggfunc="sum")
    return table.reindex(["high", "medium", "low"], columns=list(get_args(Decision))).fillna(0).astype(int)


def reviewed_runs(limit: int | None = None, *decisions: Decision) -> Iterator[Run]:
    """Latest first."""
    db = database()
    return runs.load_many(db, reviews.reviewed(db, limit, *decisions))


def record() -> list[dict[str, str]]:
    """Every decision and every undo, oldest first."""
    timed = [(event.at, _row(run, event)) for run in reviewed_runs() for event in run.decisions]
    return [row for _, row in sorted(timed, key=lambda pair: pair[0])]


def _row(run: Run, event: Reviewed | Undone) -> dict[str, str]:
    made = event if isinstance(event, Reviewed) else None
    return {
        "run_id": run.id,
        "at": timestamp(event.at),
        "reviewer": event.reviewer,
        "decision": made.outcome if made else "undone",
        "standing": "yes" if event is run.review else "no",
        "note": event.note,
        "question": run.question,
        "model_answer": run.output or "",
        "final_answer": made.text if made and made.decision != "rejected" else "",
        "confidence": run.confidence or "",
        "score": "" if run.self_score is None else f"{run.self_score:.4g}",
        "recipe": run.recipe.label,
        "linked_run": (made and made.sent_to) or "",
    }


def preference_pairs() -> list[dict[str, str]]:
    """One for each standing override that changed a model's answer."""
    return [
        {"prompt": run.question, "chosen": run.review.text, "rejected": run.output}
        for run in reviewed_runs(None, "overridden")
        if run.review and run.output and run.review.text != run.output
    ]


def to_csv() -> bytes:
    rows = record()
    return spreadsheets.to_csv(list(rows[0]) if rows else [], rows)


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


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
