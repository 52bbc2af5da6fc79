"""What the views that run a trial share: their inputs, the start, the progress, and verdicts as cards."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from reflection.lab.tuning import sources, stored_trials, trials
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.lab.tuning.stored_trials import About as About
from reflection.lab.tuning.trials import Outcome, Sample, Trial
from reflection.recipes.recipe import Recipe
from reflection.render import html, story
from reflection.render.run import verdicts
from reflection.service import recipes
from reflection.service.jobs.stepwise import Job
from reflection.tables import Columns, Table
from reflection.text.phrases import counted
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker
from reflection.viewer.widgets.paging import page_of

T = TypeVar("T")
_POLL_SECONDS = 0.5
_PAGE_SIZE = 10
_STANDINGS: dict[str, tuple[str, html.Tone]] = {
    "passes": ("✓ passes", "good"),
    "fails": ("✗ fails", "bad"),
    "unscored": ("? unscored", "warn"),
    "error": ("! error", "warn"),
}


def kept(key: str) -> dict[str, Any]:
    return {"key": key, "persist_state": "session"}


def choose(label: str, options: Sequence[str], key: str) -> str:
    return st.segmented_control(label, options, default=options[0], required=True, **kept(key)) or options[0]


def at_most(key: str, default: int) -> int:
    return int(st.number_input("Rows at most", 1, trials.MAX_JUDGEMENTS, default, 10, width=160, **kept(key)))


def uploaded(
    label: str, key: str, roles: Sequence[str], read: Callable[[Table, Columns, str], T]
) -> T | None:
    """Streamlit forgets an upload while its view is hidden, so the table is kept here."""
    given = dataset_picker.upload(label, key, (*roles, "context"), partial(sources.describe, read))
    if given or st.session_state.get(key):
        st.session_state[f"{key}-kept"] = given
    elif given := st.session_state.get(f"{key}-kept"):
        frame.small(f"Using {given[2]}, which you uploaded earlier.")
        dataset_picker.show_usage(key)
    return read(*given) if given else None


def contenders(
    bench: Bench, view: str, *, alone: str | None, suggest: bool
) -> tuple[list[Recipe], list[str]]:
    """A version to compare with, if one is picked, then the recipe as it stands; and their titles."""
    saved = bench.saved
    own = [f"{saved.name}@{version.version}" for version in recipes.versions(saved.name)] or [saved.name]
    others = [name for name in recipes.recipe_names() if name != saved.name]
    options = [label for label in [*own, *others] if bench.changed or label != saved.label]
    before = saved.label if bench.changed else f"{saved.name}@{(saved.version or 1) - 1}"
    options = [alone, *options] if alone else options
    place = options.index(before) if suggest and before in options else 0
    key = f"{view}-against-{bench.title}"
    label = st.selectbox("Compare with", options, place, width=300, **kept(key))
    if label == alone:
        return [bench.recipe], [bench.title]
    other = recipes.named_recipe(label)
    return [other, bench.recipe], [other.label, bench.title]


def _current(view: str) -> Job | None:
    """Its id is in the address too, so that a reload finds it, also after a restart."""
    job = TRIAL.find(st.session_state.get(f"{view}-trial") or st.query_params.get(view, ""))
    if not job or job.name != view:
        return None
    st.session_state[f"{view}-trial"] = job.id
    if st.query_params.get(view) != job.id:
        st.query_params[view] = job.id
    return job


def offer(view: str, label: str, trial: Trial) -> None:
    trial.asker = identity.asker()
    last = _current(view)
    busy = bool(last and last.state == "running")
    with st.container(horizontal=True, vertical_alignment="center"):
        # A new key for each trial, so that a double click starts only one.
        clicked = st.button(
            label,
            type="primary",
            icon=":material/play_arrow:",
            disabled=busy,
            key=f"{view}-after-{last and last.id}",
        )
        size = counted(len(trial.samples), "answer")
        frame.small(f"{size}, about {counted(trial.most_calls, 'model call')}. No run is stored.")
    if clicked and not busy:
        st.session_state[f"{view}-trial"] = stored_trials.launch(trial, view)
        st.rerun()


def follow(view: str, draw: Callable[[Trial], None]) -> None:
    if not (job := _current(view)):
        if view in st.query_params:
            frame.small(f"The trial in this address is not here; only the newest {TRIAL.kept} are kept.")
        return
    if job.state == "running":
        _progress(job.id)
        return
    trial = stored_trials.read(job)
    st.divider()
    outcomes = [outcome for row in trial.results.values() for outcome in row]
    problem = next((outcome.problem for outcome in outcomes if outcome.problem), "")
    if trial.error:
        frame.notice(trial.error, "error")
    elif trial.done < len(trial.samples):
        frame.notice(f"Cancelled after {trial.done:,} of {len(trial.samples):,} answers.", "warn")
    if trial.done:
        draw(trial)
    if any((apart := trials.left_out(outcomes)).values()):
        counts = f"{apart['unscored']:,} unscored and {counted(apart['errors'], 'error')}"
        frame.notice(f"Counted apart, as neither a pass nor a fail: {counts}. {problem}", "warn")
    usage, who = trial.usage, " and ".join(dict.fromkeys(trial.about.titles))
    frame.small(
        f"{who} · {counted(usage.calls, 'call')}, {usage.tokens:,} tokens, cost {story.cost(usage.cost)}"
    )


@st.fragment(run_every=_POLL_SECONDS)
def _progress(job_id: str) -> None:
    with frame.errors_shown():
        job = TRIAL.find(job_id)
        if not job or job.state != "running":
            st.rerun()
        done = f"{job.steps_done:,} of {job.step_count:,} answers"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.steps_done / job.step_count, "Cancelling…" if job.stop_requested else done)
            if st.button("Cancel", icon=":material/stop:", key=f"cancel-{job.id}"):
                TRIAL.cancel(job.id)


def headline(text: str) -> None:
    st.html(f'<p class="rs-finding-line" role="status">{html.escape(text)}</p>')


def paged(items: Sequence[T], card: Callable[[T], str], key: str) -> None:
    place = st.container()
    shown = items[page_of(len(items), _PAGE_SIZE, key)]
    place.html(
        html.tag("div", "".join(html.card(card(item), "rs-stack") for item in shown), "rs-stack rs-trial")
    )


def question(sample: Sample, *chips: str) -> str:
    return html.row(html.label("Question"), *chips) + html.plain(sample.question, "rs-question")


def answer(sample: Sample, outcome: Outcome | None = None, title: str = "Answer") -> str:
    draft = outcome.draft if outcome else None
    text = verdicts.highlighted(draft) if draft else html.plain(sample.answer, "rs-scroll")
    return html.tag("div", html.label(title) + text)


def chip(outcome: Outcome) -> str:
    word, tone = _STANDINGS[outcome.standing]
    return html.chip(f"{word} · {story.score(outcome.score)}" if outcome.decided else word, tone)


def judgement(title: str, outcome: Outcome) -> str:
    listed = verdicts.unattached(outcome.draft) if outcome.draft else html.small(outcome.problem, "p")
    return html.row(html.label(title), chip(outcome)) + html.tag("div", listed)
