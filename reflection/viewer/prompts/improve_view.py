"""Improve: its settings, its progress, and its result to accept, edit or discard."""

import streamlit as st

from reflection.lab.tuning.improving import job as improving
from reflection.lab.tuning.improving.improve import Improvement
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.improving.plan import METHODS, Method, make_plan
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.playground.edits import Edit
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.render import html, story
from reflection.service import recipes
from reflection.service.jobs.stepwise import Job
from reflection.text.phrases import counted
from reflection.viewer.prompts import attempts_view, bench, grid
from reflection.viewer.prompts.bench import Bench
from reflection.viewer.recipe_form import saved as saving
from reflection.viewer.shell import frame, identity

_ABOUT = [
    "Short yes/no questions from your reasons. It suits any model.",
    "Through GEPA. It needs a strong proposer.",
]


def button(opened: Bench, labels: LabelSet) -> None:
    if not labels.held_out:
        return
    last = next(iter(IMPROVE.newest(labels.id)), None)
    is_busy = bool(last and last.state == "running")
    # A new key for each job, so that a double click starts only one.
    clicked = st.button(
        "Improve", f"improve-{last and last.id}", icon=":material/auto_awesome:", disabled=is_busy
    )
    with st.popover("How", type="tertiary"):
        method: Method = st.radio("Improve by", list(METHODS), 0, METHODS.__getitem__, captions=_ABOUT)
        budget = st.number_input(
            "Search budget, in tokens", 1, None, None, 10_000, placeholder="by the drafts' size"
        )
        endpoint = st.selectbox(
            "Proposer's endpoint", list(endpoints.available()), None, placeholder="the critics'"
        )
        model = st.text_input("Proposer's model", placeholder="the critics'").strip()
    if clicked and not is_busy:
        proposer, rights = ModelChoice(endpoint=endpoint, model=model or None), identity.rights()
        improving.launch(
            make_plan(
                opened.recipe,
                labels.rows,
                rights,
                method=method,
                budget=budget,
                proposer=proposer,
                set_id=labels.id,
            )
        )
        st.rerun()


def show(opened: Bench, labels: LabelSet) -> None:
    if not (jobs := IMPROVE.newest(labels.id)):
        return
    with st.container(border=True, key="improvement"):
        if jobs[0].state == "running":
            _progress(jobs[0].id)
        else:
            _ending(jobs[0], opened, labels)


@st.fragment(run_every=0.5)
def _progress(job_id: str) -> None:
    with frame.errors_shown():
        if not (job := IMPROVE.find(job_id)) or job.state != "running":
            st.rerun()
        step = improving.status(job).progress
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(
                min(1.0, step.done / max(1, step.total)), "Cancelling…" if job.stop_requested else step.text
            )
            st.button("Cancel", icon=":material/stop:", on_click=IMPROVE.cancel, args=(job.id,))
        found = (
            html.label("Rules that help so far") + "".join(map(html.plain, step.rules)) if step.rules else ""
        )
        st.html(found + _spent(job))


def _spent(job: Job) -> str:
    paid = improving.status(job).paid
    return html.small(
        f"{counted(paid.calls, 'new call')}, {paid.tokens:,} tokens, cost {story.cost(paid.cost)}", "p"
    )


def _ending(job: Job, opened: Bench, labels: LabelSet) -> None:
    plan, result = improving.read(job)
    if result:
        st.html(_result(result, f"{METHODS[plan.method]}, from {plan.given.label}") + _spent(job))
    else:
        frame.notice(
            f"{job.error or 'Cancelled.'} What was paid for is kept.", "error" if job.error else "warn"
        )
    name, chosen = "", None
    if result and result.proposed:
        usual = (
            plan.given.name if recipes.versions(plan.given.name) else "-".join(labels.name.lower().split())
        )
        name = st.text_input("Save it as", usual, key=f"accept-name-{job.id}", width=320)
    source = opened.saved if opened.saved.name == plan.given.name and not plan.given.version else plan.given
    saving.warn_if_taken(name, source)
    with st.container(horizontal=True):
        if not result and st.button("Resume", type="primary", icon=":material/play_arrow:"):
            IMPROVE.resume(job.id)
            st.rerun()
        if result and result.proposed:
            kind = "primary" if result.finding == "better" else "secondary"
            clicked = {
                "live": saving.save_button("Accept and make live", name, source, f"live-{job.id}", type=kind),
                "save": saving.save_button("Accept", name, source, f"accept-{job.id}"),
                "edit": st.button("Edit first"),
            }
            chosen = next(filter(clicked.get, clicked), None)
        discarded = st.button("Discard", type="tertiary")
    if chosen and result:
        _take(chosen, result, name, opened, labels)
    if chosen or discarded:
        for ended in IMPROVE.newest(labels.id):
            IMPROVE.delete(ended.id)
        st.rerun()


def _result(result: Improvement, title: str) -> str:
    parts = [html.tag("div", html.label(title) + grid.headline(result.sentence))]
    if result.proposed and (found := result.comparison):
        lines = ([html.bold(name), *map(html.escape, values)] for name, *values in found.lines())
        table = html.table(["On answers that it did not learn from", "Before", "After"], lines)
        parts += [html.tag("div", table + html.small(found.detail, "p")), grid.changes(result.changes)]
    return html.tag("div", "".join(parts) + html.small(" ".join(result.notes), "p"), "rs-stack")


def _take(choice: str, result: Improvement, name: str, opened: Bench, labels: LabelSet) -> None:
    assert result.proposed
    who, rights = identity.reviewer(), identity.rights()
    if choice == "edit":
        opened.keep(Edit(settings=result.proposed))
        bench.tell("The proposal is now an unsaved edit.")
    else:
        if choice == "live" and not recipes.promotions(
            name := name.strip()
        ):  # so that Roll back has somewhere to go
            is_saved = result.given.version and result.given.name == name
            before = (
                result.given
                if is_saved
                else recipes.save_recipe(result.given, name, "Before Improve", who, rights)
            )
            recipes.promote(before.label, who)
        note = f"{METHODS[result.method]}, on {labels.name}. {result.sentence}"
        kept = recipes.save_recipe(result.proposed, name, note, who, rights)
        if choice == "live":
            recipes.promote(kept.label, who)
        live = f" {kept.name}{recipes.LIVE} now means it." if choice == "live" else ""
        bench.open_version(kept.label, f"Kept as {kept.label}.{live}")
    attempts_view.start(result.proposed, labels)
