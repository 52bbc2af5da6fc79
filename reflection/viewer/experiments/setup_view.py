"""Setting up an experiment: the questions, the arms, the grade and the cap."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import streamlit as st

from reflection import tables
from reflection.lab import datasets
from reflection.lab.datasets import Row
from reflection.lab.experiments import findings, runner
from reflection.lab.experiments import plan as planning
from reflection.lab.experiments.plan import (
    BASELINE_TITLES,
    BASELINES,
    MAX_CONCURRENCY,
    MAX_RECIPES,
    Cap,
    Plan,
)
from reflection.lab.experiments.samples import SAMPLES
from reflection.recipes.recipe import Recipe
from reflection.service.recipes import DEFAULT, named_recipe, recipe_names
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker, model_picker

PAGE = "pages/experiments.py"
_OFFERED = "experiment-recipes"
_OWN_FILE = "Your file"
_ROLES = ("question", "expected", "context", "checks")
_GRADES = {
    "auto": "Choose from the data",
    "exact": "Expected answer: exact",
    "contains": "Expected answer: contains",
    "number": "Expected answer: final number",
    "choice": "Expected answer: multiple choice",
    "checks": "Checks (seen by the loop)",
    "judge": "One fixed critic",
}


def compare(recipes: Sequence[Recipe]) -> None:
    """Go to the Experiments page, with these recipes as its arms."""
    st.session_state[_OFFERED] = (uuid4().hex[:8], planning.named_apart(recipes))
    st.switch_page(PAGE)


def has_offer() -> bool:
    return _OFFERED in st.session_state


def show() -> None:
    data, settings = st.columns([3, 2], gap="large")
    chosen = None
    with data, frame.errors_shown():
        chosen = _questions()
    with settings:
        recipes = _recipes()
        baselines = st.pills(
            "Compare with",
            BASELINES,
            default=BASELINES,
            selection_mode="multi",
            format_func=BASELINE_TITLES.__getitem__,
            help="Fresh drafts get as many tokens as the recipe spent, and the same critics pick among them.",
            **_kept("baselines"),
        )
        grade = st.selectbox("Grade", list(_GRADES), format_func=_GRADES.__getitem__, **_kept("grade"))
        with st.container(horizontal=True):
            cost, tokens = cap_boxes(Cap(), "new")
        with st.expander("More settings"):
            limit = st.number_input("Only the first rows", 1, value=None, placeholder="all", **_kept("limit"))
            concurrency = st.number_input("Rows at once", 1, MAX_CONCURRENCY, 4, **_kept("at-once"))
            judge = st.text_input("The fixed critic's model", placeholder="the critics'", **_kept("judge"))
    if chosen is None:
        st.button("Start", type="primary", icon=":material/science:", disabled=True, key="experiment-idle")
        return
    rows, name = chosen[0][:limit], chosen[1]
    with frame.errors_shown():
        rights = identity.rights()
        plan = planning.make_plan(rows, recipes, baselines, grade, judge.strip(), concurrency, rights)
        _start(name, planning.with_cap(plan, cost, tokens), rows)


def cap_boxes(cap: Cap, name: str) -> tuple[float | None, int | None]:
    cost = st.number_input("Cap in dollars", 0.0, None, cap.cost, 1.0, **_kept(f"{name}-cost"))
    tokens = st.number_input("Cap in tokens", 0, None, cap.tokens, 10_000, **_kept(f"{name}-tokens"))
    return cost, tokens


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"experiment-{name}", "persist_state": "session"}


def _questions() -> tuple[list[Row], str] | None:
    source = st.pills("Questions", [_OWN_FILE, *SAMPLES], default=_OWN_FILE, required=True, **_kept("source"))
    if source in SAMPLES:
        table = tables.read_path(SAMPLES[source])
        dataset_picker.preview(table)
        return datasets.questions(table, tables.guess_columns(table), source), source
    uploaded = dataset_picker.upload("A file of questions", "experiment-file", _ROLES, datasets.describe)
    if uploaded is None:
        frame.small("A row has a question, and may have an expected answer, a context and its own checks.")
        return None
    return datasets.questions(*uploaded), uploaded[2]


def _recipes() -> list[Recipe]:
    token, given = st.session_state.get(_OFFERED, ("", []))
    offered: dict[str, Recipe] = {recipe.name: recipe for recipe in given}
    names = st.multiselect(
        "Recipes",
        list(dict.fromkeys([*offered, *recipe_names()])),
        default=list(offered)[:MAX_RECIPES] or [DEFAULT],
        max_selections=MAX_RECIPES,
        key=f"experiment-arms-{token}",
        persist_state="session",
    )
    return [offered.get(name) or named_recipe(name) for name in names]


def _start(name: str, plan: Plan, rows: Sequence[Row]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Start", type="primary", icon=":material/science:", width=130)
        size = f"{counted(len(rows), 'row')}, answered in {len(plan.shown)} ways."
        frame.small(f"{size} {findings.forecast_note(planning.forecast(plan, rows))}")
    frame.small(findings.grade_note(plan))
    for caution in findings.cautions(plan):
        frame.notice(caution, "warn")
    model_picker.cautions(plan.recipes[0])
    if clicked:
        experiment_id = runner.create(name, plan, rows)
        runner.EXPERIMENT.kind.start(experiment_id)
        st.query_params["experiment"] = experiment_id
        st.rerun()
