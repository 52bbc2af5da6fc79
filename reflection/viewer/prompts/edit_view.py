"""The Edit view: every prompt of a recipe, beside the messages that it makes."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import streamlit as st

from reflection.errors import ReflectionError
from reflection.lab.tuning import placeholders, prompts_in_use
from reflection.lab.tuning.preview import Sent, preview
from reflection.recipes import prompts
from reflection.recipes.critic_settings import CRITICS, Judge
from reflection.recipes.recipe import MAX_ITERATIONS, Recipe
from reflection.render import html
from reflection.service import permissions
from reflection.viewer.prompts import version_picker
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.recipe_form import critic_picker, evidence_picker, settings
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

Fields = dict[str, Any]
_QUESTION, _DRAFT = "Can I return opened headphones?", "Yes, you can return them within 30 days."


def show(form: Form, *, visible: bool) -> Bench:
    left, right = st.columns(2, gap="large")
    with left:
        names = critic_picker.pick(form)
        sources = st.container()
        frame.small("Open a critic to edit its aspects, personas or principles.")
        critics = critic_picker.edit(form, names, prompts=False)
        texts, templates = st.container(), st.container()
        with st.expander("Pass mark, models and revision"):
            changes = _settings(form)
        with sources:
            changes |= evidence_picker.sources(form, names, form.recipe.writer_tools)
        with texts:
            changes |= _own_prompts(form, critics, changes["revise"])
        with templates:
            changes["templates"] = _templates(form, changes)
        try:
            bench = Bench(form, form.recipe.edited(changes))
            permissions.require_allowed(bench.recipe, identity.asker())
        except ReflectionError as error:
            bench = Bench(form, None, str(error))
        version_picker.save_bar(bench)
    if visible:
        with right, frame.errors_shown():
            _preview(bench.recipe)
    return bench


def _own_prompts(form: Form, critics: list[Fields], revise: str | None) -> Fields:
    def box(key: str, place: prompts_in_use.OwnPrompt, value: str | None) -> str | None:
        text = st.text_area(
            place.label,
            value or "",
            placeholder=f"Empty: the default wording. Yours is sent as written, with {placeholders.listed(place.allowed)}.",
            height="content",
            **form.widget(f"{key}-prompt"),
        )
        _warn(
            (prompts_in_use.refine_prompt(text, revise) if key == "refine" else place).warnings(text.strip())
        )
        return text if text.strip() else None

    for critic in critics:
        name = critic["name"]
        for group in ("aspects", "personas", "principles"):
            for point in critic.get(group, ()):
                _warn(placeholders.warnings(dict(point)["text"], ()))
        if issubclass(CRITICS[name], Judge):
            critic["prompt"] = box(name, prompts_in_use.judge_prompt(name), critic["prompt"])
        if name == "ensemble":
            critic["synthesis_prompt"] = box(
                "synthesis", prompts_in_use.SYNTHESIS, critic["synthesis_prompt"]
            )
    return {
        "critics": critics,
        "refine_prompt": box("refine", prompts_in_use.refine_prompt(None, revise), form.recipe.refine_prompt),
        "writer_prompt": box("writer", prompts_in_use.WRITER, form.recipe.writer_prompt),
    }


def _warn(warnings: Iterable[str]) -> None:
    # Always one element, so that a warning's coming and going does not redraw the box being typed in.
    if shown := "".join(html.notice(text, "warn") for text in warnings):
        st.html(shown)
    else:
        st.empty()


def _templates(form: Form, changes: Fields) -> dict[str, str]:
    recipe = form.recipe
    with suppress(ReflectionError):  # the preview says what is wrong
        recipe = permissions.complete(recipe, identity.asker())
        recipe = permissions.complete(form.recipe.edited(changes), identity.asker())
    own = dict(form.recipe.templates)
    with st.expander("Default wording", expanded=bool(own)):
        frame.small("Used where you gave no prompt above. Empty a box to go back to the default.")
        for name in dict.fromkeys([*prompts_in_use.templates_in_use(recipe), *own]):
            default, template = prompts.template(name, bool(recipe.brief)), prompts.TEMPLATES[name]
            text = st.text_area(
                f"{name.replace('_', ' ').capitalize()} template",
                own.get(name, default),
                placeholder=default,
                help=f"{template.about} Placeholders: {placeholders.listed(template.placeholders) or 'none'}",
                height="content",
                **form.widget(f"template-{name}-{default == prompts.template(name)}"),
            )
            if not text.strip() or (text == default and own.get(name) != default):
                own.pop(name, None)
            else:
                own[name] = text
            _warn(placeholders.template_warnings(name, own.get(name, default)))
    return own


def _settings(form: Form) -> Fields:
    recipe, changes = form.recipe, Fields()
    with st.container(horizontal=True):
        changes["pass_mark"] = st.number_input(
            "Pass mark of the recipe", 0.0, 100.0, float(recipe.pass_mark), 25.0, "%g", **form.widget("mark")
        )
        changes["max_iterations"] = st.number_input(
            "Most drafts", 1, MAX_ITERATIONS, recipe.max_iterations, **form.widget("cap")
        )
    changes |= settings.method_boxes(form)
    for role in ("critic", "writer"):
        changes[role] = settings.model_boxes(form, role.capitalize(), getattr(recipe, role))
    return changes


def _preview(recipe: Recipe) -> None:
    st.html(html.label("The exact messages"))
    with st.expander("For this question and draft", type="compact"):
        question = st.text_area(
            "Example question", _QUESTION, key="preview-question", persist_state="session"
        )
        draft = st.text_area("Example draft", _DRAFT, key="preview-draft", persist_state="session")
    calls = "".join(
        _sent(sent, opened=not place)
        for place, sent in enumerate(preview(recipe, question, draft, identity.asker()))
    )
    st.html(html.tag("div", calls, "rs-code rs-preview"))
    frame.small("No model is called. Text in ‹angle marks› stands for what a critic would write.")


def _sent(sent: Sent, *, opened: bool) -> str:
    request = sent.request
    parts = [(str(message["role"]), str(message["content"])) for message in request.messages]
    extras = {"reply schema": request.schema, "tools offered": request.tools}
    body = "".join(html.label(role) + html.plain(text, "rs-scroll") for role, text in parts) + "".join(
        html.tag(
            "details",
            html.small(name.capitalize(), "summary") + html.plain(json.dumps(value, ensure_ascii=False)),
        )
        for name, value in extras.items()
        if value
    )
    title = html.tag("summary", html.bold(sent.title))
    return f'<details class="rs-call"{" open" * opened}>{title}{body}</details>'
