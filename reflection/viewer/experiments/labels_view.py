"""Labelling an experiment's answers without knowing which arm gave them."""

from typing import Literal

import streamlit as st

from reflection.lab.experiments import blind_labels
from reflection.lab.experiments.cells import digest
from reflection.lab.experiments.stored import Experiment
from reflection.render import html, prose
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity

_ONE, _TWO = "Good or bad", "A or B"
_CHOICES: dict[str, dict[str, blind_labels.Choice]] = {
    _ONE: {"Good": "good", "Bad": "bad", "Skip": "skip"},
    _TWO: {"A is better": "a", "B is better": "b", "Equal": "tie", "Skip": "skip"},
}


def show(experiment: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mode = st.pills("Label as", list(_CHOICES), default=_ONE, required=True, key="label-mode")
        identity.name_box()
    reviewer = identity.reviewer()
    item = blind_labels.next_item(experiment.id, reviewer, pairs=mode == _TWO)
    mine = [label for label in blind_labels.given(experiment.id) if label.reviewer == reviewer]
    if item:
        st.html(html.tag("div", _item(item), "rs-stack"))
    else:
        frame.notice(
            "Nothing is left to label." if mode == _ONE else "No pair of different answers is left.", "good"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if item:
            # The key names the item, so that a second click can't land on the next one unseen.
            subject = digest(f"{item.number} {item.answers}")
            for name, choice in _CHOICES[mode].items():
                kind: Literal["tertiary", "secondary"] = "tertiary" if choice == "skip" else "secondary"
                st.button(
                    name,
                    key=f"{choice}-{subject}",
                    type=kind,
                    on_click=blind_labels.add,
                    args=(item, choice, reviewer),
                )
        st.button(
            "Undo",
            type="tertiary",
            disabled=not mine,
            on_click=blind_labels.undo,
            args=(experiment.id, reviewer),
        )
    count = counted(sum(label.choice != "skip" for label in mine), "label")
    frame.small(
        f"You have given {count}. They count as a grade under Results, and for agreement on the Prompts page."
    )


def _item(item: blind_labels.Item) -> str:
    asked = html.label(f"Question {item.number}") + html.plain(item.row.task, "rs-scroll")
    if len(item.answers) == 1:
        return html.card(asked) + html.card(html.label("Answer") + prose.alone(item.answers[0]))
    a, b = (
        html.card(html.label(name) + prose.alone(text)) for name, text in zip("AB", item.answers, strict=True)
    )
    return html.card(asked) + html.tag("div", a + b, "rs-rivals")
