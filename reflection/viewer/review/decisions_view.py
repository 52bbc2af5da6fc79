"""Past decisions: whether confidence can be trusted, what goes wrong, the exports, and the latest ones."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from reflection.core.events import Reviewed
from reflection.errors import NotFound, ReflectionError
from reflection.lab.tuning.judging.cached_judge import on_record_of
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.scores.unattended import unattended
from reflection.render import html
from reflection.render.run import overview
from reflection.runs.run import Run
from reflection.service import recipes
from reflection.service.review import decision_record, reasons
from reflection.service.review.deciding import is_a_colleagues, undo
from reflection.tables.spreadsheets import to_jsonl
from reflection.text.phrases import counted, excerpt
from reflection.viewer.review.desk_state import desk, go_to_queue
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.run_list import local_time

_LISTED = 15
_ON_RECORD = "Each run's own verdicts"
_EXPORTS: dict[str, tuple[str, Callable[[], bytes]]] = {
    "Decisions as CSV": ("decisions.csv", decision_record.to_csv),
    "Decisions as JSONL": ("decisions.jsonl", lambda: to_jsonl(decision_record.record())),
    "Preference pairs": ("preference-pairs.jsonl", lambda: to_jsonl(decision_record.preference_pairs())),
}


def show() -> None:
    if not (latest := list(decision_record.reviewed_runs(_LISTED))):
        frame.notice("No decisions yet. Each one is kept here, with who made it, when and why.")
        _edit_reasons()
        return
    st.html(_rates())
    _common_faults()
    _edit_reasons()
    _without_a_person()
    with st.container(horizontal=True):
        for label, (name, make) in _EXPORTS.items():
            st.download_button(label, make, name, icon=":material/download:", on_click="ignore")
    st.subheader("Latest decisions", anchor=False)
    with st.container(gap="xsmall"):
        for run in latest:
            _row(run)


def offer_to_improve() -> None:
    if (count := label_sets.new_decisions()) >= label_sets.ENOUGH_NEW_DECISIONS:
        st.page_link(
            "pages/prompts.py",
            label=f"{count:,} new decisions: improve the critic",
            icon=":material/auto_awesome:",
            query_params={"set": label_sets.REVIEWS},
        )


def _rates() -> str:
    counts = decision_record.by_confidence()
    totals = counts.sum(axis="columns")
    rows = []
    for level, total, row in zip(counts.index, totals, counts.to_numpy(), strict=True):
        rows.append([html.bold(level.capitalize()), f"{total:,}", *(_share(count, total) for count in row)])
    advice = "Confidence can be trusted when approval falls from high to low. Rejected includes sent back."
    if totals.between(1, decision_record.FEW - 1).any():
        advice += f" A rate from fewer than {decision_record.FEW} runs is rough."
    table = html.table(("Confidence", "Runs", "Approved", "Overridden", "Rejected"), rows)
    return html.card(html.label("Decisions by confidence") + table + html.small(advice, "p"), "rs-rates")


def _common_faults() -> None:
    if not (found := reasons.most_common()).total:
        return
    about = (
        f"From the latest {counted(found.total, 'answer')} that reviewers rejected or overrode. "
        f"The critics had passed {found.passed:,}, and {found.unexplained:,} had no reason."
    )
    sides = []
    for title, counts in (("Reviewers' reasons", found.reasons), ("Aspects that failed", found.aspects)):
        rows = ([html.escape(excerpt(name, 90)), _share(count, found.total)] for name, count in counts)
        sides.append(html.table([title, "Runs"], rows))
    label = html.label("What goes wrong most often")
    st.html(html.card(label + html.pair(*sides) + html.small(about, "p"), "rs-rates"))


def _share(count: int, total: int) -> str:
    if not total:
        return "–"
    bar = f'<span class="rs-bar"><i style="width:{count / total:.0%}"></i></span>'
    return f"{count / total:.0%} {html.small(f'({count:,})')}{bar}"


def _edit_reasons() -> None:
    with st.expander("One-key reasons"), st.form("reasons", border=False), frame.errors_shown():
        label = "One a line. In the queue, the keys 1 to 9 put them in the note, for everyone on the team"
        text = st.text_area(label, "\n".join(reasons.current()), height="content")
        if st.form_submit_button("Save reasons"):
            reasons.save(text)
            frame.notice("Saved.", "good")


def _without_a_person() -> None:
    fold = st.expander("What could pass without a person?", key="unattended", on_change="rerun")
    if not fold.open:
        return
    labels = label_sets.load(label_sets.REVIEWS)
    judged = {}
    for name in [*recipes.live_names(), *recipes.recipe_names()]:
        with suppress(NotFound):
            found = on_record_of(recipes.named_recipe(name), labels.samples, identity.rights())
            if labels.is_scored(found):
                judged[name] = found
    with fold:
        with st.container(horizontal=True):
            allowed = st.number_input("Bad answers that may slip through, in %", 0, 50, 5, width=300)
            critic = st.selectbox("Judged by", [*judged, _ON_RECORD], width=300)
        share = unattended(labels.rows, judged.get(critic), allowed)
        st.html(html.tag("p", html.escape(share.sentence), "rs-finding-line") + html.small(share.detail, "p"))
        frame.small(
            "This is a share of the answers that people reviewed, which are mostly doubtful ones. To pick a recipe "
            f"here, judge “{label_sets.REVIEWS_NAME}” with it on the Prompts page."
        )


def _row(run: Run) -> None:
    lines = []
    for event in reversed(run.decisions):
        outcome = event.outcome if isinstance(event, Reviewed) else "undone"
        chip = html.chip(outcome.capitalize(), overview.TONES[outcome] if event is run.review else "plain")
        facts = filter(None, [event.reviewer, local_time(event.at), excerpt(event.note, 300)])
        lines.append(html.row(chip, html.small(" · ".join(facts))))
    seen = len(run.decisions)
    with frame.row(border=True):
        st.html(html.bold(excerpt(run.question, 140)) + "".join(lines))
        st.button("Open", f"open-{run.id}", type="tertiary", on_click=go_to_queue, args=(None, run.id))
        theirs = is_a_colleagues(run, identity.reviewer())
        if (st.popover("Undo", key=f"ask-undo-{run.id}-{seen}") if theirs else st).button(
            "Undo their decision" if theirs else "Undo",
            key=f"undo-{run.id}-{seen}",
            disabled=not run.review,
            on_click=_undo,
            args=(run.id, seen, theirs),
        ):  # still here after its click: a session's first run, as after a restart, calls no callbacks
            _undo(run.id, seen, theirs)
            st.rerun()


def _undo(run_id: str, seen: int, replace: bool) -> None:
    try:
        desk().undid(undo(run_id, reviewer=identity.reviewer(), seen=seen, replace=replace))
    except ReflectionError as error:
        frame.tell(str(error), "warn")
