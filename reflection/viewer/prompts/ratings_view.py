"""The verdicts that reviewers marked right or wrong, for whoever tunes the critics."""

import streamlit as st

from reflection.lab.tuning import readings
from reflection.lab.tuning.labels.rows import Sample
from reflection.render import html
from reflection.service.review.review_labels import VerdictRating, verdict_ratings
from reflection.text.phrases import counted
from reflection.viewer.prompts import cards

_NEWEST = 500


def show() -> None:
    if not (marks := verdict_ratings(_NEWEST)):
        return
    wrong = [mark for mark in marks if not mark.right]
    with st.expander(f"Reviewers marked {len(wrong):,} of {counted(len(marks), 'verdict')} wrong"):
        rows = (
            [html.escape(judge), f"{right:,}", f"{faults:,}"]
            for judge, right, faults in readings.ratings_by_critic(marks)
        )
        st.html(html.table(["Critic and aspect, in any recipe", "Right", "Wrong"], rows))
        cards.paged(wrong, _card, "wrong-verdicts")


def _card(mark: VerdictRating) -> str:
    sample, verdict = Sample(mark.question, mark.answer), mark.verdict
    said = html.label(f"{readings.judge_of(mark)}: {verdict.shown}") + html.plain(verdict.reason)
    said += "".join(html.plain(finding.as_line(quote=True), "rs-finding") for finding in verdict.findings)
    chip = html.chip(f"marked wrong by {mark.reviewer}" if mark.reviewer else "marked wrong", "warn")
    return cards.question(sample, chip) + html.pair(cards.answer(sample), said)
