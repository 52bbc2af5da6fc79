"""The results of the two trials that need no labels: stability, and revisions."""

import streamlit as st

from reflection.lab.tuning import readings
from reflection.lab.tuning.labels.rows import Outcome, Sample
from reflection.lab.tuning.scores.agreement import percent
from reflection.lab.tuning.stored_trials import Stored
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.text.phrases import counted
from reflection.viewer.prompts import cards
from reflection.viewer.shell import frame

Row = tuple[Sample, list[Outcome]]


def revisions(stored: Stored, key: str) -> None:
    titles = stored.titles
    rows = [row for row in stored.trial.results.items() if len(row[1]) > 1]
    decided = readings.decisions(outcomes[1:] for _, outcomes in rows)
    each = ", and ".join(f"{readings.passing(decided, n)} by {title}" for n, title in enumerate(titles))
    said = f"Revisions that pass, of {decided.total()}: {each}."
    st.html(
        cards.headline(said if rows else "No answer failed its critique, so there was nothing to revise.")
    )
    frame.small(f"The critics of {titles[0]} write each critique, and judge each revision.")

    def card(row: Row) -> str:
        sample, (before, *revised) = row
        sides = (
            html.row(html.label(title), cards.chip(outcome))
            + (diff_html.inline(diff(sample.answer, outcome.draft.text)) if outcome.draft else "")
            + html.small(outcome.problem, "p")
            for title, outcome in zip(titles, revised, strict=True)
        )
        given = cards.answer(sample, before) + cards.judgement("Critique", before)
        return cards.question(sample) + given + "".join(html.tag("div", side, "rs-divided") for side in sides)

    cards.paged(rows, card, key)


def stability(stored: Stored, key: str) -> None:
    results = stored.trial.results
    found = readings.stability(list(results.values()))
    st.html(
        cards.headline(
            f"The same decision every time on {found.steady} of {counted(found.drafts, 'answer')}."
        )
    )
    if found.drafts:
        frame.small(
            f"That is {percent(found.share)}, at 95%, for {stored.titles[0]}. "
            f"An answer's highest and lowest scores lie {found.mean_range:.0f} points apart on average."
        )

    def card(row: Row) -> str:
        sample, repeats = row
        mark = html.chip("flips", "warn") if readings.spread(repeats)[0] else ""
        each = "".join(cards.judgement(f"Try {n}", outcome) for n, outcome in enumerate(repeats, 1))
        folded = html.folded(html.small("Each time's verdicts"), each)
        return (
            cards.question(sample, mark) + cards.answer(sample) + html.row(*map(cards.chip, repeats)) + folded
        )

    cards.paged(sorted(results.items(), key=lambda row: readings.spread(row[1]), reverse=True), card, key)
