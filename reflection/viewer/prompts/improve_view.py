"""Improve: its settings, its progress, and its result to accept, edit or discard."""

import streamlit as st

from reflection.lab.tuning.improving import job as improving
from reflection.lab.tuning.improving.improve import Improvement
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.improving.plan import METHODS, Plan, make_plan
from reflection.lab.tuning.labels import sample
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.render import html, story
from reflection.service import recipes
from reflection.service.jobs.stepwise import Job
from reflection.viewer.prompts import cards, following, version_picker
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.recipe_form import saved as saving
from reflection.viewer.shell import frame, identity


def settings(bench: Bench, labels: LabelSet) -> Plan:
    method = st.radio(
        "Improve by",
        list(METHODS),
        format_func=METHODS.__getitem__,
        captions=[
            "Short yes/no questions from the reasons. It suits any model.",
            "Through GEPA. It needs a strong proposer.",
        ],
        key="improve-method",
        persist_state="session",
    )
    budget = st.number_input(
        "Search budget, in tokens",
        1,
        None,
        None,
        10_000,
        placeholder="by the rows' size",
        key="improve-budget",
        persist_state="session",
    )
    with st.container(horizontal=True):
        endpoint = st.selectbox(
            "Proposer's endpoint",
            list(endpoints.available()),
            None,
            placeholder="the critics'",
            key="improve-at",
            persist_state="session",
        )
        model = st.text_input(
            "Proposer's model", placeholder="the critics'", key="improve-model", persist_state="session"
        )
    proposer = ModelChoice(endpoint=endpoint, model=model.strip() or None)
    return make_plan(
        bench.recipe,
        labels.rows,
        identity.rights(),
        method=method,
        budget=budget,
        proposer=proposer,
        set_id=labels.id,
    )


def start(plan: Plan, labels: LabelSet) -> None:
    following.follow(IMPROVE, labels, improving.launch(plan))
    st.rerun()


def show(job: Job, bench: Bench, labels: LabelSet, judge: str) -> None:
    if job.state == "running":
        following.progress(IMPROVE, job.id, _progress)
        return
    plan, result = improving.read(job)
    with st.container(border=True, key="improvement"):
        if result is None:
            frame.notice(
                job.error or "Cancelled. What was paid for is kept.", "error" if job.error else "warn"
            )
        else:
            if plan.judge != judge:
                frame.notice("Stale: this began from other wording than that on the left.", "warn")
            st.html(_result(result, METHODS[plan.method]))
        frame.small(following.spend(improving.status(job).paid))
        name = _name_box(job, plan, labels) if result and result.proposed else ""
        with st.container(horizontal=True):
            if result is None and st.button("Resume", type="primary", icon=":material/play_arrow:"):
                IMPROVE.resume(job.id)
                st.rerun()
            chosen = _choices(job, result, name) if result and result.proposed else None
            st.button("Discard", type="tertiary", on_click=following.follow, args=(IMPROVE, labels, ""))
        if chosen and result:
            with frame.errors_shown():
                _take(chosen, result, name, bench, labels)


def recorded() -> None:
    recording = sample.recorded()
    about = (
        f"A recording of Improve on {story.model_name(recording.model)}, with the sample set: "
        "support replies that are model-written and model-labelled. "
        "The method was tuned on this set, so expect less on yours."
    )
    st.html(
        html.card(
            html.small(about, "p") + _result(recording.result, METHODS[recording.result.method]), "rs-stack"
        )
    )


def _progress(job: Job) -> tuple[float, str]:
    status = improving.status(job)
    step = status.progress
    return step.done / max(1, step.total), f"{step.text} · {status.paid.calls:,} new calls"


def _result(result: Improvement, title: str) -> str:
    parts = [html.tag("div", html.label(title) + cards.headline(result.sentence))]
    if result.proposed and (found := result.comparison):
        figures = ([html.bold(name), *map(html.escape, values)] for name, *values in found.figures())
        table = html.table(["Held out", "Before", "After"], figures)
        parts += [html.tag("div", table + html.small(found.detail, "p")), cards.changes(result.changes)]
    return html.tag("div", "".join(parts) + html.small(" ".join(result.notes), "p"), "rs-stack")


def _name_box(job: Job, plan: Plan, labels: LabelSet) -> str:
    usual = plan.given.name if recipes.versions(plan.given.name) else "-".join(labels.name.lower().split())
    name = st.text_input("Save it as", usual, key=f"accept-name-{job.id}", width=320)
    saving.warn_if_taken(name, plan.given)
    return name


def _choices(job: Job, result: Improvement, name: str) -> str | None:
    kind = "primary" if result.finding == "better" else "secondary"
    clicked = {
        "live": saving.save_button("Accept and make live", name, result.given, f"live-{job.id}", type=kind),
        "save": saving.save_button("Accept", name, result.given, f"accept-{job.id}"),
        "edit": st.button("Edit first"),
    }
    return next((choice for choice, is_clicked in clicked.items() if is_clicked), None)


def _take(choice: str, result: Improvement, name: str, bench: Bench, labels: LabelSet) -> None:
    assert result.proposed
    if choice == "edit":
        label = bench.saved.label if bench.saved.name == result.given.name else result.given.name
        version_picker.open_version(label, "The proposal is now an unsaved edit.", result.proposed)
    else:
        note = f"{METHODS[result.method]}, on {labels.name}. {result.sentence}"
        kept = recipes.save_recipe(result.proposed, name, note, identity.reviewer(), identity.rights())
        if choice == "live":
            recipes.promote(kept.label, identity.reviewer())
        if bench.edited == result.given:  # that edit is part of what was saved
            version_picker.discard_edit(bench.saved)
        live = f" {kept.name}{recipes.LIVE} now means it." * (choice == "live")
        version_picker.open_version(kept.label, f"Saved as {kept.label}.{live}")
    following.follow(IMPROVE, labels, "")
    st.rerun()
