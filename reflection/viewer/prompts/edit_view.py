"""The left of the workbench: what the critic is told, and saving it."""

import json

import streamlit as st

from reflection.errors import BadInput, ReflectionError
from reflection.lab.tuning.judging.preview import Sent, preview
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.service import permissions, recipes
from reflection.viewer.prompts import version_picker
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.recipe_form import editor
from reflection.viewer.recipe_form import saved as saving
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

_QUESTION, _DRAFT = "Can I return opened headphones?", "Yes, you can return them within 30 days."


def show(saved: Recipe, form: Form) -> Bench:
    choice, wording, bar = st.container(), st.container(key="wording"), st.container()
    with st.expander("More settings: models, pass marks, whole prompts"):
        frame.small("A whole prompt of your own is read as text, so its findings quote nothing.")
        critics, more, templates = st.container(), st.container(), st.container()
    try:
        typed = editor.show(
            form, editor.Places(choice, more, critics, more, wording=wording, templates=templates)
        )
        bench = Bench(
            saved, form, saved.edited({**dict(typed), "name": saved.name, "version": saved.version})
        )
        permissions.require_allowed(bench.recipe, identity.rights())
    except ReflectionError as error:
        bench = Bench(saved, form, None, str(error))
    with bar:
        _save_bar(bench)
    version_picker.keep_edit(bench)
    fold = st.expander("The exact messages", key="preview", on_change="rerun")
    if fold.open:
        with fold, frame.errors_shown():
            _preview(bench.recipe)
    return bench


def _save_bar(bench: Bench) -> None:
    form, saved = bench.form, bench.saved
    if bench.problem:
        frame.notice(bench.problem, "error")
    else:
        st.empty()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        own = saved.name if saved.version else ""
        name = st.text_input("Name", own, placeholder="support-replies", width=170, **form.widget("name"))
        note = st.text_input(
            "Note",
            placeholder="What changed, and why",
            max_chars=recipes.MAX_NOTE_CHARS,
            **form.widget("note"),
        )
        clicked = saving.save_button(
            "Save version", name, saved, f"{form.token}-save", icon=":material/save:"
        )
    saving.warn_if_taken(name, saved)
    if clicked:
        with frame.errors_shown():
            _save(bench, name, note)
    if bench.changed:
        with st.container(horizontal=True, vertical_alignment="center"):
            frame.small("● Unsaved edits. The rows are judged with them as they stand.")
            st.button("Discard edits", type="tertiary", on_click=version_picker.discard_edit, args=(saved,))


def _save(bench: Bench, name: str, note: str) -> None:
    recipe = bench.recipe
    if recipe.version and not note.strip() and name.strip() == recipe.name:
        raise BadInput(f"Nothing differs from {recipe.label}; edit its wording first.")
    kept = recipes.save_recipe(recipe, name, note, identity.reviewer(), identity.rights())
    version_picker.discard_edit(bench.saved)
    version_picker.open_version(kept.label, f"Saved as {kept.label}.")
    st.rerun()


def _preview(recipe: Recipe) -> None:
    with st.expander("For this question and draft", type="compact"):
        question = st.text_area(
            "Example question", _QUESTION, key="preview-question", persist_state="session"
        )
        draft = st.text_area("Example draft", _DRAFT, key="preview-draft", persist_state="session")
    calls = "".join(
        _sent(sent, opened=not place)
        for place, sent in enumerate(preview(recipe, question, draft, identity.rights()))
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
