"""Choosing the critics, and the most drafts."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.critics import registry
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.viewer.recipe_form.form_state import Form


def show(form: Form, place: DeltaGenerator) -> list[str]:
    kinds, widget = registry.critics(), form.widget("critics")
    st.session_state.setdefault(widget["key"], [critic.name for critic in form.recipe.critics])
    names: list[str] = place.pills(
        "Critics",
        list(kinds),
        selection_mode="multi",
        format_func=lambda name: kinds[name].plain_name(),
        help="\n\n".join(f"**{kind.plain_name()}**: {kind.help}" for kind in kinds.values()),
        wrap=True,
        **widget,
    )
    return names


def cap(form: Form, place: DeltaGenerator, critic: str = "") -> int:
    label = f"Max iterations: {registry.critics()[critic].plain_name()}" if critic else "Max iterations"
    widget = form.widget(f"cap-{critic}")
    most: int = place.number_input(
        label, 1, MAX_ITERATIONS, form.recipe.max_iterations, width=250 if critic else 130, **widget
    )
    return most
