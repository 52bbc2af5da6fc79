"""Who is at the screen, and what they may change."""

import getpass

import streamlit as st

_NAME = "_reviewer_name"
_BOX = "_reviewer_name_box"


def reviewer() -> str:
    typed: str = st.session_state.get(_NAME, "")
    return typed or _os_user()


def name_box() -> None:
    """Draw it at most once on a page."""

    def keep() -> None:
        # Streamlit drops a widget's state on a page that does not draw it.
        st.session_state[_NAME] = " ".join(st.session_state[_BOX].split())

    st.session_state[_BOX] = st.session_state.get(_NAME, "")
    st.text_input("Your name", key=_BOX, on_change=keep, placeholder=_os_user(), max_chars=80, width=220)


def is_admin() -> bool:
    return True


def _os_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reviewer"
