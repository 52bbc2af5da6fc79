"""What one attempt made of the open draft, as it arrives."""

import time
from functools import lru_cache

import streamlit as st

from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.labels.rows import Sample
from reflection.lab.tuning.playground import attempts, pins
from reflection.lab.tuning.playground.attempts import ATTEMPT, Attempt
from reflection.render import html, story
from reflection.render.run import calls
from reflection.runs.run import Run
from reflection.viewer.prompts import grid
from reflection.viewer.shell import frame
from reflection.viewer.widgets import run_viewer

STEP = "attempt-step"  # what the last key press asked for
_POLL_SECONDS, _REDRAW_SECONDS = 0.1, 1


def show(sample: Sample, attempt: Attempt | None, before: Attempt | None, key: str) -> Run | None:
    """Gives the run, once it has ended."""
    st.html(_about(attempt, before, sample) if attempt else "<div></div>")
    is_busy = bool(attempt and attempt.running)
    viewer = st.fragment(_viewer, run_every=_POLL_SECONDS if is_busy else None)
    run = viewer(sample, attempt, key, time.monotonic())
    if not (run and run.stop_reason):
        return None
    if run.error:
        frame.notice(run.error, "error")
    elif run.passed and len(run.drafts) == 1 and st.session_state.get(STEP) == "revise":
        frame.notice("The critic passes this draft, so the writer has nothing to revise.")
    elif attempt and (outcome := attempt.outcomes.get(sample)) and outcome.terse:
        frame.small(
            "To save time, only the open draft is explained. With this prompt, Ctrl+Enter explains this one."
        )
    fold = st.expander("The exact prompts and replies", key=f"calls-{key}", on_change="rerun", type="compact")
    if fold.open:
        fold.html(calls.calls(run))
    return run


def _viewer(sample: Sample, attempt: Attempt | None, key: str, drawn_at: float) -> Run | None:
    """Only this is redrawn while words arrive. The rest of the page follows when a draft is finished."""
    for job in attempt.running if attempt else ():
        now, is_due = ATTEMPT.find(job.id), time.monotonic() - drawn_at > _REDRAW_SECONDS
        if not now or now.state != "running" or (is_due and now.steps_done > job.steps_done):
            st.rerun()
    run, live = (attempt and attempt.run(sample, written=st.session_state.get(STEP) == "write")) or (None, {})
    run_viewer.show(run or pins.unjudged(sample), key, live=live, scores=bool(run))
    return run


def _about(attempt: Attempt, before: Attempt | None, sample: Sample) -> str:
    facts = [story.model_name(attempt.plan.recipe.critic.model or "")]
    if outcome := attempt.outcomes.get(sample):
        facts += [f"{outcome.tokens:,} tokens", story.duration(outcome.seconds)]
    if changed := before and _changes(before.jobs[0].id, attempt.jobs[0].id):
        facts.append(f"what changed from {before and before.number}")
    title = f"{html.bold(f'Attempt {attempt.number}')} {html.small(' · '.join(facts))}"
    return html.folded(title, changed, "rs-attempt") if changed else html.tag("div", title, "rs-attempt")


@lru_cache(maxsize=16)
def _changes(*job_ids: str) -> str:
    old, new = (attempts.plan_of(job_id).recipe for job_id in job_ids)
    return grid.changes(prompts_in_use.changes(old, new))
