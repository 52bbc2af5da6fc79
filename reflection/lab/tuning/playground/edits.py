"""Unsaved edits of a recipe, kept as they were typed, so that a reload or a restart loses none."""

from typing import Any

from pydantic import BaseModel

from reflection.recipes.recipe import Recipe
from reflection.store.database import database
from reflection.store.remembered import EDITS


class Edit(BaseModel):
    label: str  # of the version that it changes
    start: Recipe  # what the form began with
    typed: dict[str, Any]


def keep(token: str, edit: Edit, *, is_first: bool) -> None:
    EDITS.put(database(), token, edit.model_dump_json())
    if is_first:
        EDITS.trim(database())


def find(token: str) -> Edit | None:
    kept = token.isascii() and token.isalnum() and EDITS.get(database(), token)
    return Edit.model_validate_json(kept) if kept else None
