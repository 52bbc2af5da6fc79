"""What the Prompts page has open: a recipe with its unsaved edit, a label set, and one of its drafts."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from reflection.errors import BadInput, NotFound, ReflectionError
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.playground import edits, pins
from reflection.lab.tuning.playground.edits import Edit, Place
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service import permissions, recipes
from reflection.service.runs import history
from reflection.viewer.shell import frame, identity

_PLACE, _EDIT, _LEFT = "prompt-place", "prompt-edit", "prompt-place-left"
_ECHO_SECONDS = 5
_IN_ADDRESS = {"recipe": "recipe", "run": "from", "labels": "set"}


@dataclass
class Bench:
    place: Place
    saved: Recipe
    edit: Edit

    @cached_property
    def default(self) -> str:
        """The critique prompt that the model in use gets, if it is given none."""
        recipe = self.edit.settings
        with suppress(ReflectionError):
            recipe = permissions.complete(recipe, identity.rights())
        return recipe.model_copy(update={"templates": {}}).template("judge")

    @property
    def recipe(self) -> Recipe:
        """Raises if what is typed is no recipe."""
        try:
            typed = self.edit.recipe(self.default)
        except BadInput as error:  # it names a place in the recipe's YAML, which the page does not show
            raise BadInput(f"This can't be used yet: {str(error).partition(': ')[2]}") from None
        return self.saved.edited({**dict(typed), "name": self.saved.name, "version": self.saved.version})

    @property
    def changed(self) -> bool:
        return bool(self.edit.typed) or self.recipe != self.saved

    def keep(self, edit: Edit) -> None:
        self.edit = edit
        vars(self).pop("default", None)  # it follows the model
        st.session_state[_EDIT] = (self.place.recipe, self.place.run), edit
        edits.keep(identity.reviewer(), self.place, edit)


def current() -> Bench:
    """What the address names, or else what this person had open last."""
    person, asked = identity.reviewer(), st.query_params
    given = {name: asked[key] for name, key in _IN_ADDRESS.items() if key in asked}
    left, left_at = st.session_state.get(_LEFT, (None, 0))
    if given == left and time.time() - left_at < _ECHO_SECONDS:  # sent before the browser heard of the move
        given = _address(st.session_state[_PLACE])
    last = st.session_state.get(_PLACE) or edits.last_place(person)
    place = (last or Place(recipe=recipes.DEFAULT, labels=label_sets.PINNED)).model_copy(
        update={"run": "", **given} if "recipe" in given else given
    )
    try:
        if run := _brought(None if given else place):
            place = _from_run(run)
        saved = recipes.named_recipe(place.recipe)
    except ReflectionError as error:
        frame.tell(str(error))
        place, saved = place.model_copy(update={"run": ""}), recipes.named_recipe(recipes.DEFAULT)
    known = {entry.id for entry in label_sets.listed()}
    if place.labels not in known and label_sets.PINNED not in known:
        pins.pin(pins.latest_run())
    place = go(place, recipe=saved.label, labels=place.labels if place.labels in known else label_sets.PINNED)
    source, edit = st.session_state.get(_EDIT, (None, None))
    if source != (place.recipe, place.run):
        edit = edits.find(person, place) or Edit(settings=saved, stamp=saved.label)
        st.session_state[_EDIT] = (place.recipe, place.run), edit
    return Bench(place, saved, edit)


def _brought(last: Place | None) -> Run | None:
    """The run in the address or, on a plain visit, one that has used a prompt of its own since the last."""
    if run_id := st.query_params.pop("run", None):
        if not (run := history.get_run(run_id)).drafts:
            raise BadInput("That run has no draft to judge; pin one here.")
        return run
    latest = pins.latest_run() if last else None
    is_newer = last and latest and latest.started.at > last.at
    return latest if latest and is_newer and edits.has_own_prompt(latest.recipe) else None


def _from_run(run: Run) -> Place:
    label = recipes.DEFAULT
    with suppress(NotFound):
        label = recipes.named_recipe(run.recipe.label).label
    place, person = Place(recipe=label, run=run.id, labels=label_sets.PINNED), identity.reviewer()
    if not edits.find(person, place):
        settings = recipes.named_recipe(label) if run.recipe.version and label == run.recipe.label else None
        edits.keep(person, place, Edit(settings=settings or pins.recipe_of(run, identity.rights())))
    look_at(draft=pins.pin(run).key, attempt=None)
    return place


def go(place: Place, **changes: str) -> Place:
    place = place.model_copy(update=changes)
    last = st.session_state.get(_PLACE)
    has_moved = not last or any(getattr(last, name) != getattr(place, name) for name in _IN_ADDRESS)
    if has_moved or "set" not in st.query_params:
        st.session_state[_PLACE] = place = place.model_copy(update={"at": time.time()})
        edits.keep_place(identity.reviewer(), place)
    look_at(**{key: getattr(place, name) for name, key in _IN_ADDRESS.items()})
    return place


def _address(place: Place) -> dict[str, str]:
    return {name: value for name in _IN_ADDRESS if (value := getattr(place, name))}


def _move(**changes: str) -> None:
    st.session_state[_LEFT] = _address(st.session_state[_PLACE]), time.time()
    go(st.session_state[_PLACE], **changes)


def open_version(label: str, news: str = "") -> None:
    _move(recipe=label, run="")
    if news:
        frame.tell(news)


def open_set(set_id: str) -> None:
    _move(labels=set_id)
    look_at(draft=None, attempt=None)


def picker(label: str, titles: dict[str, str], chosen: str, open_one: Callable[[str], None]) -> None:
    """A drop-down that follows what is open, however that was opened."""
    key = f"prompt-{label}-{chosen}-{hash(tuple(titles.values()))}"
    st.selectbox(
        label,
        list(titles),
        list(titles).index(chosen),
        titles.__getitem__,
        key,
        on_change=frame.while_drawn(lambda: open_one(st.session_state[key])),
        label_visibility="collapsed",
    )


def look_at(**values: str | int | None) -> None:
    """They go into the address, so that a reload shows the same."""
    for name, value in values.items():
        if not value:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != str(value):
            st.query_params[name] = str(value)


def is_new(event_id: str) -> bool:
    """A component sends its last press with every redraw."""
    seen: set[str] = st.session_state.setdefault("prompt-presses", set())
    was_seen = event_id in seen
    seen.add(event_id)
    return not was_seen
