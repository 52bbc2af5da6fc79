"""The record of decisions: its rows, preference pairs, and rates by confidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from reflection.core.events import Reviewed
from reflection.runs.run import Run
from reflection.store import reviews
from reflection.store.database import database

COLUMNS = [
    "run_id",
    "at",
    "reviewer",
    "decision",
    "standing",
    "note",
    "question",
    "model_answer",
    "final_answer",
    "confidence",
    "score",
    "recipe",
    "linked_run",
]
PAIR_COLUMNS = ["prompt", "chosen", "rejected"]
FEW = 30  # a rate from fewer runs is rough


@dataclass(frozen=True)
class Outcomes:
    """Standing decisions on the runs of one confidence level. Sending back counts as rejecting."""

    confidence: str
    approved: int
    overridden: int
    rejected: int

    @property
    def total(self) -> int:
        return self.approved + self.overridden + self.rejected

    @property
    def shares(self) -> list[tuple[int, float | None]]:
        """Approved, overridden and rejected: each count with its share of the total."""
        counts = (self.approved, self.overridden, self.rejected)
        return [(count, count / self.total if self.total else None) for count in counts]

    @property
    def rough(self) -> bool:
        return 0 < self.total < FEW


def by_confidence() -> list[Outcomes]:
    counts = reviews.outcomes(database())
    return [
        Outcomes(level, *(counts.get((level, kind), 0) for kind in ("approved", "overridden", "rejected")))
        for level in ("high", "medium", "low")
    ]


def reviewed_runs(limit: int | None = None, decision: str | None = None) -> Iterator[Run]:
    """Latest first."""
    db = database()
    return reviews.load_many(db, reviews.reviewed(db, limit, decision))


def record() -> list[dict[str, str]]:
    """Every decision and every undo, oldest first."""
    timed = [
        (event.at, row)
        for run in reviewed_runs()
        for event, row in zip(run.decisions, _rows(run), strict=True)
    ]
    return [row for _, row in sorted(timed, key=lambda pair: pair[0])]


def _rows(run: Run) -> Iterator[dict[str, str]]:
    for event in run.decisions:
        made = event if isinstance(event, Reviewed) else None
        yield {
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
        for run in reviewed_runs(decision="overridden")
        if run.review and run.output and run.review.text != run.output
    ]


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
