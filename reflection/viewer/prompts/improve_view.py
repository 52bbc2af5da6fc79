"""Improve: its settings, its progress, and its result to accept, edit or discard."""

import streamlit as st

from reflection.lab.tuning.improving import job as improving
from reflection.lab.tuning.improving.job import IMPROVE, Improvement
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
    "Turns your reasons into short yes/no questions. It suits any model.",
    "Tries new wordings of the prompt, and keeps the best. It needs a strong model.",
]
_AS_CRITICS = "Same as the critics"


def button(opened: Bench, labels: LabelSet) -> None:
    if not labels.held_out:
        return
    last = next(iter(IMPROVE.newest(labels.id)), None)
    is_busy = bool(last and last.state == "running")
    # A new key for each job, so that a double click starts only one.
    clicked = st.button(
        "Improve", f"improve-{last and last.id}", icon=":material/auto_awesome:", disabled=is_busy
    )
    with st.popover("Options", type="tertiary"):
        method: Method = st.radio("Improve by", list(METHODS), 0, METHODS.__getitem__, captions=_ABOUT)
        budget = st.number_input("Most tokens for the search", 1, None, None, 10_000, placeholder="Automatic")
        model = st.text_input("Model that proposes the changes", placeholder=_AS_CRITICS).strip()
        endpoint = st.selectbox("Its endpoint", list(endpoints.available()), None, placeholder=_AS_CRITICS)
    if clicked and not is_busy:
        proposer, rights = ModelChoice(endpoint=endpoint, model=model or None), identity.rights()
        improving.launch(make_plan(opened.recipe, labels.rows, rights, method, budget, proposer, labels.id))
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
            doing = "Cancelling…" if job.stop_requested else step.text
            st.progress(min(1.0, step.done / max(1, step.total)), doing)
            st.button("Cancel", icon=":material/stop:", on_click=IMPROVE.cancel, args=(job.id,))
        found = html.label("Rules that help so far") + "".join(map(html.plain, step.rules))
        st.html((found if step.rules else "") + _spent(job))


def _spent(job: Job) -> str:
    paid = improving.status(job).paid
    calls = counted(paid.calls, "new call")
    return html.small(f"{calls}, {paid.tokens:,} tokens, cost {story.cost(paid.cost)}", "p")


def _ending(job: Job, opened: Bench, labels: LabelSet) -> None:
    plan, result = improving.read(job)
    if result:
        st.html(_result(result, f"{METHODS[plan.method]}, from {plan.given.label}") + _spent(job))
    else:
        tone: html.Tone = "error" if job.error else "warn"
        frame.notice(f"{job.error or 'Cancelled.'} What was paid for is kept.", tone)
    naming, buttons, is_taken = st.container(), st.container(horizontal=True), False
    if not result and buttons.button("Resume", type="primary", icon=":material/play_arrow:"):
        IMPROVE.resume(job.id)
        st.rerun()
    if result and (proposed := result.proposed):
        given = result.given
        source = opened.saved if opened.saved.name == given.name and not given.version else given
        usual = given.name if recipes.versions(given.name) else "-".join(labels.name.lower().split())
        with naming:
            name = st.text_input("Save it as", usual, key=f"accept-name-{job.id}", width=320).strip()
            saving.warn_if_taken(name, source)
        with buttons:
            kind = "primary" if result.finding == "better" else "secondary"
            live = saving.save_button("Accept and make live", name, source, f"live-{job.id}", type=kind)
            accepted = saving.save_button("Accept", name, source, f"accept-{job.id}") or live
            is_taken = st.button("Edit first") or accepted
        if accepted:
            _accept(result, name, labels, live=live)
        elif is_taken:
            opened.keep(Edit(settings=proposed))
            frame.tell("The proposal is now an unsaved edit.")
        if is_taken:
            attempts_view.start(proposed, labels)
    if buttons.button("Discard", type="tertiary") or is_taken:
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


def _accept(result: Improvement, name: str, labels: LabelSet, *, live: bool) -> None:
    assert result.proposed
    who, rights, before = identity.reviewer(), identity.rights(), result.given
    if live and not recipes.promotions(name):  # so that Roll back has somewhere to go
        if not (before.version and before.name == name):
            before = recipes.save_recipe(before, name, "Before Improve", who, rights)
        recipes.promote(before.label, who)
    note = f"{METHODS[result.method]}, on {labels.name}. {result.sentence}"
    kept = recipes.save_recipe(result.proposed, name, note, who, rights)
    news = f"Kept as {kept.label}."
    if live:
        recipes.promote(kept.label, who)
        news += f" {kept.name}{recipes.LIVE} now means it."
    bench.open_version(kept.label, news)
