"""What goes wrong most often, and the team's one-key reasons."""

import streamlit as st

from reflection.render import html
from reflection.service.review import reasons
from reflection.text.phrases import counted, excerpt
from reflection.viewer.shell import frame


def most_common() -> None:
    if not (found := reasons.most_common()).total:
        return
    about = (
        f"From the latest {counted(found.total, 'answer')} that reviewers rejected or overrode. "
        f"The critics had passed {found.passed:,}, and {found.unexplained:,} had no reason."
    )
    sides = (
        html.table(
            [title, "Runs"],
            (
                [html.escape(excerpt(name, 90)), html.share(count, count / found.total)]
                for name, count in counts
            ),
        )
        for title, counts in (
            ("Reviewers' reasons", found.reasons),
            ("Aspects that the critics failed", found.aspects),
        )
    )
    st.html(
        html.card(
            html.label("What goes wrong most often") + html.pair(*sides) + html.small(about, "p"), "rs-rates"
        )
    )


def editor() -> None:
    with st.expander("One-key reasons"), st.form("reasons", border=False), frame.errors_shown():
        label = "One a line. In the queue, the keys 1 to 9 put them in the note, for everyone on the team"
        text = st.text_area(label, "\n".join(reasons.current()), height="content")
        if st.form_submit_button("Save reasons"):
            reasons.save(text)
            frame.notice("Saved.", "good")
