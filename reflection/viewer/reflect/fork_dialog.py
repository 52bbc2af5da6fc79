"""Going on from a finished run: a fork, or more iterations."""

import streamlit as st

from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.render import story
from reflection.runs.run import Run
from reflection.service.recipes import recipe_names
from reflection.service.runs import follow_up
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity

_SAME = ""


@st.dialog("Fork this run", width="large")
def fork(run: Run) -> None:
    frame.small(
        "A new run goes on from one draft. It inherits the work up to there, and pays only for new calls."
    )
    numbers = [draft.iteration for draft in run.drafts]
    picked = st.pills("From", numbers, default=run.best, format_func="Draft {}".format, required=True)
    iteration = picked or 1
    left, right = st.columns(2)
    key = f"fork-{run.id}-{iteration}"
    text = left.text_area("Draft", run.drafts[iteration - 1].text, height=200, key=f"{key}-draft")
    critique = right.text_area(
        "Critique",
        follow_up.critique_text(run, iteration),
        height=200,
        key=f"{key}-critique",
        placeholder="No findings are open. Write what should change.",
    )
    frame.small(
        "An edited draft is judged again. An edited critique is what the writer gets instead of the findings."
    )
    with st.container(horizontal=True):
        names = [_SAME, *recipe_names()] if follow_up.can_go_on(run) else recipe_names()
        recipe = st.selectbox("Recipe", names, format_func=lambda name: name or "As in this run")
        more = st.number_input("More drafts, at most", 0, MAX_ITERATIONS - 1, 2, width=180)
    if recipe == _SAME:
        _who_is_called(run)
    if st.button("Start the fork", type="primary"):
        with frame.errors_shown():
            frame.open_run(
                follow_up.start_fork(
                    run,
                    iteration,
                    recipe=recipe or None,
                    text=text,
                    critique=critique,
                    more=more,
                    rights=identity.rights(),
                )
            )


@st.dialog("More iterations")
def more_iterations(run: Run) -> None:
    frame.small(
        f"A new run goes on after this one's {counted(len(run.drafts), 'draft')}, and pays only for new calls."
    )
    more = st.number_input("More drafts, at most", 1, MAX_ITERATIONS - 1, 2)
    if len(run.drafts) + more > MAX_ITERATIONS:
        frame.small(f"A run has {MAX_ITERATIONS} drafts at most, so the new one starts from the best alone.")
    _who_is_called(run)
    if st.button("Go on", type="primary"):
        with frame.errors_shown():
            frame.open_run(follow_up.more_iterations(run, more, identity.rights()))


def _who_is_called(run: Run) -> None:
    models = (run.recipe.writer, run.recipe.critic)
    called = dict.fromkeys(
        f"{story.model_name(model.model or 'the default')} ({model.endpoint})" for model in models
    )
    frame.small(f"Models: {', '.join(called)}.")
