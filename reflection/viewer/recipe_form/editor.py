"""The one editor of a recipe. A page says where its parts go."""

import re
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.core import prompts
from reflection.critics import registry
from reflection.critics.critic import Critic, ModelCritic
from reflection.critics.critique import Critique
from reflection.errors import BadInput, ReflectionError
from reflection.lab.tuning import prompts_in_use
from reflection.recipes import placeholders
from reflection.recipes.recipe import Recipe
from reflection.service import connections, permissions
from reflection.viewer.recipe_form import boxes, critic_choice, sources, special_boxes
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.recipe_form.special_boxes import Fields
from reflection.viewer.shell import frame, identity

_PLACE = re.compile(r"^Bad recipe(?: at [\w.]+)?: (.)")


class Places(NamedTuple):
    choice: DeltaGenerator  # of critics, and of their documents and tools
    cap: DeltaGenerator
    critics: DeltaGenerator
    settings: DeltaGenerator
    wording: DeltaGenerator | None = None  # with none, what critics are told stands among the other settings
    templates: DeltaGenerator | None = None  # with none, they stay as they are


def show(form: Form, places: Places, *, comparing: bool = False) -> Recipe:
    """Draws it all, then raises if what is typed is no recipe."""
    recipe = form.recipe
    names = critic_choice.show(form, places.choice)
    cap = recipe.max_iterations if comparing else critic_choice.cap(form, places.cap)
    with places.critics:
        changes: Fields = {"critics": [_critic(form, name, places) for name in names], "max_iterations": cap}
    with places.settings:
        changes |= boxes.show(
            form, recipe, "recipe", but=(*changes, *sources.SETTINGS), wording=places.wording
        )
    with places.choice:
        changes |= sources.show(form, names, changes["writer_tools"])
    if places.templates:
        with places.templates:
            changes["templates"] = _templates(form, changes)
    if not names:
        raise BadInput("Pick at least one critic.")
    try:
        edited = recipe.edited(changes)
    except BadInput as error:  # it names a place in the recipe's YAML, which a form does not show
        raise BadInput(_PLACE.sub(lambda found: found[1].upper(), str(error))) from None
    with places.wording or places.critics:
        boxes.warn(_lost_thresholds(edited))
    return edited


def _lost_thresholds(recipe: Recipe) -> list[str]:
    with suppress(ReflectionError):  # the page says elsewhere why it can't run
        setup = permissions.complete(recipe, identity.rights()).setup
        critics = (critic for critic in recipe.critics if isinstance(critic, ModelCritic))
        return [
            f"“{name}” has lost its threshold, which was fitted to the default wording. It now passes at even odds."
            for name in dict.fromkeys(name for critic in critics for name in critic.without_threshold(setup))
        ]
    return []


def require_documents(recipe: Recipe) -> None:
    if not recipe.docs and any(critic.needs_documents for critic in recipe.critics):
        raise BadInput("There are no documents to check against yet; pick a collection above, or add files.")


def _critic(form: Form, name: str, places: Places) -> Fields:
    given = next((critic for critic in form.recipe.critics if critic.name == name), None)
    critic = given or registry.critics()[name].model_construct(name=name)
    opened = critic.asks_for_input and (not given or bool(form.example) or critic.listed_aspects is not None)
    home = places.critics
    if places.wording and critic.asks_for_input and not isinstance(critic, ModelCritic):
        home, opened = places.wording, True
    with home.expander(f"**{critic.plain_name()}** · {critic.help}", expanded=opened, type="compact"):
        place = st.container()
        if name == "checklist":
            _offer_to_derive(form, critic)
        with place:
            typed = boxes.show(form, critic, name, wording=places.wording)
        if "personas" in typed:
            special_boxes.persona_models(form, typed["personas"])
    if isinstance(critic, Critique) and critic.takes_extras:
        # Taking one usual aspect away must not take the profile's extra ones with it.
        before, after = {one.name for one in critic.aspects}, {one["name"] for one in typed["aspects"]}
        if before & after and before - after:
            typed["extra_aspects"] = True
    return {**dict(critic), **typed}


def _offer_to_derive(form: Form, critic: Critic) -> None:
    if st.button("Derive it from the question now"):
        with st.spinner("Asking the critics' model"), frame.errors_shown():
            items = connections.derive_checklist(
                st.session_state.get("question", ""), form.recipe, identity.rights()
            )
            st.session_state[form.widget(f"{critic.name}-items")["key"]] = "\n".join(items)


def _templates(form: Form, changes: Fields) -> dict[str, str]:
    recipe = form.recipe
    with suppress(ReflectionError):  # the preview says what is wrong
        recipe = permissions.complete(recipe, identity.rights())
        recipe = permissions.complete(form.recipe.edited(changes), identity.rights())
    own = dict(form.recipe.templates)
    with st.expander("Default wording", expanded=bool(own)):
        frame.small("Used where you gave no prompt of your own. Empty a box to go back to the default.")
        for name in dict.fromkeys([*prompts_in_use.templates_in_use(recipe), *own]):
            template = prompts.templates()[name]
            default = template.default(recipe.is_brief(name))
            text = st.text_area(
                f"{name.replace('_', ' ').capitalize()} template",
                own.get(name, default),
                placeholder=default,
                help=f"{template.about} Placeholders: {placeholders.listed(template.placeholders) or 'none'}",
                height="content",
                **form.widget(f"template-{name}-{default == template.text}"),
            )
            if not text.strip() or (text == default and own.get(name) != default):
                own.pop(name, None)
            else:
                own[name] = text
            boxes.warn(placeholders.template_warnings(name, own.get(name, default)))
    return own
