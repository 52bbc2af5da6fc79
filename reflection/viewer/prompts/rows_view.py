"""The right of the workbench: how the wording stands on the open set, and its rows, disagreements first."""

import streamlit as st

from reflection.lab.tuning import comparing
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.rows import Labelled, Labels, left_out
from reflection.lab.tuning.scores import planted_faults
from reflection.lab.tuning.scores.agreement import agreement, percent
from reflection.lab.tuning.scores.standing import Standing, disagreements
from reflection.render import html
from reflection.text.phrases import counted
from reflection.viewer.prompts import cards
from reflection.viewer.prompts.version_picker import tell
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_OF_PAIRS = (
    "Each answer of a pair is judged alone. Outside pair accuracy, the better one counts as good and the "
    "other as bad, which is harsh where both are fine."
)


def summary(now: Standing, before: Standing | None, stale: Standing | None, pass_mark: float) -> None:
    labels = now.labels
    if stale and any(one not in now.outcomes and one in stale.outcomes for one in labels.samples):
        frame.notice(
            f"Stale: those verdicts are from an earlier wording ({stale.title}). Judge to renew them.", "warn"
        )
    if not now.outcomes:
        return
    if now.held_out and before and before.held_out and before.judge != now.judge:
        found = comparing.compare(labels.rows, before.outcomes, now.outcomes)
        st.html(cards.headline(found.sentence) + html.small(f"Against {before.title}. {found.detail}", "p"))
    elif score := now.held_out:
        said = f"Agrees with {score.agreed:,} of {score.total:,} held-out labels: {percent(score.agreement)}."
        errors = " ".join(f"{name}: {score.figures()[name]}." for name in ("False passes", "False fails"))
        st.html(cards.headline(said) + html.small(errors, "p"))
    if unscored := left_out(now.outcomes.values())["unscored"]:
        frame.notice(
            f"The critic's reply could not be read on {counted(unscored, 'answer')}, counted apart.", "warn"
        )
    if comparing.decided(labels.visible, now.outcomes):
        fold = st.expander(
            "Figures on the rows in sight", key="row-figures", on_change="rerun", type="compact"
        )
        if fold.open:
            fold.html(_figures(now, pass_mark))


def _figures(now: Standing, pass_mark: float) -> str:
    labels = Labels.of(now.labels.visible)
    found = agreement(labels, now.outcomes, pass_mark)
    lines = [
        *found.figures(),
        *((title, percent(s.rate), f"{s.failed:,} of {s.total:,} caught") for title, s in now.planted),
    ]
    table = html.table(
        ["", "With its 95% interval", ""],
        ([html.bold(name), html.escape(value), html.small(counts)] for name, value, counts in lines),
    )
    notes = (found.mark_sentence, _OF_PAIRS * bool(labels.pairs), planted_faults.BY_CODE * bool(now.planted))
    return table + "".join(html.small(note, "p") for note in notes)


def rows(now: Standing, before: Standing | None = None, stale: Standing | None = None) -> None:
    labels, earlier = now.labels, before.outcomes if before else {}
    shown = {**(stale.outcomes if stale else {}), **now.outcomes}
    ordered = comparing.worst_first(labels.visible, shown, earlier)
    wrong = f", {counted(len(disagreements(ordered, shown)), 'disagreement')} first" * bool(shown)
    frame.small(
        f"{counted(len(ordered), 'row')} in sight{wrong}. {len(labels.held_out):,} more are held out, and never shown."
    )
    listed = st.container()
    for place, row in list(enumerate(ordered))[page_of(len(ordered), cards.PAGE_SIZE, f"rows-{labels.id}")]:
        is_stale = row.sample not in now.outcomes
        with listed.container(border=True, gap="xsmall", key=f"label-row-{place}"):
            card = cards.labelled(row, shown.get(row.sample), earlier.get(row.sample), stale=is_stale)
            st.html(html.tag("div", card, "rs-stack rs-trial"))
            if labels.id and not labels.follows:
                _relabel(labels.id, row)


def _relabel(set_id: str, row: Labelled) -> None:
    key = f"{set_id}-{row.sample.key}-{row.good}-{row.pair}-{hash(row.reason)}"
    with (
        st.popover("Label it" if row.good is None else "Relabel", type="tertiary", key=f"relabel-{key}"),
        st.form(key, border=False),
    ):
        reason = st.text_area("Why", row.reason, placeholder="Rules are learnt from your reasons.")
        with st.container(horizontal=True):
            good, bad = st.form_submit_button("Good"), st.form_submit_button("Bad")
    if good or bad:
        label_sets.mark(set_id, row.sample, good, reason)
        if any(one.sample == row.sample for one in label_sets.load(set_id).held_out):
            tell("That row is now held out, and so out of sight.")
        st.rerun()
