"""The verdicts that reviewers rated right or wrong, for whoever tunes the critics."""

from collections import Counter

import streamlit as st

from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.render import html
from reflection.service.review.review_labels import verdict_ratings
from reflection.text.phrases import counted
from reflection.viewer.prompts import bench

_NEWEST = 500


def show() -> None:
    if not (ratings := verdict_ratings(_NEWEST)):
        return
    wrong = [rating for rating in ratings if not rating.right]
    with st.expander(f"Reviewers rated {len(wrong):,} of {counted(len(ratings), 'verdict')} wrong"):
        counts = Counter((f"{one.verdict.critic} · {one.verdict.aspect}", one.right) for one in ratings)
        names = sorted({name for name, _ in counts}, key=lambda name: (-counts[name, False], name))
        rows = ([html.escape(name), f"{counts[name, True]:,}", f"{counts[name, False]:,}"] for name in names)
        st.html(html.table(["Critic and aspect, in any recipe", "Right", "Wrong"], rows))
        if wrong and st.button("Pin the drafts that were misjudged"):
            label_sets.pin(
                [Labelled(Sample(one.question, one.answer, run=one.run_id), None) for one in wrong]
            )
            bench.open_set(label_sets.PINNED)
            st.rerun()
