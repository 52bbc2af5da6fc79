"""The top of the Prompts page: which version is open, and saving the next one."""

from dataclasses import dataclass

import streamlit as st

from reflection.errors import BadInput, NotFound
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

_OPEN, _FORMS, _NEWS = "prompt-open", "prompt-forms", "prompt-news"


@dataclass(frozen=True)
class Bench:
    form: Form
    edited: Recipe | None  # None while what is typed is no recipe
    problem: str = ""

    @property
    def saved(self) -> Recipe:
        return self.form.recipe

    @property
    def changed(self) -> bool:
        return self.edited != self.saved

    @property
    def title(self) -> str:
        return f"{self.saved.label}, edited" if self.changed else self.saved.label

    @property
    def recipe(self) -> Recipe:
        if self.edited is None:
            raise BadInput(f"Correct the edit first. {self.problem}")
        return self.edited


def open_version(label: str, news: str = "") -> None:
    st.session_state.update({_OPEN: label, _NEWS: news})


def show() -> Form:
    """Each version keeps its own unsaved edits."""
    try:
        recipe = recipes.named_recipe(
            st.session_state.get(_OPEN) or st.query_params.get("recipe", recipes.DEFAULT)
        )
    except NotFound as error:
        frame.notice(str(error), "error")
        recipe = recipes.named_recipe(recipes.DEFAULT)
    label = st.session_state[_OPEN] = recipe.label
    if st.query_params.get("recipe", recipes.DEFAULT) != label:
        st.query_params["recipe"] = label
    with st.container(horizontal=True):
        _choice("Recipe", {name: name for name in recipes.recipe_names()}, recipe.name, label)
        if known := version_titles(recipe.name):
            _choice("Version", known, label, label)
    forms: dict[str, Form] = st.session_state.setdefault(_FORMS, {})
    return forms.setdefault(label, Form(recipe))


def version_titles(name: str) -> dict[str, str]:
    """By label, newest first."""
    return {
        f"{name}@{saved.version}": f"Version {saved.version}" + (f": {saved.note[:60]}" if saved.note else "")
        for saved in recipes.versions(name)
    }


def _choice(label: str, options: dict[str, str], chosen: str, opened: str) -> None:
    key = f"prompt-{label}-{opened}"
    st.selectbox(
        label,
        list(options),
        list(options).index(chosen),
        options.__getitem__,
        key,
        on_change=lambda: open_version(st.session_state[key]),
        width=320,
    )


def status(bench: Bench) -> None:
    if news := st.session_state.pop(_NEWS, ""):
        frame.notice(news, "good")
    elif bench.changed:
        frame.small("● Unsaved edits. Try, Agreement and Planted faults use them as they stand.")
    else:
        preset = "This is a preset: edit it, and save it under a name of your own."
        frame.small(
            "A saved version never changes; saving an edit adds one." if bench.saved.version else preset
        )


def save_bar(bench: Bench) -> None:
    form, saved = bench.form, bench.saved
    with st.container(border=True):
        with st.container(horizontal=True):
            name = st.text_input(
                "Name",
                saved.name if saved.version else "",
                placeholder="support-replies",
                **form.widget("name"),
            )
            note = st.text_input(
                "Note",
                placeholder="What changed, and why",
                max_chars=recipes.MAX_NOTE_CHARS,
                **form.widget("note"),
            )
        with st.container(horizontal=True):
            clicked = st.button(
                "Save version", type="primary", icon=":material/save:", key=f"{form.token}-save"
            )
            st.button(
                "Discard edits", type="tertiary", disabled=not bench.changed, on_click=_discard, args=(saved,)
            )
        if clicked:
            with frame.errors_shown():
                _save(bench, name, note)


def _save(bench: Bench, name: str, note: str) -> None:
    recipe = bench.recipe
    if recipe.version and not note.strip() and name.strip() == recipe.name:
        raise BadInput(f"Nothing differs from {recipe.label}; edit a prompt first.")
    kept = recipes.save_recipe(recipe, name, note, identity.reviewer(), identity.asker())
    _discard(bench.saved)
    open_version(kept.label, f"Saved as {kept.label}.")
    st.rerun()


def _discard(saved: Recipe) -> None:
    st.session_state[_FORMS].pop(saved.label, None)
