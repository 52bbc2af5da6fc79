"""The right of the workbench: the open label set, and what can be done with it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.errors import ReflectionError
from reflection.lab.tuning import comparing, stored_trials
from reflection.lab.tuning.improving.job import IMPROVE
from reflection.lab.tuning.improving.plan import Plan
from reflection.lab.tuning.judging.cached_judge import CachedJudge, judge_of
from reflection.lab.tuning.labels import sample
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.scores.standing import Standing, trial_on
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.lab.tuning.trials import Trial
from reflection.service.jobs.stepwise import Job
from reflection.text.phrases import counted
from reflection.viewer.prompts import following, improve_view, rows_view, set_picker, trial_views
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame, identity

_ROWS_TRIED, _REPEATS = 10, 5
_UNLABELLED = {"repeat": trial_views.stability, "revise": trial_views.revisions}


def show(bench: Bench, labels: LabelSet | None) -> None:
    if set_picker.is_adding():
        return set_picker.add_rows(labels)
    if labels is None:
        improve_view.recorded()
        return rows_view.rows(Standing("", sample.label_set(), sample.recorded().outcomes))
    trial, improving = following.current(TRIAL, labels), following.current(IMPROVE, labels)
    before = Standing.of_recipe(bench.baseline, labels, identity.rights()) if bench.baseline else None
    actions, estimate = st.container(), st.empty()
    now, plan = Standing(bench.title, labels, {}), None
    with actions, frame.errors_shown():
        now = Standing.of(bench.title, judge_of(bench.recipe, identity.rights()), labels)
        plan = _actions(bench, now, before, [trial, improving])
    if improving:
        improve_view.show(improving, bench, labels, now.judge)
    stale = before if bench.changed else None
    if trial and trial.state == "running":
        following.progress(TRIAL, trial.id, _answers_done)
    elif trial:
        stored = stored_trials.read(trial)
        _ending(trial, stored.trial)
        if stored.trial.step in _UNLABELLED:
            st.button("Back to the rows", on_click=following.follow, args=(TRIAL, labels, ""))
            return _UNLABELLED[stored.trial.step](stored, trial.id)
        if stored.judge != now.judge and stored.titles[-1].startswith(bench.saved.label):
            stale = Standing.of(stored.titles[-1], stored.judge, labels)
    rows_view.summary(now, before, stale, (bench.edited or bench.saved).pass_mark)
    rows_view.rows(now, before, stale)
    if plan and not any(job and job.state == "running" for job in (trial, improving)):
        _estimate(estimate, bench, now, plan)  # last, as it looks up each request
    return None


def _actions(bench: Bench, now: Standing, before: Standing | None, jobs: list[Job | None]) -> Plan | None:
    labels, rights, plan = now.labels, identity.rights(), None
    busy = any(job and job.state == "running" for job in jobs)
    # New keys for each job, so that a double click starts only one.
    key = "-".join([labels.id, *(job.id for job in jobs if job)])
    with st.container(horizontal=True):
        improve = st.button(
            "Improve", f"start-improve-{key}", type="primary", icon=":material/auto_awesome:", disabled=busy
        )
        again = not now.unjudged
        judge = st.button(
            "Judge again" if again else "Judge",
            f"judge-{again}-{key}",
            icon=":material/gavel:",
            disabled=busy,
        )
        can_compare = bool(now.held_out and before and before.judge and not before.held_out)
        earlier = can_compare and st.button(
            "Compare with the earlier version", f"earlier-{key}", disabled=busy
        )
        with st.popover("More", icon=":material/tune:"):
            with frame.errors_shown():
                plan = improve_view.settings(bench, labels)
            st.divider()
            other = _other_trials(bench, now, key, busy)
            set_picker.delete_button(labels)
    if improve and plan and not busy:
        improve_view.start(plan, labels)
    if judge and not busy:
        samples = now.unjudged or labels.samples
        following.start(trial_on(labels, samples, [bench.recipe], rights, fresh=again), labels, [bench.title])
    if earlier and before and bench.baseline and not busy:
        following.start(trial_on(labels, before.unjudged, [bench.baseline], rights), labels, [before.title])
    if other and not busy:
        following.start(other[0], labels, other[1])
    return plan


def _other_trials(bench: Bench, now: Standing, key: str, busy: bool) -> tuple[Trial, list[str]] | None:
    cached_judge, chosen = CachedJudge(identity.rights()), None
    rows = [row.sample for row in comparing.worst_first(now.labels.visible, now.outcomes, {})]
    if rows:
        trial = Trial(rows[:_ROWS_TRIED], [bench.recipe] * _REPEATS, "repeat", cached_judge)
        if st.button("Stability", f"stability-{key}", disabled=busy):
            chosen = trial, [bench.title]
        size = f"the first {len(trial.samples)} of {counted(len(rows), 'row')}"
        frame.small(f"Judges {size} {_REPEATS} times each: about {counted(trial.new_calls(), 'new call')}.")
    failing = [one for one in rows if one in now.outcomes and now.outcomes[one].standing == "fails"]
    if failing:
        both = {
            **({bench.baseline.label: bench.baseline} if bench.baseline else {}),
            bench.title: bench.recipe,
        }
        trial = Trial(failing[:_ROWS_TRIED], list(both.values()), "revise", cached_judge)
        if st.button("Try revising", f"revise-{key}", disabled=busy):
            chosen = trial, list(both)
        size = f"the first {len(trial.samples)} of {counted(len(failing), 'failing row')}"
        frame.small(f"Revises {size}, by {' and '.join(both)}: up to {counted(trial.new_calls(), 'call')}.")
    return chosen


def _estimate(place: DeltaGenerator, bench: Bench, now: Standing, plan: Plan) -> None:
    labels, samples = now.labels, now.unjudged
    about = (now.judge, labels, len(samples), [st.query_params.get(kind.name) for kind in (TRIAL, IMPROVE)])
    if st.session_state.get("judge-estimate", (None,))[0] != about:
        try:
            trial = trial_on(
                labels, samples or labels.samples, [bench.recipe], identity.rights(), fresh=not samples
            )
            calls = trial.new_calls()
            asks = (
                f"about {counted(calls, 'new call')}"
                if calls
                else "with new calls only for the critic's reasons"
            )
            said = (
                f"{'Judge' if samples else 'Judge again'}: {counted(len(trial.samples), 'answer')}, {asks}."
            )
        except ReflectionError as error:
            said = str(error)
        st.session_state["judge-estimate"] = (about, said)
    search = (
        plan.lack or f"Improve judges what is not judged, then searches with up to {plan.budget:,} tokens."
    )
    unused = f" It leaves out {counted(plan.rows_unused, 'row')}." * bool(plan.rows_unused)
    with place:
        frame.small(f"{st.session_state['judge-estimate'][1]} {search}{unused}")


def _answers_done(job: Job) -> tuple[float, str]:
    return job.steps_done / job.step_count, f"{job.steps_done:,} of {job.step_count:,} answers"


def _ending(job: Job, trial: Trial) -> None:
    problems = [outcome.problem for row in trial.results.values() for outcome in row if outcome.problem]
    if job.error:
        frame.notice(job.error, "error")
    elif trial.done < len(trial.samples):
        frame.notice(f"Cancelled after {trial.done:,} of {len(trial.samples):,} answers.", "warn")
    elif problems:
        frame.notice(
            f"Not judged, as a call failed: {counted(len(problems), 'answer')}. {problems[0]}", "warn"
        )
    frame.small(f"The last trial: {following.spend(trial.cached_judge.paid)}.")
