"""The Edit view: every prompt of a recipe, beside the messages that it makes."""

import json

import streamlit as st

from reflection.errors import ReflectionError
from reflection.lab.tuning.preview import Sent, preview
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.service import permissions
from reflection.viewer.prompts import version_picker
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.recipe_form import editor
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

_QUESTION, _DRAFT = "Can I return opened headphones?", "Yes, you can return them within 30 days."


def show(form: Form, *, visible: bool) -> Bench:
    left, right = st.columns(2, gap="large")
    with left:
        choice = st.container()
        frame.small("Open a critic to edit its aspects, personas or principles.")
        critics, wording, more = st.container(), st.container(), st.expander("Pass mark, models and revision")
        try:
            bench = Bench(
                form, editor.show(form, editor.Places(choice, more, critics, more, wording=wording))
            )
            permissions.require_allowed(bench.recipe, identity.asker())
        except ReflectionError as error:
            bench = Bench(form, None, str(error))
        version_picker.save_bar(bench)
    if visible:
        with right, frame.errors_shown():
            _preview(bench.recipe)
    return bench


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
