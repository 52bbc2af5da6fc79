"""Labelling an experiment's answers without knowing which arm gave them."""

import streamlit as st

from reflection.lab.experiments.blind_labels import BlindLabels, Choice, Item
from reflection.lab.experiments.stored import Experiment
from reflection.render import html
from reflection.render.document import views
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import run_viewer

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
        run_viewer.rendered(html.tag("div", _item(item), "rs-stack"), "labelled")
    else:
        frame.notice(f"No {'answer' if mode == _ONE else 'pair of different answers'} is left.", "good")
    with st.container(horizontal=True, vertical_alignment="center"):
        if item:
            # The key names the item, so that a second click can't land on the next one unseen.
            subject = "-".join(sample.key for sample in item)
            for name, choice in _CHOICES[mode].items():
                st.button(name, f"{choice}-{subject}", on_click=labels.add, args=(item, choice, reviewer))
        st.button("Undo", type="tertiary", disabled=not mine, on_click=labels.undo, args=(reviewer,))
    count = counted(sum(vote.value is not None for vote in mine), "label")
    frame.small(
        f"You have given {count}. They count as a grade under Results, and are a label set on the Prompts page."
    )


def _item(item: Item) -> str:
    question = html.card(html.label("Question") + html.plain(item[0].question, "rs-scroll"))
    names = ("A", "B") if len(item) == 2 else ("Answer",)
    cards = (html.card(html.label(n) + views.clean(one.answer)) for n, one in zip(names, item, strict=True))
    return question + html.tag("div", "".join(cards), "rs-rivals" if len(item) == 2 else "")
