"""Putting a version into use: promoting it, rolling back, and the calls that name it."""

import json
import shlex
from urllib.parse import urlsplit

import streamlit as st

from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.viewer.shell import frame, identity

_QUESTION = "Can I return opened headphones?"


def show(saved: Recipe) -> None:
    standing = recipes.promotions(saved.name) if saved.version else []
    live = standing[0] if standing else None
    with frame.errors_shown():
        if saved.version and (not live or live.version != saved.version):
            if st.button("Make live", icon=":material/publish:", key=f"promote-{saved.label}"):
                recipes.promote(saved.label, identity.reviewer())
                frame.tell(f"{saved.name}{recipes.LIVE} is now version {saved.version}.")
                st.rerun()
        elif live and len(standing) > 1:
            title = f"Roll back to version {standing[1].version}"
            if st.button(title, icon=":material/undo:", key=f"back-{live.id}"):
                frame.tell(
                    f"{saved.name}{recipes.LIVE} is version {recipes.roll_back(saved.name, live)} again."
                )
                st.rerun()
    with st.popover("Use in code", icon=":material/code:"):
        if live:
            frame.small(f"This is version {live.version}, and moves only when somebody promotes another.")
        elif saved.version:
            frame.small("This names one version. Make it live for a name that you can move later.")
        _calls(saved.name + recipes.LIVE if live else saved.label)


def _calls(name: str) -> None:
    page = urlsplit(st.context.url if isinstance(st.context.url, str) else "http://127.0.0.1:8501/prompts")
    address = page._replace(path=page.path.removesuffix("prompts") + "v1/runs", query="").geturl()
    body = json.dumps({"question": _QUESTION, "recipe": name}, ensure_ascii=False)
    policy = identity.policy()
    token = ' -H "Authorization: Bearer $REFLECTION_API_TOKEN"' if policy.sign_in or policy.token else ""
    python = f'from reflection import reflect\n\nrun = reflect("{_QUESTION}", recipe={json.dumps(name, ensure_ascii=False)})'
    st.code(python, "python", wrap_lines=True)
    st.code(shlex.join(["reflection", "ask", _QUESTION, f"--recipe={name}"]), "bash", wrap_lines=True)
    st.code(f"curl {shlex.quote(address)}{token} --json {shlex.quote(body)}", "bash", wrap_lines=True)
