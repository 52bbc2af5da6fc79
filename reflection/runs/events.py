"""The event that opens a run, and the union of all events."""

import random
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from reflection.core import events
from reflection.core.task import Task
from reflection.core.verdict import Passage, StoredFile
from reflection.recipes.recipe import Recipe


class Started(Task, events.BaseEvent):
    kind: Literal["started"] = "started"
    recipe: Recipe
    parent: str | None = None
    original: str | None = None  # the run that its caller began, if this one holds that run's answer
    own_writer: str | None = None  # the name of the caller's function that writes the drafts
    rival: bool = False  # it takes its parent's first draft, to compare another strategy on it
    own_key: bool = False  # the caller gave a key that no other process has
    review_draw: float = Field(default_factory=random.random)  # decides whether a sample takes this run
    batch: str | None = None  # the upload or experiment that it is part of
    experiment: bool = False
    pauses: bool = False  # after each critique that another draft would follow
    files: tuple[StoredFile, ...] = ()
    passages: tuple[Passage, ...] = ()  # those found for the question
    lessons: tuple[events.Lesson, ...] = ()


Event = Annotated[
    Started
    | events.Work
    | events.Noted
    | events.Stopped
    | events.Paused
    | events.Resumed
    | events.Reviewed
    | events.Undone
    | events.Withdrawn
    | events.Rated,
    Field(discriminator="kind"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
