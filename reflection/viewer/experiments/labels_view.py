"""Labelling an experiment's answers without knowing which arm gave them."""

from typing import Literal

import streamlit as st

from reflection.lab.experiments.blind_labels import BlindLabels, Choice, Item
from reflection.lab.experiments.stored import Experiment
from reflection.render import html
from reflection.render.document import views
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity

_ONE, _TWO = "Good or bad", "A or B"
_CHOICES: dict[str, dict[str, Choice]] = {
    _ONE: {"Good": "good", "Bad": "bad", "Skip": "skip"},
    _TWO: {"A is better": "a", "B is better": "b", "Equal": "tie", "Skip": "skip"},
}


def show(experiment: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mode = st.pills("Label as", list(_CHOICES), default=_ONE, required=True, key="label-mode")
        identity.name_box()
    reviewer, labels = identity.reviewer(), BlindLabels(experiment)
    item = labels.next_item(reviewer, pairs=mode == _TWO)
    mine = [vote for votes in labels.votes().values() for vote in votes if vote.by == reviewer]
    if item:
        st.html(html.tag("div", _item(item), "rs-stack"))
    else:
        frame.notice(
            "Nothing is left to label." if mode == _ONE else "No pair of different answers is left.", "good"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if item:
            # The key names the item, so that a second click can't land on the next one unseen.
            subject = "-".join(sample.key for sample in item)
            for name, choice in _CHOICES[mode].items():
                kind: Literal["tertiary", "secondary"] = "tertiary" if choice == "skip" else "secondary"
                st.button(
                    name,
                    key=f"{choice}-{subject}",
                    type=kind,
                    on_click=labels.add,
                    args=(item, choice, reviewer),
                )
        st.button("Undo", type="tertiary", disabled=not mine, on_click=labels.undo, args=(reviewer,))
    count = counted(sum(vote.value is not None for vote in mine), "label")
    frame.small(
        f"You have given {count}. They count as a grade under Results, and are a label set on the Prompts page."
    )


def _item(item: Item) -> str:
    asked = html.label("Question") + html.plain(item[0].question, "rs-scroll")
    if len(item) == 1:
        return html.card(asked) + html.card(html.label("Answer") + views.clean(item[0].answer))
    a, b = (
        html.card(html.label(name) + views.clean(one.answer)) for name, one in zip("AB", item, strict=True)
    )
    return html.card(asked) + html.tag("div", a + b, "rs-rivals")
