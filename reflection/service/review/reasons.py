"""The team's usual reasons for a rejection or an override, and which are given most."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from reflection.errors import BadInput
from reflection.store import reviews, runs, settings
from reflection.store.database import Database, database
from reflection.text.encoding import storable

USUAL = (
    "Says something untrue",
    "Leaves out what was asked",
    "Promises what we can't",
    "Wrong tone",
    "Too long",
)
MOST, MAX_CHARS = 9, 80  # one for each digit
SEPARATOR = "; "  # between the reasons in a note
NEWEST = 300
_LISTED = 8


def current() -> list[str]:
    kept = settings.get(database(), settings.REASONS)
    return list(USUAL) if kept is None else json.loads(kept)


def save(text: str) -> None:
    """One a line."""
    lines = list(
        dict.fromkeys(filter(None, (" ".join(storable(line).split()) for line in text.splitlines())))
    )
    if len(lines) > MOST or any(len(line) > MAX_CHARS or SEPARATOR.strip() in line for line in lines):
        raise BadInput(
            f"Give up to {MOST} reasons, each of up to {MAX_CHARS} characters and with no semicolon."
        )
    settings.put(database(), settings.REASONS, json.dumps(lines))


@dataclass(frozen=True)
class Faults:
    """Of the newest rejections and overrides."""

    total: int
    unexplained: int
    passed: int  # the critics had passed the answer
    reasons: list[tuple[str, int]]
    aspects: list[tuple[str, int]]  # that the critics had failed


def most_common() -> Faults:
    return _most_common(db := database(), reviews.last_change(db))


@lru_cache(maxsize=1)
def _most_common(db: Database, last_change: object) -> Faults:
    objected = list(runs.load_many(db, reviews.reviewed(db, NEWEST, "overridden", "rejected")))
    spelling: dict[str, str] = {}
    given, failed = Counter[str](), Counter[str]()
    for run in objected:
        parts = filter(None, (part.strip(" .") for part in run.review_note.split(SEPARATOR.strip())))
        given.update(list(dict.fromkeys(spelling.setdefault(part.casefold(), part) for part in parts)))
        failed.update(
            list(dict.fromkeys(v.aspect for v in (run.best_draft.failing if run.best_draft else ())))
        )
    unexplained, passed = sum(not run.review_note for run in objected), sum(run.passed for run in objected)
    return Faults(len(objected), unexplained, passed, given.most_common(_LISTED), failed.most_common(_LISTED))
