"""The Reflect page before a run."""

import streamlit as st

from reflection.errors import ReflectionError
from reflection.models import endpoints
from reflection.recipes.recipe import Recipe
from reflection.render import story
from reflection.service import permissions
from reflection.service.runs import background
from reflection.service.runs.estimate import estimate
from reflection.service.runs.examples import examples, recorded
from reflection.service.runs.start import new_run
from reflection.text.phrases import counted
from reflection.viewer.recipe_form import editor, form_state, saved
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import model_picker


def show() -> None:
    with st.container(key="ask"):
        frame.heading(
            "Reflection Studio",
            "A model drafts an answer, critics judge it, the model revises. You have the last word.",
        )
        _recordings()
        with st.container():  # so that what follows keeps its place when an example adds a line
            _examples()
        state = form_state.current()
        question = st.text_area(
            "Question",
            key="question",
            persist_state="session",
            height=110,
            placeholder="Ask anything, or pick an example.",
        )
        choice = st.container()
        cap, model = st.columns([2, 3], gap="large")
        action, critics = st.container(), st.container()
        more = st.expander(
            "More settings: recipe, models, prompts, budgets", expanded=state.recipe.second_model
        )
        with more:
            saved.pick(state)
            settings = st.container()
            draft = st.text_area(
                "Start from this draft", placeholder="Optional: a text to improve.", **state.widget("draft")
            )
        try:
            recipe = editor.show(state, editor.Places(choice, cap, critics, settings))
            complete = permissions.complete(recipe, identity.asker())
        except ReflectionError as error:
            with model:
                model_picker.show(permissions.complete(Recipe(), identity.asker()))
            with action:
                frame.notice(str(error), "error")
                st.button("Reflect", type="primary", icon=":material/autorenew:", disabled=True)
            return
        with model:
            model_picker.show(complete)
        with more:
            saved.keep(recipe)
        with action, frame.errors_shown():
            saved.follow_latest(state, recipe)
            _start(question, complete, draft if draft.strip() else None)
        with action:
            model_picker.cautions(complete)


def _recordings() -> None:
    if not (kept := recorded()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        first = {"recording": kept[0].name}
        st.button(
            "Watch a recorded run",
            icon=":material/play_arrow:",
            on_click=st.query_params.update,
            kwargs=first,
        )
        with st.popover("Other recordings", type="tertiary"):
            for example in kept[1:]:
                st.page_link(
                    frame.REFLECT_PAGE, label=example.title, query_params={"recording": example.name}
                )


def _examples() -> None:
    offered = examples(endpoints.default_name(chosen_first=True) == endpoints.BUILT_IN)
    state = form_state.current()
    if state.example and state.example in offered and offered[state.example].recipe != state.recipe:
        form_state.load(offered[state.example].recipe, example=state.example)  # the model has changed
        state = form_state.current()
    key = f"{state.token}-example"

    def pick() -> None:
        if title := st.session_state[key]:
            form_state.load(offered[title].recipe, question=offered[title].question, example=title)
        else:
            form_state.load(form_state.Form().recipe, question="")

    picked = state.example if state.example in offered else None
    st.pills("Examples", list(offered), default=picked, key=key, on_change=pick, wrap=True)
    if picked:
        frame.small(offered[picked].about)


def _start(question: str, recipe: Recipe, draft: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Reflect", type="primary", icon=":material/autorenew:", width=150)
        guess = estimate(question, recipe)
        price = (
            "free" if guess.cost == 0 else "price unknown" if guess.cost is None else story.cost(guess.cost)
        )
        frame.small(
            f"If it takes every draft, roughly: {story.duration(max(10, round(guess.seconds, -1)))}, "
            f"{counted(guess.calls, 'call')}, {round(guess.tokens, -2):,} tokens, {price}."
        )
    if clicked:
        st.query_params["run"] = background.launch(
            new_run(question, recipe, draft=draft, asker=identity.asker())
        )
        st.rerun()
