"""The Reflect page before a run."""

from pathlib import Path
from typing import Any

import streamlit as st

from reflection.errors import ReflectionError
from reflection.recipes.recipe import Recipe
from reflection.render import html, story
from reflection.service import permissions
from reflection.service.runs import background, history, rivals
from reflection.service.runs.estimate import estimate
from reflection.service.runs.examples import examples
from reflection.service.runs.start import new_run
from reflection.viewer.recipe_form import editor, form_state, saved
from reflection.viewer.reflect import recordings
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import model_picker

_EXAMPLES_IN_VIEW = 5


def show() -> None:
    with st.container(key="ask"):
        st.title("A model answers. A critic catches the fault. The model fixes it.", anchor=False)
        recordings.first_result(in_full=not history.list_runs(1))
        identity.keep_browser()
        identity.run_script(Path(__file__).with_name("keep_typed.js").read_text(encoding="utf-8"))
        form = form_state.current()
        question, draft = _texts()
        with frame.row():
            st.html(html.small("Or try"), width="content")
            _examples(form)
            if form_state.REPLACED in st.session_state:
                st.button("Back to what I typed", type="tertiary", on_click=form_state.restore)
        choice, critics = st.container(), st.container()
        row = st.container(horizontal=True, vertical_alignment="bottom")
        cap = row.container(horizontal=True, width="content")
        switches = row.container(width="content", gap="xxsmall")
        comparing = switches.toggle("Compare strategies", key="comparing", persist_state="session")
        pauses = switches.toggle(
            "Pause after each critique", key="pauses", persist_state="session", disabled=comparing
        )
        action = row.container()
        notes = st.container()
        model = st.container()
        more = st.expander("More settings: recipe, models, prompts", expanded=form.recipe.second_model)
        with more:
            saved.pick(form)
        places = editor.Places(choice, cap, critics, more.container())
        try:
            recipe = editor.show(form, places, comparing=comparing)
            complete = permissions.complete(recipe, identity.rights())
        except ReflectionError as error:
            with model:
                model_picker.show(permissions.complete(Recipe(), identity.rights()))
            action.button("Reflect", type="primary", icon=":material/autorenew:", disabled=True)
            with notes:
                frame.notice(str(error), "error")
            return
        form_state.remember(form, recipe)
        with model:
            model_picker.show(complete)
            model_picker.cautions(complete)
        with more:
            saved.keep(recipe)
        compared = recipe.critics if comparing else ()
        caps = [editor.max_iterations(form, cap, critic.name) for critic in compared]
        with notes, frame.errors_shown():
            if newer := saved.newer(form, recipe):
                form_state.load(recipe := newer)
                complete = permissions.complete(newer, identity.rights())
            recipes = rivals.apart(complete, caps) if comparing else [complete]
            with action:
                clicked = _button(question, recipes)
            if clicked:
                editor.require_documents(recipe)
                _start(question, recipes, draft if draft.strip() else None, comparing, pauses)
            if newer:  # only now, as a rerun would swallow the click
                st.rerun()


def _texts() -> tuple[str, str]:
    left, right = st.columns(2)
    kept: dict[str, Any] = {"persist_state": "session", "height": 100}
    return (
        left.text_area("Question", key="question", placeholder="Ask anything.", **kept),
        right.text_area(
            "Start from my answer", key="draft", placeholder="Optional: paste what your own bot said.", **kept
        ),
    )


def _examples(form: form_state.Form) -> None:
    known, key = examples(), f"{form.token}-example"
    offered = [*known][:_EXAMPLES_IN_VIEW]

    def pick() -> None:
        if name := st.session_state[key]:
            form_state.load_example(known[name])

    st.pills(
        "Examples",
        offered,
        default=form.example if form.example in offered else None,
        format_func=lambda name: known[name].title,
        key=key,
        on_change=frame.while_drawn(pick),
        wrap=True,
        label_visibility="collapsed",
    )


def _button(question: str, recipes: list[Recipe]) -> bool:
    guesses = [estimate(question, recipe) for recipe in recipes]
    costs = [guess.cost for guess in guesses if guess.cost is not None]
    price = story.price(sum(costs) if len(costs) == len(guesses) else None)
    seconds, tokens = sum(guess.seconds for guess in guesses), sum(guess.tokens for guess in guesses)
    with frame.row():
        clicked = st.button("Reflect", type="primary", icon=":material/autorenew:", width=150)
        time = story.duration(max(10, round(seconds, -1)))
        frame.small(f"With every draft, roughly {time}, {round(tokens, -2):,} tokens, {price}.")
    return clicked


def _start(question: str, recipes: list[Recipe], draft: str | None, comparing: bool, pauses: bool) -> None:
    if comparing:
        st.query_params["comparison"] = rivals.start(question, recipes, draft, identity.rights())
    else:
        run = new_run(question, recipes[0], draft=draft, pauses=pauses, rights=identity.rights())
        st.query_params["run"] = background.launch(run)
    st.rerun()
