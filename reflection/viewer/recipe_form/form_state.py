"""What the Reflect form starts from. Loading new values gives its widgets new keys, which resets them."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service.recipes import find_recipe
from reflection.service.runs.examples import Example, examples
from reflection.viewer.shell import identity

REPLACED = "replaced-by-an-example"
_last_used: dict[str, tuple[Recipe, str | None]] = {}  # by browser


def _polishing(recipe: Recipe) -> Recipe:
    """The app polishes, unless a recipe says otherwise or is a saved version."""
    is_settled = recipe.version or "polish" in recipe.model_fields_set
    return recipe if is_settled else recipe.model_copy(update={"polish": True})


@dataclass(frozen=True)
class Form:
    recipe: Recipe = field(default_factory=lambda: _polishing(find_recipe(None)))
    example: str | None = None
    token: str = field(default_factory=lambda: uuid4().hex[:8])
    drawn: set[str] = field(default_factory=set, compare=False)  # the names of its widgets

    def widget(self, name: str) -> dict[str, Any]:
        """Arguments that keep a widget's value while it is hidden, or another page is open."""
        self.drawn.add(name)
        return {"key": f"{self.token}-{name}", "persist_state": "session"}

    @property
    def typed(self) -> dict[str, Any]:
        keys = {name: f"{self.token}-{name}" for name in sorted(self.drawn)}
        return {name: st.session_state[key] for name, key in keys.items() if key in st.session_state}

    def fill(self, typed: dict[str, Any]) -> None:
        """Before its widgets are drawn."""
        st.session_state.update({self.widget(name)["key"]: value for name, value in typed.items()})


def current() -> Form:
    if "form" not in st.session_state:
        st.session_state["form"] = Form(*_last_used.get(identity.browser(), ()))
    form: Form = st.session_state["form"]
    return form


def remember(form: Form, typed: Recipe) -> None:
    """A reload begins a new session, which starts from these settings."""
    _last_used[identity.browser()] = typed, form.example


def load(recipe: Recipe, *, question: str | None = None, example: str | None = None) -> None:
    st.session_state["form"] = Form(_polishing(recipe), example)
    if question is not None:
        st.session_state["question"] = question


def new_question(run: Run) -> None:
    """Back to the form, without the last answer. The texts of a run that wrote nothing need no typing again."""
    if not run.drafts and "form" not in st.session_state:
        st.session_state["question"] = run.question
    st.session_state["draft"] = "" if run.drafts else run.started.draft or ""
    st.query_params.clear()


def restore() -> None:
    st.session_state.update(st.session_state.pop(REPLACED, {}))


def load_example(example: Example) -> None:
    typed = {name: st.session_state.get(name, "") for name in ("question", "draft")}
    ready = {text for one in examples().values() for text in (one.question, one.draft)}
    if any(text.strip() and text not in ready for text in typed.values()):
        st.session_state[REPLACED] = typed
    load(example.recipe, question=example.question, example=example.name)
    st.session_state.update(draft=example.draft or "", comparing=example.compare)
