"""Who is at the screen, and what they may change."""

from functools import cache
from urllib.parse import quote, unquote
from uuid import uuid4

import streamlit as st

from reflection.access import oidc, password
from reflection.access.policy import Policy, User
from reflection.errors import BadInput
from reflection.home import os_user
from reflection.service import permissions
from reflection.text.encoding import storable

_NAME = "_reviewer_name"
_BROWSER_COOKIE = "reflection_browser"
_BOX = "_reviewer_name_box"
_NAME_COOKIE, _NAME_SECONDS, _MAX_NAME_CHARS = "reflection_name", 365 * 24 * 3600, 80


@cache
def policy() -> Policy:
    """Read once, so that a secrets file that goes missing can't open the app."""
    return Policy.read(st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {})


def user() -> User | None:
    """None for a visitor who has yet to sign in."""
    if policy().oidc:
        return oidc.remembered(policy(), st.user.to_dict())
    if policy().password:
        return password.remembered(policy(), st.context.cookies)
    return User(_typed_name() or os_user(), admin=True)


def reviewer() -> str:
    if not (found := user()):
        raise BadInput("Your sign-in has ended; reload the page to sign in again.")
    return found.name


def is_admin() -> bool:
    return bool((found := user()) and found.admin)


def rights() -> permissions.Permissions:
    return permissions.ADMIN if is_admin() else permissions.MEMBER


def name_box() -> None:
    """Draw it at most once on a page."""
    if policy().sign_in:
        return

    def keep() -> None:
        # Streamlit drops a widget's state on a page that does not draw it.
        st.session_state[_NAME] = " ".join(st.session_state[_BOX].split())

    st.session_state[_BOX] = _typed_name()
    st.text_input(
        "Your name", key=_BOX, on_change=keep, placeholder=os_user(), max_chars=_MAX_NAME_CHARS, width=220
    )
    if _NAME in st.session_state:
        cookie = (
            f"{_NAME_COOKIE}={quote(_typed_name(), safe='')}; max-age={_NAME_SECONDS}; path=/; samesite=lax"
        )
        run_script(f'document.cookie = "{cookie}"')


def browser() -> str:
    """Tells two people apart even if they give one name, and stays through a reload once `keep_browser` has run."""
    kept = st.context.cookies.get(_BROWSER_COOKIE)
    usable = isinstance(kept, str) and len(kept) == 32 and kept.isascii() and kept.isalnum()
    return str(st.session_state.setdefault(_BROWSER_COOKIE, kept if usable else uuid4().hex))


def keep_browser() -> None:
    run_script(f'document.cookie = "{_BROWSER_COOKIE}={browser()}; path=/; samesite=lax"')


def run_script(code: str) -> None:
    st.html(f'<script class="rs-script">{code}</script>', unsafe_allow_javascript=True)


def _typed_name() -> str:
    """A reload begins a new session, so the browser keeps the name too."""
    kept = st.context.cookies.get(_NAME_COOKIE)
    name = st.session_state.get(_NAME, unquote(kept) if isinstance(kept, str) else "")
    return storable(name)[:_MAX_NAME_CHARS]
