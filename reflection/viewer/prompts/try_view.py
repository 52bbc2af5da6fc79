"""The Try view: an edit on drafts that exist already."""

import streamlit as st

from reflection.lab.tuning import readings, sources, trials
from reflection.lab.tuning.agreement import percent
from reflection.lab.tuning.trials import Outcome, Sample, Trial
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.text.phrases import counted
from reflection.viewer.prompts import trial_parts as parts
from reflection.viewer.prompts.trial_parts import About
from reflection.viewer.prompts.version_picker import Bench
from reflection.viewer.shell import frame

_VIEW = "try"
_CRITICS, _REFINE, _STABILITY = "Critics", "Refine prompt", "Stability"
_LEADS = {
    _CRITICS: "Both versions judge the same drafts. Nothing new is written.",
    _REFINE: "Both versions revise the same draft from the same critique.",
    _STABILITY: "One version judges each draft several times.",
}
_RECORD = "Verdicts on record"
Row = tuple[Sample, list[Outcome]]


def show(bench: Bench) -> None:
    with frame.errors_shown():
        _form(bench)
    parts.follow(_VIEW, lambda trial: _RESULTS[trial.about.data](trial))


def _form(bench: Bench) -> None:
    with st.container(horizontal=True, gap="medium"):
        kind = parts.choose("What to try", list(_LEADS), "try-kind")
        source = parts.choose("Drafts from", ["Stored runs", "A file", "Pasted text"], "try-source")
    frame.small(_LEADS[kind])
    with st.container(horizontal=True):
        if kind == _STABILITY:
            times = st.number_input("Times", 2, 20, 5, width=160, **parts.kept("try-times"))
            recipes, titles = [bench.recipe] * times, [bench.title]
        else:
            alone = None if kind == _REFINE else _RECORD if source == "Stored runs" else "Nothing"
            recipes, titles = parts.contenders(bench, f"{_VIEW}-{kind}-{alone}", alone=alone, suggest=True)
        limit = 1 if source == "Pasted text" else parts.at_most("try-rows", 10)
    if samples := _drafts(source, kind, limit):
        step = trials.revise if kind == _REFINE else trials.judge
        parts.offer(_VIEW, "Try it", Trial(samples[:limit], recipes, step, About(titles, kind)))


def _drafts(source: str, kind: str, limit: int) -> list[Sample] | None:
    if source == "A file":
        label = "A table with a question and a response in each row, and perhaps a critique"
        return parts.uploaded(label, "try-file", ("question", "draft"), sources.read_answers)
    if source == "Stored runs":
        found = sources.stored_drafts(limit, passed=False if kind == _REFINE else None)
        if not found:
            which = "a draft that failed" if kind == _REFINE else "a draft yet"
            frame.notice(
                f"No stored run has {which}. Ask a question on Reflect, or use a file or pasted text."
            )
        return found
    asked, written = st.columns(2)
    question = asked.text_area("Its question", **parts.kept("try-question"))
    draft = written.text_area("The draft", **parts.kept("try-draft"))
    hint = "Optional. Left empty, the version that you compare with writes one."
    critique = (
        st.text_area("Its critique", placeholder=hint, **parts.kept("try-critique"))
        if kind == _REFINE
        else ""
    )
    if question.strip() and draft.strip():
        return [sources.typed(question, draft, critique)]
    frame.small("Paste a question and a draft to go on.")
    return None


def _verdicts(trial: Trial) -> None:
    titles, rows = trial.about.titles, list(trial.results.items())
    if len(titles) == 1 and all(sample.judged and sample.judged.verdicts for sample, _ in rows):
        titles, rows = [_RECORD, *titles], [(sample, [Outcome(sample.judged), *new]) for sample, new in rows]
    decided = readings.decisions(outcomes for _, outcomes in rows)
    drafts = counted(decided.total(), "draft")
    if len(titles) == 1:
        parts.headline(f"Passing: {readings.passing(decided, 0)} of {drafts}.")
    else:
        rows.sort(key=lambda row: readings.change(*row[1]), reverse=True)
        gained, lost = decided[False, True], decided[True, False]
        parts.headline(
            f"The decision changed on {gained + lost} of {drafts}: {gained} now passing, {lost} now failing."
        )

    def card(row: Row) -> str:
        sample, outcomes = row
        flipped, *moved = readings.change(outcomes[0], outcomes[-1])
        mark = html.chip("changed", "info") if flipped else html.chip("scores moved") if any(moved) else ""
        sides = [parts.judgement(title, outcome) for title, outcome in zip(titles, outcomes, strict=True)]
        judged = html.pair(*sides) if len(sides) == 2 else sides[0]
        return parts.question(sample, mark) + parts.answer(sample) + judged

    parts.paged(rows, card, trial.id)


def _revisions(trial: Trial) -> None:
    titles = trial.about.titles
    rows = [row for row in trial.results.items() if len(row[1]) > 1]
    decided = readings.decisions(outcomes[1:] for _, outcomes in rows)
    old, new = (readings.passing(decided, side) for side in (0, 1))
    parts.headline(
        f"Revisions that pass: {new} of {decided.total()} by {titles[1]}, and {old} by {titles[0]}."
        if rows
        else "No draft failed its critique, so there was nothing to revise."
    )
    unrevised = trial.done - len(rows)
    left = f" Not revised, having no failing verdict: {unrevised}." if unrevised else ""
    frame.small(f"The critics of {titles[0]} judge both revisions.{left}")

    def card(row: Row) -> str:
        sample, (before, *revised) = row
        sides = [
            html.row(html.label(title), parts.chip(outcome))
            + (diff_html.inline(diff(sample.answer, outcome.draft.text)) if outcome.draft else "")
            + html.small(outcome.problem, "p")
            for title, outcome in zip(titles, revised, strict=True)
        ]
        given = html.pair(parts.answer(sample, before, "Draft"), parts.judgement("Critique", before))
        return parts.question(sample) + given + html.tag("div", html.pair(*sides), "rs-divided")

    parts.paged(sorted(rows, key=lambda row: readings.change(*row[1][1:]), reverse=True), card, trial.id)


def _stability(trial: Trial) -> None:
    found = readings.stability(list(trial.results.values()))
    parts.headline(f"The same decision every time on {found.steady} of {counted(found.drafts, 'draft')}.")
    if found.drafts:
        frame.small(
            f"That is {percent(found.share)}, at 95%. "
            f"A draft's highest and lowest scores lie {found.mean_range:.0f} points apart on average."
        )

    def card(row: Row) -> str:
        sample, repeats = row
        mark = html.chip("flips", "warn") if readings.spread(repeats)[0] else ""
        each = "".join(parts.judgement(f"Try {n}", outcome) for n, outcome in enumerate(repeats, 1))
        folded = html.tag("details", html.small("Each time's verdicts", "summary") + each)
        return (
            parts.question(sample, mark) + parts.answer(sample) + html.row(*map(parts.chip, repeats)) + folded
        )

    parts.paged(
        sorted(trial.results.items(), key=lambda row: readings.spread(row[1]), reverse=True), card, trial.id
    )


_RESULTS = {_CRITICS: _verdicts, _REFINE: _revisions, _STABILITY: _stability}
