"""The left of the playground: the prompts, the other settings, and keeping a version."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from reflection.errors import BadInput, ReflectionError
from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.playground import edits
from reflection.lab.tuning.playground.edits import STARTERS, Edit
from reflection.render import html
from reflection.service import permissions, recipes
from reflection.viewer.prompts import attempts_view, bench, live_view
from reflection.viewer.prompts.bench import Bench
from reflection.viewer.recipe_form import boxes, editor, form_state
from reflection.viewer.recipe_form import saved as saving
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.component import Component

_KEY, _FORM = "prompt-editor", "prompt-form"
_JS, _CSS = (Path(__file__).with_name(name).read_text("utf-8") for name in ("editor.js", "playground.css"))
_component = Component("prompt_editor", _JS, _CSS)
_TASK = (
    "{task} becomes the aspects to score. A prompt without it is sent as written, and may ask for any reply."
)
_NOT_SENT = (
    "As they stand, these critics ask shorter questions in place of this prompt. Edit it, and it is sent."
)


def take_typing(opened: Bench, labels: LabelSet) -> None:
    """Before anything is drawn, so that the model is already at work while the page redraws."""
    sent = (st.session_state.get(_KEY) or {}).get("typed")
    if not sent or sent["stamp"] != opened.edit.stamp:
        return
    untouched = Edit(settings=opened.edit.settings).texts(opened.default)
    typed = {name: sent["texts"][name] for name, text in untouched.items() if sent["texts"][name] != text}
    if typed != opened.edit.typed:
        opened.keep(opened.edit.model_copy(update={"typed": typed}))
    if (press := sent.get("press")) and bench.is_new(press["id"]):
        try:
            if not attempts_view.start(opened.recipe, labels, press["step"]):
                frame.tell("Nothing has changed since the last attempt.")
        except ReflectionError as error:
            frame.tell(str(error))


def show(opened: Bench) -> None:
    edit, texts = opened.edit, opened.edit.texts(opened.default)
    notes = {name: [html.notice(said, "warn") for said in edit.warnings(name, texts[name])] for name in texts}
    with suppress(ReflectionError):
        recipe = permissions.complete(opened.recipe, identity.rights())
        is_sent = edits.has_own_prompt(recipe) or "judge" in prompts_in_use.templates_in_use(recipe)
        notes["critique"].append(
            html.small(_TASK * ("{task}" in texts["critique"]) if is_sent else _NOT_SENT, "p")
        )
    data = {
        "stamp": edit.stamp,
        "texts": texts,
        "takes": {name: edit.takes(name) for name in texts},
        "notes": {name: "".join(found) for name, found in notes.items()},
        "starters": STARTERS | {"critique": {**STARTERS["critique"], "The default": opened.default}},
    }
    _component(key=_KEY, data=data, on_typed_change=lambda: None)
    with st.container(), suppress(ReflectionError):  # the bar below says what is wrong with the prompt
        _read_as(opened)
    with st.container(), frame.errors_shown():
        _keep_bar(opened)
    title = "Critics, models and pass marks"
    if (fold := st.expander(title, key="settings", on_change="rerun", bind="query-params")).open:
        with fold, frame.errors_shown():
            _settings(opened)


def _read_as(opened: Bench) -> None:
    if not (critic := edits.own_prompt_critic(opened.recipe)):
        return
    current = critic.read_as or boxes.RESTATED
    picked = st.selectbox(
        "How the reply is read (read_as)",
        list(dict.fromkeys([current, boxes.RESTATED, *boxes.READINGS])),
        help="The word or the answer that passes, or a scale from worst to best. With one, code decides.",
        key=f"read-as-{opened.edit.stamp}",
    )
    if picked != current:
        opened.keep(edits.with_read_as(opened.recipe, None if picked == boxes.RESTATED else picked))
        st.rerun()


def _keep_bar(opened: Bench) -> None:
    saved = opened.saved
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        usual = saved.name if saved.version else recipes.free_name("my-critic")
        name = st.text_input("Name", usual, key=f"keep-name-{saved.label}", width=130)
        note = st.text_input(
            "Note",
            placeholder="What changed",
            max_chars=recipes.MAX_NOTE_CHARS,
            key=f"keep-note-{saved.label}",
        )
        clicked = saving.save_button("Keep this version", name, saved, "keep", icon=":material/bookmark_add:")
    saving.warn_if_taken(name, saved)
    if clicked:
        if opened.recipe.version and not note.strip() and name.strip() == saved.name:
            raise BadInput(f"Nothing differs from {saved.label}; edit its prompt first.")
        kept = recipes.save_recipe(opened.recipe, name, note, identity.reviewer(), identity.rights())
        opened.keep(Edit(settings=saved))
        bench.open_version(kept.label, f"Kept as {kept.label}.")
        st.rerun()
    with st.container(horizontal=True, gap="xsmall"):
        if opened.changed:
            st.button(
                "Discard edits", icon=":material/undo:", on_click=opened.keep, args=(Edit(settings=saved),)
            )
        elif saved.version and st.button("Use on Reflect", icon=":material/arrow_forward:"):
            form_state.load(saved)
            st.switch_page(frame.REFLECT_PAGE)
        if not opened.changed:
            live_view.show(saved)


def _settings(opened: Bench) -> None:
    """The form is filled anew whenever anything else has changed the recipe."""
    recipe = opened.recipe
    form, given = st.session_state.get(_FORM, (None, None))
    if given != recipe:
        st.session_state[_FORM] = (form := Form(recipe)), recipe
    choice, wording, critics, more, templates = (st.container() for _ in range(5))
    typed = editor.show(form, editor.Places(choice, more, critics, more, wording, templates))
    permissions.require_allowed(typed, identity.rights())
    if typed.to_yaml() != recipe.to_yaml():
        opened.keep(Edit(settings=typed))
        st.session_state[_FORM] = form, opened.recipe
        st.rerun()
