"""Named, stored sets of labelled answers, each with a fixed held-out part."""

import json
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, Literal
from uuid import uuid4

from pydantic import TypeAdapter

from reflection.errors import BadInput, Conflict, NotFound
from reflection.lab.tuning.labels import held_out, sources
from reflection.lab.tuning.labels.rows import Labelled, Outcomes, Sample
from reflection.service.runs.tasks import clean_text
from reflection.store import label_sets as stored
from reflection.store import reviews
from reflection.store.database import Database, database
from reflection.store.label_sets import Contents, LabelSetEntry
from reflection.text.encoding import storable

MAX_ROWS = 10_000
MAX_NAME_CHARS = 100
ENOUGH_NEW_DECISIONS = 30
REVIEWS = "reviews"  # the id and the source of the one set that follows reviewers' decisions
REVIEWS_NAME = "Review decisions"
PINNED = "pinned"  # the id of the set that the playground begins with
_HELD_OUT_FROM = 12  # answers of each label. With fewer, hiding some would prove nothing
Source = Literal["file", "planted", "drafts", "typed", "recordings", "sample", "reviews", "experiment"]
_FOLLOWED = {"reviews": "the Review page", "experiment": "its experiment's page"}
Change = Callable[[list[Labelled]], list[Labelled]]
_ROW = TypeAdapter(Labelled)


@dataclass(frozen=True, eq=False)
class LabelSet:
    id: str
    name: str
    source: str
    rows: Sequence[Labelled]

    @property
    def follows(self) -> str:
        """Where its labels are given, if not on the Prompts page."""
        return _FOLLOWED.get(self.source, "")

    @cached_property
    def visible(self) -> list[Labelled]:
        return [row for row in self.rows if not row.held_out]

    @property
    def held_out(self) -> list[Labelled]:
        return [row for row in self.rows if row.held_out]

    def is_scored(self, outcomes: Outcomes) -> bool:
        """Whether every held-out row is judged: a part of them is no fair sample."""
        return bool(self.held_out) and all(row.sample in outcomes for row in self.held_out)

    @property
    def samples(self) -> list[Sample]:
        return [row.sample for row in self.rows]


def listed() -> list[LabelSetEntry]:
    """Last changed first. The reviews' set is there once somebody has decided on a run."""
    entries = stored.listed(database())
    if all(entry.id != REVIEWS for entry in entries) and reviews.reviewed(database(), 1):
        entries.append(LabelSetEntry(REVIEWS, REVIEWS_NAME, REVIEWS, 0))
    return entries


def as_stored() -> list[LabelSet]:
    """Every set, without bringing the reviews' set up to date."""
    return [_load(database(), entry) for entry in stored.listed(database())]


def load(set_id: str) -> LabelSet:
    if set_id == REVIEWS:
        _follow_reviews(db := database(), reviews.last_change(db))
    if not (entry := next((one for one in stored.listed(database()) if one.id == set_id), None)):
        raise NotFound("This label set is not here; it may have been deleted.")
    return _load(database(), entry)


@lru_cache(maxsize=16)
def _load(db: Database, entry: LabelSetEntry) -> LabelSet:
    contents = stored.read(db, entry.id)
    rows = _split(list(map(_ROW.validate_json, contents.rows)), contents.sides)[0]
    return LabelSet(entry.id, entry.name, entry.source, rows)


def split(rows: Sequence[Labelled]) -> list[Labelled]:
    """As a new set of these rows would hold them."""
    return _split(rows, "{}")[0]


def create(name: str, source: Source, rows: Sequence[Labelled]) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise BadInput(f"Give the label set a name of 1 to {MAX_NAME_CHARS} characters.")
    if name == REVIEWS_NAME:
        raise BadInput(f"“{name}” is the set that follows the Review page; choose another name.")
    entry = LabelSetEntry(uuid4().hex[:12], name, source, time.time())
    stored.create(database(), entry, _contents(rows, "{}"))
    return entry.id


