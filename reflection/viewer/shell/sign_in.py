"""What the pages show of signing in and out."""

import json
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from reflection.access import oidc
from reflection.access.policy import User
from reflection.render import html
from reflection.viewer.shell import identity
from reflection.viewer.shell.gate import SIGN_OUT, SIGNED_IN, base_path

_WATCH = Path(__file__).with_name("signed_in.js")


def show_in_place_of(pages: Sequence[st.Page]) -> None:
    """Even hidden navigation sends its titles, and one holds a count, so each page gets a stand-in."""
    stand_ins = [
        st.Page(_invite, title="Sign in", url_path=page.url_path or "start", default=not page.url_path)
        for page in pages
    ]
    st.navigation(stand_ins, position="hidden").run()


def _invite() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=380, border=True):
        st.title("Reflection Studio", anchor=False)
        if not identity.policy().oidc:
            st.html(html.notice("Your sign-in has ended; reload the page to sign in again.", "info"))
        elif oidc.is_signed_in(st.user.to_dict()):
            st.html(
                html.notice("This account has no access; ask an admin to add it, or use another.", "warn")
            )
            _explain_unproven()
            st.button("Sign out", on_click=st.logout)
        else:
            for provider in _providers():
                label = f"Sign in with {provider}" if provider else "Sign in"
                st.button(label, type="primary", width="stretch", on_click=st.login, args=(provider,))


def badge(user: User) -> None:
    who = html.small(f"Signed in as {user.name}{' · admin' * user.admin}")
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if identity.policy().oidc:
            st.html(who, width="content")
            st.button("Sign out", type="tertiary", on_click=st.logout)
        else:
            link = f'<a class="rs-small" href="{html.escape(base_path() + SIGN_OUT)}">Sign out</a>'
            st.html(html.row(who, link), width="content")
        identity.run_script(f"({_WATCH.read_text(encoding='utf-8')})({json.dumps(base_path() + SIGNED_IN)})")
    if identity.policy().oidc:
        _explain_unproven()


def _explain_unproven() -> None:
    if claim := oidc.unproven_claim(identity.policy(), st.user.to_dict()):
        text = (
            f"This account is listed, but the provider does not say that its {claim} is verified. If people "
            f"can't choose their own there, whoever runs this app can set REFLECTION_TRUSTED_CLAIM={claim}."
        )
        st.html(html.notice(text, "info"))


def _providers() -> list[str | None]:
    auth = st.secrets["auth"].to_dict()
    named = [name for name, section in auth.items() if isinstance(section, dict) and "client_id" in section]
    return [None, *named] if "client_id" in auth or not named else [*named]
