"""What the pages show of signing in and out."""

from collections.abc import Sequence

import streamlit as st

from reflection.access.policy import User
from reflection.render import html
from reflection.viewer.shell import identity
from reflection.viewer.shell.gate import SIGN_OUT, base_path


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
        elif st.user.get("is_logged_in"):
            st.html(
                html.notice("This account has no access; ask an admin to add it, or use another.", "warn")
            )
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


def _providers() -> list[str | None]:
    auth = st.secrets["auth"].to_dict()
    named = [name for name, section in auth.items() if isinstance(section, dict) and "client_id" in section]
    return [None, *named] if "client_id" in auth or not named else [*named]
