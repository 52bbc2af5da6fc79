"""What reviewers' decisions are good for: improving the critic, and letting answers pass without a person."""

from contextlib import suppress

import streamlit as st

from reflection.errors import NotFound
from reflection.lab.tuning.judging.cached_judge import on_record_of
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.scores.unattended import unattended
from reflection.render import html
from reflection.service import recipes
from reflection.viewer.shell import frame, identity

_ON_RECORD = "Each run's own verdicts"


def offer_to_improve() -> None:
    if (count := label_sets.new_decisions()) >= label_sets.ENOUGH_NEW_DECISIONS:
        st.page_link(
            "pages/prompts.py",
            label=f"{count:,} new decisions: improve the critic",
            icon=":material/auto_awesome:",
            query_params={"set": label_sets.REVIEWS},
        )


def without_a_person() -> None:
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
