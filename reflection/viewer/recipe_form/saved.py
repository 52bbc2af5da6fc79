"""Filling the Reflect form from a recipe, and keeping it as one."""

from math import inf
from typing import Any

import streamlit as st

from reflection.lab.tuning import prompts_in_use
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.service import recipes
from reflection.service.recipes import Saved
from reflection.viewer.recipe_form import form_state
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity


def pick(form: Form) -> None:
    names, key = recipes.recipe_names(), f"{form.token}-recipe"

    def load() -> None:
        if name := st.session_state[key]:
            form_state.load(recipes.named_recipe(name))

    index = names.index(form.recipe.name) if form.recipe.name in names else None
    hint = "A preset, or one that you saved"
    st.selectbox("Recipe", names, index, key=key, on_change=frame.while_drawn(load), placeholder=hint)
    if form.recipe.description:
        frame.small(form.recipe.description)


def newer(form: Form, typed: Recipe) -> Recipe | None:
    """A recipe that was picked by name means its latest version, unless loading that would lose an edit.

    Any other version that was just kept is offered.
    """
    latest = recipes.named_recipe(form.recipe.name) if form.recipe.version else form.recipe
    if latest == form.recipe:
        kept = recipes.just_saved()
        if kept and kept != form.recipe:
            with frame.row():
                st.html(html.small(f"Just kept: {kept.label}"), width="content")
                st.button("Use it", icon=":material/bookmark:", on_click=form_state.load, args=(kept,))
        return None
    if typed == form.recipe:
        return latest
    frame.notice(f"These settings are your edit of {form.recipe.label}; {latest.label} is newer.", "warn")
    st.button(f"Discard the edit and use version {latest.version}", on_click=form_state.load, args=(latest,))
    return None


def _overtaken(name: str, source: Recipe) -> Saved | None:
    """The latest version under this name, if saving would set aside work that `source` does not hold."""
    latest = next(iter(recipes.versions(name.strip())), None)
    is_other_work = latest and (latest.name != source.name or latest.version > (source.version or inf))
    return latest if is_other_work else None


def save_button(label: str, name: str, source: Recipe, key: str, **options: Any) -> bool:
    """Over other work it is another button, so a click that was made before the warning showed saves nothing."""
    taken = latest.version if (latest := _overtaken(name, source)) else None
    label = f"{label}, as its version {taken + 1}" if taken else label
    return st.button(label, key=f"{key}-{taken}", **options)


def warn_if_taken(name: str, source: Recipe) -> None:
    if not (latest := _overtaken(name, source)):
        return
    if latest.name != source.name:
        said = f"“{latest.name}” is another recipe, now at version {latest.version}. Saving makes this its latest version."
    else:
        changed = ", ".join(
            setting for setting, _, _ in prompts_in_use.changes(source, recipes.as_recipe(latest))
        )
        said = (
            f"{latest.author or 'Somebody'} has saved version {latest.version} since, which changes {changed or 'nothing'}. "
            "Saving this makes a newer version without that change."
        )
    frame.notice(said, "warn")


def keep(recipe: Recipe) -> None:
    """Saving the form as a recipe, and loading one from a file."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Save these settings as", placeholder="a name")
        save = save_button("Save recipe", name, recipe, "keep")
        st.download_button(
            "Download YAML", recipe.to_yaml(), "recipe.yaml", "application/yaml", on_click="ignore"
        )
    warn_if_taken(name, recipe)
    if save:
        with frame.errors_shown():
            saved = recipes.save_recipe(recipe, name, author=identity.reviewer(), rights=identity.rights())
            frame.notice(f"Saved as {saved.label}. Pick it under Recipe, or pass it to --recipe.", "good")
    key = f"{form_state.current().token}-upload"
    if upload := st.file_uploader("Load a recipe from YAML", ["yaml", "yml"], key=key, max_upload_size=4):
        with frame.errors_shown():
            form_state.load(Recipe.from_upload(upload.getvalue(), upload.name))
            st.rerun()