def free_name(wanted: str) -> str:
    taken, stem = {entry.name for entry in listed()}, wanted[: MAX_NAME_CHARS - 6]
    return next(name for n in count(1) if (name := f"{stem} {n}" if n > 1 else stem) not in taken)


def add(set_id: str, rows: Sequence[Labelled]) -> None:
    """A new label replaces the one that its answer had. An answer with none leaves it."""
    for row in rows:
        clean_text(row.sample.question, "question")
        clean_text(row.sample.answer, "draft")

    def joined(old: list[Labelled]) -> list[Labelled]:
        relabelled = {row.sample for row in rows if row.good is not None}
        after = 1 + max((row.pair or 0 for row in old), default=0)
        kept = [row for row in old if row.sample not in relabelled]
        known = {row.sample for row in kept}
        new = (row for row in rows if row.sample not in known)
        return [*kept, *(row if row.pair is None else replace(row, pair=after + row.pair) for row in new)]

    _change(set_id, joined)


def pin(rows: Sequence[Labelled]) -> None:
    follow(PINNED, free_name("Pinned drafts"), "typed", list)
    add(PINNED, rows)


def label(set_id: str, sample: Sample, **fields: Any) -> None:
    """Set `good`, `reason` or both. What somebody else set meanwhile stays."""
    _change(set_id, lambda old: [replace(row, **fields) if row.sample == sample else row for row in old])


def remove(set_id: str, samples: Collection[Sample]) -> None:
    _store(set_id, lambda old: [row for row in old if row.sample not in samples])


def note_tuning(set_id: str) -> None:
    stored.note_tuning(database(), set_id)


def new_decisions() -> int:
    """Since a critic was last improved on them."""
    tuned_at = next((one.tuned_at for one in stored.listed(database()) if one.id == REVIEWS), 0)
    return reviews.decided_since(database(), tuned_at)


def follow(set_id: str, name: str, source: Source, changed: Change) -> None:
    """Change a set of a known id. Its first change makes it."""
    with suppress(Conflict):
        stored.create(database(), LabelSetEntry(set_id, name, source, time.time()), Contents("{}", ()))
    _store(set_id, changed)


def _change(set_id: str, changed: Change) -> None:
    require_own(set_id)
    _store(set_id, changed)


def _store(set_id: str, changed: Change) -> None:
    stored.change(
        database(), set_id, lambda old: _contents(changed(list(map(_ROW.validate_json, old.rows))), old.sides)
    )


def require_own(set_id: str) -> None:
    if place := load(set_id).follows:
        raise BadInput(f"This set follows the labels given on {place}; change one there.")


@lru_cache(maxsize=1)
def _follow_reviews(db: Database, last_change: object) -> None:
    rows = sources.from_reviews()
    follow(REVIEWS, REVIEWS_NAME, "reviews", lambda _: rows)


def _contents(rows: Sequence[Labelled], sides: str) -> Contents:
    rows, decided = _split(rows, sides)
    texts = [_ROW.dump_json(row, exclude_defaults=True).decode() for row in rows]
    return Contents(json.dumps(decided), texts)


def _split(rows: Sequence[Labelled], sides: str) -> tuple[list[Labelled], dict[str, bool]]:
    rows, decided = _distinct(rows), json.loads(sides)
    if decided or min(sum(row.good is label for row in rows) for label in (True, False)) >= _HELD_OUT_FROM:
        return held_out.split(rows, decided)
    return [replace(row, held_out=False) for row in rows], {}


def _distinct(rows: Sequence[Labelled]) -> list[Labelled]:
    """Two people who disagree about one answer give two rows; two who agree give one."""
    if len(rows) > MAX_ROWS:
        raise BadInput(f"That is {len(rows):,} answers and a label set holds {MAX_ROWS:,}; use fewer rows.")
    found: dict[object, Labelled] = {}
    for row in rows:
        if not found.setdefault(key := (row.sample, row.good, row.pair), row).reason:
            found[key] = row
    return list(found.values())
