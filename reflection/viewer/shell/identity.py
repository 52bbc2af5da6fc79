"""Who is at the screen, and what they may change."""

import getpass
from functools import cache

import streamlit as st

from reflection.access import password
from reflection.access.policy import Policy, User
from reflection.errors import BadInput
from reflection.service import permissions

_NAME = "_reviewer_name"
_BOX = "_reviewer_name_box"


@cache
def policy() -> Policy:
    """Read once, so that a secrets file that goes missing can't open the app."""
    return Policy.read(st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {})


def user() -> User | None:
    """None for a visitor who has yet to sign in."""
    if policy().oidc:
        return policy().by_claims(st.user.to_dict())
    if policy().password:
        return password.remembered(policy(), st.context.cookies)
    return User(st.session_state.get(_NAME) or _os_user(), admin=True)


def reviewer() -> str:
    if not (found := user()):
        raise BadInput("Your sign-in has ended; reload the page to sign in again.")
    return found.name


def is_admin() -> bool:
    return bool((found := user()) and found.admin)


def asker() -> permissions.Asker:
    return permissions.ADMIN if is_admin() else permissions.MEMBER


def name_box() -> None:
    """Draw it at most once on a page."""
    if policy().sign_in:
        return

    def keep() -> None:
        # Streamlit drops a widget's state on a page that does not draw it.
        st.session_state[_NAME] = " ".join(st.session_state[_BOX].split())

    st.session_state[_BOX] = st.session_state.get(_NAME, "")
    st.text_input("Your name", key=_BOX, on_change=keep, placeholder=_os_user(), max_chars=80, width=220)


def _os_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reviewer"
