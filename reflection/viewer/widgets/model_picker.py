"""The model in use, and a place to paste a key."""

import streamlit as st

from reflection.models import builtin, endpoints
from reflection.models.choice import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.render import html, story
from reflection.runs.run import Run
from reflection.service import connections
from reflection.service.runs import retry
from reflection.service.runs.start import judges_itself
from reflection.viewer.shell import frame, identity

WEAK = "The built-in model is small: it catches plain faults, and misses subtle ones."
OTHER = "Other"
_FAVOUR = "One model both writes and judges here, and a model tends to favour its own text."


def show(recipe: Recipe) -> None:
    """`recipe` has its defaults filled in."""
    writer, critic = _name(recipe.writer), _name(recipe.critic)
    where = endpoints.find(recipe.writer.endpoint or endpoints.BUILT_IN)
    place = "built in" if where.name == endpoints.BUILT_IN else where.label
    with frame.row():
        judged = html.small(f"judged by {critic}", "p") if critic != writer else ""
        st.html(html.small(f"Model · {place}", "p") + html.bold(writer) + judged)
        if not identity.is_admin():
            return
        with st.popover("Paste a key", icon=":material/key:", key=f"key-box-{where.name}-{where.base_url}"):
            connect_form(detailed=False)


def cautions(recipe: Recipe) -> None:
    favour = _FAVOUR if judges_itself(recipe) else ""
    built_in = [choice for choice in (recipe.writer, recipe.critic) if choice.endpoint == endpoints.BUILT_IN]
    if built_in:
        frame.small(f"{WEAK} {favour} {download_note(built_in[0].model or builtin.DEFAULT_SOURCE)}")
    elif favour and recipe.second_model:
        frame.notice(f"This recipe wants a second model: name a critic model below. {favour}", "warn")
    elif favour:
        frame.small(favour)


def replacement_note(run: Run) -> bool:
    """Says where Try again goes, if not to the model that failed."""
    if new := retry.replacement(run):
        place = endpoints.find(new.endpoint or endpoints.BUILT_IN).label
        frame.small(f"Try again starts a linked run with the model now in use: {_name(new)}, at {place}.")
    return bool(new)


def _name(choice: ModelChoice) -> str:
    return story.model_name(choice.model or "its default model")


def download_note(source: str) -> str:
    about = builtin.describe(source)
    if about.ready:
        return ""
    size = f"{about.download_bytes / 1e9:.1f} GB" if about.download_bytes else "the model"
    return f"Its first use downloads {size}, once."


def connect_form(*, detailed: bool) -> None:
    round_ = st.session_state.setdefault("connections", 0)
    provider = st.selectbox("Provider", [*endpoints.PROVIDERS, OTHER], key=f"provider-{round_}")
    preset = endpoints.PROVIDERS.get(provider, endpoints.Provider(""))
    with st.form(f"connect-{round_}", border=False):
        name = st.text_input("Name", placeholder="optional") if detailed else ""
        address = st.text_input("Address", preset.base_url, placeholder="https://host/v1")
        hint = f"or set {preset.key_variable}" if preset.key_variable else "if it needs one"
        key = st.text_input(
            "API key", type="password", placeholder=hint, autocomplete="off", key=f"key-{round_}"
        )
        model = st.text_input(
            "Model", placeholder="your deployment's name" if "Azure" in provider else "optional"
        )
        with st.expander("Extra headers", type="compact"):
            headers = st.text_area("One on each line", placeholder="anthropic-workspace-id: …")
        frame.small("The key is saved on this machine, in a file that only you can read.")
        if st.form_submit_button("Connect", type="primary"):
            with frame.errors_shown(), st.spinner("Trying it with one small call"):
                connections.connect(
                    provider, name=name, base_url=address, key=key, model=model, headers=headers
                )
                st.session_state["connections"] += 1
                st.rerun()
