"""The top of the Prompts page: which version is open, and its unsaved edit."""

from dataclasses import dataclass
from uuid import uuid4

import streamlit as st

from reflection.errors import BadInput, NotFound
from reflection.lab.tuning.playground import edits
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.service import recipes
from reflection.viewer.recipe_form.form_state import Form

_OPEN, _FORMS, _NEWS = "prompt-open", "prompt-forms", "prompt-news"


@dataclass(frozen=True)
class Bench:
    saved: Recipe
    form: Form
    edited: Recipe | None  # None while what is typed is no recipe
    problem: str = ""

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

    @property
    def baseline(self) -> Recipe | None:
        """What it is compared with: the saved version of an edit, or the version before."""
        if self.changed:
            return self.saved
        before = (self.saved.version or 1) - 1
        return recipes.named_recipe(f"{self.saved.name}@{before}") if before else None


def open_version(label: str, news: str = "", edit: Recipe | None = None) -> None:
    st.session_state.update({_OPEN: label, _NEWS: news})
    if edit:
        _forms()[recipes.named_recipe(label).label] = Form(edit)


def discard_edit(saved: Recipe) -> None:
    _forms().pop(saved.label, None)


def _forms() -> dict[str, Form]:
    forms: dict[str, Form] = st.session_state.setdefault(_FORMS, {})
    return forms


def show() -> tuple[Recipe, Form]:
    """Each version keeps its own unsaved edits."""
    if _OPEN not in st.session_state and (edit := edits.find(st.query_params.get("edit", ""))):
        st.session_state[_OPEN] = edit.label
        _forms().setdefault(edit.label, Form(edit.start)).fill(edit.typed)
    try:
        recipe = recipes.named_recipe(
            st.session_state.get(_OPEN) or st.query_params.get("recipe", recipes.DEFAULT)
        )
    except NotFound as error:
        tell(str(error))
        recipe = recipes.named_recipe(recipes.DEFAULT)
    label = st.session_state[_OPEN] = recipe.label
    in_address("recipe", None if label == recipes.DEFAULT else label)
    _choice("Recipe", {name: name for name in recipes.recipe_names()}, recipe.name, label)
    if known := version_titles(recipe.name):
        _choice("Version", known, label, label)
    return recipe, _forms().setdefault(label, Form(recipe))


def keep_edit(bench: Bench) -> None:
    form, last = bench.form, f"{bench.form.token}-stored"
    if bench.changed and (typed := form.typed) != st.session_state.get(last):
        edit = edits.Edit(label=bench.saved.label, start=form.recipe, typed=typed)
        edits.keep(form.token, edit, is_first=last not in st.session_state)
        st.session_state[last] = typed
    in_address("edit", form.token if bench.changed else None)


def in_address(name: str, value: str | None) -> None:
    if value is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def tell(news: str) -> None:
    st.session_state[_NEWS] = news


def show_news() -> None:
    """At the top of the window, wherever the page is scrolled to."""
    if news := st.session_state.pop(_NEWS, ""):
        st.html(
            f'<div class="rs-news" id="news-{uuid4().hex}">{html.notice(news)}</div>'
        )  # new, so that it shows anew
    else:
        st.empty()


def version_titles(name: str) -> dict[str, str]:
    """By label, newest first."""
    live = [promotion.version for promotion in recipes.promotions(name)[:1]]
    return {
        f"{name}@{saved.version}": f"Version {saved.version}"
        + " (live)" * (saved.version in live)
        + (f": {saved.note[:60]}" if saved.note else "")
        for saved in recipes.versions(name)
    }


def _choice(label: str, options: dict[str, str], chosen: str, opened: str) -> None:
    key = f"prompt-{label}-{opened}-{hash(tuple(options.values()))}"
    st.selectbox(
        label,
        list(options),
        list(options).index(chosen),
        options.__getitem__,
        key,
        on_change=lambda: open_version(st.session_state[key]),
        label_visibility="collapsed",
        width=230,
    )
