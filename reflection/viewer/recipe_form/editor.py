"""The one editor of a recipe. A page says where its parts go."""

import re
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.core import prompts
from reflection.core.settings import described
from reflection.critics import registry
from reflection.critics.critic import Critic, ModelCritic
from reflection.critics.critique import Critique
from reflection.errors import BadInput, ReflectionError
from reflection.evidence.tools.registry import TOOLS
from reflection.lab.tuning import prompts_in_use
from reflection.recipes import placeholders
from reflection.recipes.recipe import MAX_ITERATIONS, Recipe
from reflection.service import connections, permissions
from reflection.service.knowledge import collections
from reflection.viewer.recipe_form import boxes, special_boxes
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.recipe_form.special_boxes import Fields
from reflection.viewer.shell import frame, identity

_SOURCES = ("docs", "writer_passages", "tools")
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
    names = _choose_critics(form, places.choice)
    cap = recipe.max_iterations if comparing else max_iterations(form, places.cap)
    with places.critics:
        changes: Fields = {"critics": [_critic(form, name, places) for name in names], "max_iterations": cap}
    with places.settings:
        changes |= boxes.show(form, recipe, "recipe", but=(*changes, *_SOURCES), wording=places.wording)
    with places.choice:
        changes |= _sources(form, names, changes["writer_tools"])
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


def _choose_critics(form: Form, place: DeltaGenerator) -> list[str]:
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


def max_iterations(form: Form, place: DeltaGenerator, critic: str = "") -> int:
    label = f"Max iterations: {registry.critics()[critic].plain_name()}" if critic else "Max iterations"
    widget = form.widget(f"cap-{critic}")
    most: int = place.number_input(
        label, 1, MAX_ITERATIONS, form.recipe.max_iterations, width=250 if critic else 130, **widget
    )
    return most


def _sources(form: Form, names: list[str], writer_tools: bool) -> Fields:
    """The documents and tools, which are offered when a critic or the writer needs them."""
    recipe, labels = form.recipe, {name: about.label for name, about in described(Recipe).items()}
    critics = [registry.critics()[name].model_construct(name=name) for name in names]
    with_tools = writer_tools or any(critic.uses_tools for critic in critics)
    if not (with_tools or any(one.needs_documents for one in critics) or (recipe.docs and not form.example)):
        return {"docs": ()}
    options = list(dict.fromkeys([*recipe.docs, *collections.collection_names()]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Pick a collection" if options else "No collections yet"
        docs = st.multiselect(
            labels["docs"], options, list(recipe.docs), _source_name, placeholder=hint, **form.widget("docs")
        )
        st.page_link("pages/knowledge.py", label="Add files", icon=":material/upload_file:")
    passages = st.toggle(labels["writer_passages"], recipe.writer_passages, **form.widget("passages"))
    changes: Fields = {"docs": docs, "writer_passages": passages}
    if with_tools:
        chosen = [tool.name for tool in recipe.tools if tool.name in TOOLS]
        changes["tools"] = st.pills(
            labels["tools"], list(TOOLS), selection_mode="multi", default=chosen, **form.widget("tools")
        )
    return changes


def _source_name(source: str) -> str:
    return f"{source.rsplit('/', 1)[-1]} (example)" if source.startswith("example:") else source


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
            question = st.session_state.get("question", "")
            items = connections.derive_checklist(question, form.recipe, identity.rights())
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
