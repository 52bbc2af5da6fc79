"""The verdicts that reviewers rated right or wrong, for whoever tunes the critics."""

from collections import Counter

import streamlit as st

from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.rows import Labelled
from reflection.lab.tuning.labels.sources import of_run
from reflection.render import html
from reflection.service.review.decision_record import verdict_ratings
from reflection.text.phrases import counted
from reflection.viewer.prompts import bench

_NEWEST = 500


def show() -> None:
    if not (ratings := verdict_ratings(_NEWEST)):
        return
    wrong = [of_run(run, run.drafts[one.iteration - 1].text) for run, one in ratings if not one.right]
    with st.expander(f"Reviewers rated {len(wrong):,} of {counted(len(ratings), 'verdict')} wrong"):
        counts = Counter((f"{one.critic} · {one.aspect}", one.right) for _, one in ratings)
        names = sorted({name for name, _ in counts}, key=lambda name: (-counts[name, False], name))
        rows = ([html.escape(name), f"{counts[name, True]:,}", f"{counts[name, False]:,}"] for name in names)
        st.html(html.table(["Critic and aspect, in any recipe", "Right", "Wrong"], rows))
        if wrong and st.button("Pin the drafts that were misjudged"):
            label_sets.pin([Labelled(sample, None) for sample in wrong])
            bench.open_set(label_sets.PINNED)
            st.rerun()
