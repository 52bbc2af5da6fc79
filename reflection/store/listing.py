"""Lists of runs, from their summary rows."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from reflection.core.task import as_text
from reflection.errors import BadInput
from reflection.store.database import database
from reflection.store.tables import run_metadata, runs
from reflection.text.encoding import storable

MAX_SEARCH_CHARS = 200
WAITING, SENT_BACK, UNDECIDED = "waiting", "sent back", "undecided"
_SHORTEST_ID = 6
_Condition = sa.ColumnElement[bool]


@dataclass(frozen=True)
class Summary:
    id: str
    created_at: float
    question: str
    recipe: str
    model: str
    state: str
    stop_reason: str | None
    decision: str | None
    origin: str
    parent: str | None


@dataclass(frozen=True)
class Filter:
    """What is left at None lets every run through."""

    text: str = ""
    recipe: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    confidence: str | None = None
    decision: str | None = None  # a reviewer's, or WAITING, SENT_BACK or UNDECIDED
    since: float | None = None
    before: float | None = None
    experiments: bool = False
    state: str | None = None  # leaves out a run that was sent back, whose state is that of its linked run
    metadata: tuple[tuple[str, str], ...] = ()
    after: str | None = None  # those that are listed after the run of this id
    parent: str | None = None
    batch: str | None = None
    id: str | None = None


ORDINARY = Filter()
_SUMMARIES = sa.select(*(runs.c[field.name] for field in fields(Summary)))


def entry(key: str, value: object) -> str:
    """The same for the number 7 and the text “7”, which an address can't tell apart."""
    return hashlib.sha256(json.dumps([key, as_text(value)]).encode()).hexdigest()[:32]


def list_runs(limit: int | None = None, offset: int = 0, only: Filter = ORDINARY) -> list[Summary]:
    query = _SUMMARIES.where(*_conditions(only)).order_by(*(key.desc() for key in _order(only)))
    return [Summary(*row) for row in database().rows(query.limit(limit).offset(offset))]


def count_runs(only: Filter = ORDINARY) -> int:
    return database().count(runs, *_conditions(only))


def recipes_and_models(*, experiments: bool = False) -> tuple[list[str], list[str]]:
    """Those that stored runs have used."""
    query = sa.select(runs.c.recipe, runs.c.model).where(*_conditions(Filter(experiments=experiments)))
    pairs = database().rows(query.distinct())
    return sorted({recipe for recipe, _ in pairs}), sorted({model for _, model in pairs if model})


def _order(only: Filter) -> list[sa.ColumnElement[Any]]:
    """Newest first, but an id that was searched for, such as ZD-4711, comes before ZD-47110."""
    ids = [word for word in storable(only.text).casefold().split() if any(map(str.isdigit, word))]
    exact = [(" " + runs.c.search + " ").contains(f" {word} ", autoescape=True) for word in ids]
    return [*(sa.case((whole, 1), else_=0) for whole in exact), runs.c.created_at, runs.c.id]


def _conditions(only: Filter) -> Iterator[_Condition]:
    if not only.experiments:
        yield runs.c.origin != "experiment"
    for name in ("recipe", "model", "stop_reason", "confidence", "parent", "batch", "id"):
        if (value := getattr(only, name)) is not None:
            yield runs.c[name] == storable(value)
    if only.decision:
        yield {
            WAITING: runs.c.state == "awaiting_review",
            SENT_BACK: runs.c.sent_to.is_not(None),
            UNDECIDED: runs.c.decision.is_(None),
        }.get(only.decision, (runs.c.decision == only.decision) & runs.c.sent_to.is_(None))
    if only.state:
        yield (runs.c.state == only.state) & runs.c.sent_to.is_(None)
    for pair in only.metadata:
        yield runs.c.id.in_(sa.select(run_metadata.c.run_id).filter_by(entry=entry(*pair)))
    if only.after:
        last = sa.select(*_order(only)).where(runs.c.id == only.after).correlate(None)
        yield sa.tuple_(*_order(only)) < last.scalar_subquery()
    if only.since is not None:
        yield runs.c.created_at >= only.since
    if only.before is not None:
        yield runs.c.created_at < only.before
    if len(only.text) > MAX_SEARCH_CHARS:
        raise BadInput(f"A search has {MAX_SEARCH_CHARS} characters at most; shorten it.")
    yield from map(_holds, storable(only.text).split())


def _holds(word: str) -> _Condition:
    """Accents and Hangul may be stored composed or not, whichever way they are typed."""
    spellings = {
        text.casefold()
        for text in (word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word))
    }
    places = [runs.c.search.contains(spelling, autoescape=True) for spelling in sorted(spellings)]
    if len(word) >= _SHORTEST_ID and word.isascii() and word.isalnum():
        places.append(runs.c.id.startswith(word.lower()))
    return sa.or_(*places)
