"""Choosing who judges: one plain strategy, several to compare, or any mix of critics."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.core.settings import described
from reflection.critics import registry
from reflection.recipes.recipe import MAX_ITERATIONS, Recipe
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame


def show(form: Form, place: DeltaGenerator, mix: DeltaGenerator | None, *, comparing: bool) -> list[str]:
    kinds, widget = registry.critics(), form.widget("critics")
    st.session_state.setdefault(widget["key"], [critic.name for critic in form.recipe.critics])
    names: list[str] = (mix or place).pills(
        "Mix critics" if mix else described(Recipe)["critics"].label,
        list(kinds),
        selection_mode="multi",
        format_func=lambda name: kinds[name].plain_name(),
        help="\n\n".join(f"**{kind.plain_name()}**: {kind.help}" for kind in kinds.values()),
        wrap=True,
        **widget,
    )
    if mix:
        with place:
            _strategies(form, names, comparing)
    return names


def _strategies(form: Form, names: list[str], comparing: bool) -> None:
    """The mix holds the choice; these cards show it and change it."""
    kinds, key = registry.critics(), form.widget("critics")["key"]

    def choose(name: str) -> None:
        toggled = [other for other in names if other != name] if name in names else [*names, name]
        st.session_state[key] = toggled if comparing else [name]

    with st.container(horizontal=True, key="strategy-cards", gap="xsmall"):
        for name, kind in kinds.items():
            if kind.strategy:
                sign = "✓ " if name in names else ""
                label = f"**{sign}{kind.strategy[0]}**  \n{kind.strategy[1]}"
                card = f"card-{'on' if name in names else 'off'}-{name}"
                st.button(label, key=card, on_click=choose, args=(name,), width="stretch", wrap=True)
    if others := [kinds[name].plain_name() for name in names if not kinds[name].strategy]:
        frame.small(f"Also chosen, under More settings: {', '.join(others)}.")


def cap(form: Form, place: DeltaGenerator, critic: str = "") -> int:
    label = f"Drafts: {registry.critics()[critic].plain_name()}" if critic else "Max iterations"
    widget = form.widget(f"cap-{critic}")
    most: int = place.number_input(
        label, 1, MAX_ITERATIONS, form.recipe.max_iterations, width=210 if critic else 130, **widget
    )
    return most
