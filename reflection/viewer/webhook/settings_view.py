"""The webhook: where it goes, and the notices that have not arrived."""

import streamlit as st

from reflection.render import html
from reflection.service.feed import webhook
from reflection.service.feed.webhook import Notice
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.run_list import local_time

_LISTED, _POLL_SECONDS = 30, 2


def target() -> None:
    to = webhook.target()
    if not identity.is_admin():
        frame.small(f"The webhook is {'on' if webhook.is_on() else 'off'}. Only an admin can change it.")
    elif to and to.from_environment:
        frame.notice("The webhook is on, and set by REFLECTION_WEBHOOK_URL and REFLECTION_WEBHOOK_SECRET.")
    else:
        if webhook.is_on() and not to:
            frame.notice(
                "Another app or worker on this database set the webhook, so notices are kept for it."
            )
        with st.form("webhook", border=False), frame.errors_shown():
            url = st.text_input(
                "Address", to.url if to else "", placeholder="https://example.com/hooks/reflection"
            )
            with st.container(horizontal=True):
                if st.form_submit_button("Save", type="primary"):
                    webhook.set_target(url)
                    st.rerun()
                st.form_submit_button("Turn off", disabled=not webhook.is_on(), on_click=webhook.turn_off)
        if to:
            with st.expander("The secret with which your receiver verifies each notice"):
                st.code(to.secret, None, wrap_lines=True)
                with st.popover("Replace the secret"):
                    frame.small("Your receiver refuses every notice until it has the new one.")
                    st.button("Replace it", type="primary", on_click=webhook.replace_secret)


@st.fragment(run_every=_POLL_SECONDS)
def undelivered() -> None:
    with frame.errors_shown():
        trying, given_up = webhook.counts()
        arrived = webhook.last_arrival()
        st.subheader("Not yet delivered", anchor=False)
        with frame.row():
            if (trying or given_up) and identity.is_admin():
                st.button("Send all again", icon=":material/replay:", on_click=webhook.send_again)
            last = f" The last one arrived on {local_time(arrived)}." if arrived else ""
            waiting = f"{trying:,} being tried, and {given_up:,} given up." if trying or given_up else "None."
            frame.small(waiting + last)
        for notice in webhook.undelivered(_LISTED):
            _row(notice)


def _row(notice: Notice) -> None:
    state = html.chip("✗ given up", "bad") if notice.due_at is None else html.chip("being tried", "warn")
    facts = f"run {notice.run_id} · {local_time(notice.created_at)} · {counted(notice.tries, 'failure')}"
    with frame.row(border=True):
        st.html(html.row(html.bold(notice.kind), state, html.small(facts)) + html.plain(notice.problem or ""))
        if identity.is_admin():
            st.button(
                "Send again", f"again-{notice.message_id}", on_click=webhook.send_again, args=(notice.number,)
            )
