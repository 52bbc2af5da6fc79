"""Filling the Reflect form from a recipe, and keeping it as one."""

from typing import Any

import streamlit as st

from reflection.errors import ReflectionError
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.viewer.recipe_form import form_state
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity


def pick(form: Form) -> None:
    names, key = recipes.recipe_names(), f"{form.token}-recipe"

    def load() -> None:
        if name := st.session_state[key]:
            form_state.load(recipes.named_recipe(name))

    index = names.index(form.recipe.name) if form.recipe.name in names else None
    st.selectbox(
        "Recipe", names, index, key=key, on_change=load, placeholder="A preset, or one that you saved"
    )
    if form.recipe.description:
        frame.small(form.recipe.description)


def follow_latest(form: Form, typed: Recipe) -> None:
    """A recipe that was picked by name means its latest version, unless loading that would lose an edit."""
    if not form.recipe.version or (latest := recipes.named_recipe(form.recipe.name)) == form.recipe:
        return
    if typed != form.recipe:
        frame.notice(f"These settings are your edit of {form.recipe.label}; {latest.label} is newer.", "warn")
    if typed == form.recipe or st.button(f"Discard the edit and use version {latest.version}"):
        form_state.load(latest)
        st.rerun()


def _latest_of_another(name: str, source: Recipe) -> int | None:
    known = recipes.versions(name.strip())
    return known[0].version if known and name.strip() != source.name else None


def save_button(label: str, name: str, source: Recipe, key: str, **options: Any) -> bool:
    """Under another recipe's name it is another button, so a click that comes with the typing saves nothing."""
    taken = _latest_of_another(name, source)
    return st.button(
        f"{label}, as its version {taken + 1}" if taken else label, key=f"{key}-{taken}", **options
    )


def warn_if_taken(name: str, source: Recipe) -> None:
    if taken := _latest_of_another(name, source):
        said = f"“{name.strip()}” is another recipe, now at version {taken}. Saving makes this its latest version."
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
    upload = st.file_uploader(
        "Load a recipe from YAML",
        ["yaml", "yml"],
        key=f"{form_state.current().token}-upload",
        max_upload_size=4,
    )
    if upload:
        try:
            form_state.load(Recipe.from_upload(upload.getvalue(), upload.name))
        except ReflectionError as error:
            frame.notice(str(error), "error")
        else:
            st.rerun()
