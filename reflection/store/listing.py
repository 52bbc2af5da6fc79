"""Lists of runs, from their summary rows."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields

import sqlalchemy as sa

from reflection.core.task import as_text
from reflection.errors import BadInput
from reflection.store.database import Database
from reflection.store.tables import run_metadata, runs
from reflection.text.encoding import storable

MAX_SEARCH_CHARS = 200
WAITING, SENT_BACK, UNDECIDED = "waiting", "sent back", "undecided"
_SHORTEST_ID = 6
_NEWEST_FIRST = (runs.c.created_at.desc(), runs.c.id.desc())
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
    confidence: str | None
    score: float | None
    decision: str | None
    iterations: int
    tokens: int
    cost: float | None
    origin: str
    parent: str | None
    sent_to: str | None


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
    after: Summary | None = None  # those that are listed after this one


ORDINARY = Filter()


def entry(key: str, value: object) -> str:
    """The same for the number 7 and the text “7”, which an address can't tell apart."""
    return hashlib.sha256(json.dumps([key, as_text(value)]).encode()).hexdigest()[:32]


def newest(db: Database, limit: int | None, offset: int = 0, only: Filter = ORDINARY) -> list[Summary]:
    return _summaries(db, *_conditions(only), limit=limit, offset=offset)


def newest_ids(db: Database, limit: int | None, only: Filter) -> list[str]:
    query = sa.select(runs.c.id).where(*_conditions(only)).order_by(*_NEWEST_FIRST).limit(limit)
    with db.read() as connection:
        return list(connection.scalars(query))


def count(db: Database, only: Filter = ORDINARY) -> int:
    with db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(runs).where(*_conditions(only))) or 0


def by_id(db: Database, run_id: str) -> Summary | None:
    return next(iter(_summaries(db, runs.c.id == run_id)), None)


def forks(db: Database, run_id: str) -> list[Summary]:
    return _summaries(db, runs.c.parent == run_id)


def recipes_and_models(db: Database, *, experiments: bool) -> tuple[list[str], list[str]]:
    query = sa.select(runs.c.recipe, runs.c.model).where(*_conditions(Filter(experiments=experiments)))
    with db.read() as connection:
        pairs = connection.execute(query.distinct()).all()
    return sorted({recipe for recipe, _ in pairs}), sorted({model for _, model in pairs if model})


def _summaries(
    db: Database, *conditions: _Condition, limit: int | None = None, offset: int = 0
) -> list[Summary]:
    columns = [runs.c[field.name] for field in fields(Summary)]
    query = sa.select(*columns).where(*conditions).order_by(*_NEWEST_FIRST)
    with db.read() as connection:
        return [Summary(*row) for row in connection.execute(query.limit(limit).offset(offset))]


def _conditions(only: Filter) -> Iterator[_Condition]:
    if not only.experiments:
        yield runs.c.origin != "experiment"
    for name in ("recipe", "model", "stop_reason", "confidence"):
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
        yield sa.tuple_(runs.c.created_at, runs.c.id) < (only.after.created_at, only.after.id)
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
