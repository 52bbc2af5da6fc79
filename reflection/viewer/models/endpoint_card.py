"""One endpoint on the Models page."""

import time
from typing import Any

import streamlit as st

from reflection.models import builtin, endpoints
from reflection.models.choice import ModelChoice
from reflection.models.endpoints import BUILT_IN, ENVIRONMENT, Endpoint, Price
from reflection.models.profiles import profile_for
from reflection.models.request import Live
from reflection.render import html, story
from reflection.render.run import overview
from reflection.service import connections
from reflection.text.phrases import counted
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import model_picker


def show(endpoint: Endpoint, *, in_use: bool) -> None:
    name = endpoint.name
    with st.container(border=True), frame.errors_shown():
        title = {BUILT_IN: "Built-in model", ENVIRONMENT: "From the environment"}.get(name, name)
        chip = html.chip("✓ in use", "good") * in_use
        st.html(html.row(html.bold(title), chip, html.small(endpoint.base_url)))
        if not identity.is_admin():
            model = _model(endpoint) or "It uses its default model."
            frame.small(model_picker.WEAK if name == BUILT_IN else model)
            return
        if name == BUILT_IN:
            _built_in(endpoint)
        else:
            _remote(endpoint)
        with st.container(horizontal=True):
            if not in_use:
                st.button(
                    "Use this one", type="primary", key=f"use-{name}", on_click=endpoints.choose, args=(name,)
                )
            test = st.button("Test", icon=":material/network_check:", key=f"test-{name}")
            listing = name != BUILT_IN and st.button("List its models", key=f"list-{name}")
            if name not in (BUILT_IN, ENVIRONMENT):
                with st.popover("Remove", key=f"ask-remove-{name}"):
                    st.button(
                        "Remove it and its key", key=f"remove-{name}", on_click=endpoints.remove, args=(name,)
                    )
        if listing:
            st.session_state[f"listed-{name}"] = connections.model_names(endpoint)
            st.rerun()
        if test:
            _test(endpoint)


def _built_in(endpoint: Endpoint) -> None:
    current = endpoint.model or builtin.DEFAULT_SOURCE
    frame.small(f"{model_picker.WEAK} It runs on this machine and costs nothing.")
    offered = list(builtin.OFFERED)
    picked = st.radio(
        "Weights",
        offered,
        offered.index(current) if current in offered else None,
        format_func=story.model_name,
        captions=[_about(source) for source in offered],
        key=f"weights-{current}",
    )
    if picked and picked != current:
        _save(endpoint, model=None if picked == builtin.DEFAULT_SOURCE else picked)
    if current not in offered:
        frame.small(model_picker.download_note(current))
    source = st.text_input(
        "Hub repository, or the path of a GGUF file", current, help="Empty it to get the default back."
    )
    if source.strip() != current and (source.strip() or endpoint.model):
        _save(endpoint, model=source.strip() or None)


def _about(source: str) -> str:
    about = f"{builtin.OFFERED[source]}. {model_picker.download_note(source) or 'Downloaded.'}"
    if found := profile_for(ModelChoice(model=source)).measured:
        alarms = f"failed {found.false_alarms} of {found.rows} good answers"
        return f"Caught {found.caught} of {found.rows} plain faults, and {alarms}. {about}"
    return about


def _model(endpoint: Endpoint) -> str | None:
    return endpoint.model or (endpoints.setting("REFLECTION_MODEL") if endpoint.name == ENVIRONMENT else None)


def _remote(endpoint: Endpoint) -> None:
    name = endpoint.name
    listed = st.session_state.get(f"listed-{name}")
    current = _model(endpoint)
    options = list(dict.fromkeys([*filter(None, [current]), *(listed or [])]))
    model = st.selectbox(
        "Model",
        options,
        0 if current else None,
        key=f"model-{name}-{current}",
        accept_new_options=True,
        placeholder="Type a name, or list them",
    )
    if model and model != current:
        _save(endpoint, model=model)
    if listed is not None:
        frame.small(
            f"It lists {counted(len(listed), 'model')}: {', '.join(listed[:8])}{' …' * (len(listed) > 8)}"
        )
    with (
        st.expander("Key, prices and limits", type="compact"),
        st.form(f"details-{name}-{model}", border=False, clear_on_submit=True),
    ):
        hint = "One is set. Paste another to replace it." if endpoints.key_for(endpoint) else "None is set."
        key = st.text_input("New API key", type="password", placeholder=hint, autocomplete="off")
        names = ", ".join(endpoints.headers_for(endpoint))
        headers = st.text_area("New extra headers", placeholder=f"Set: {names}" if names else "Name: value")
        price = endpoint.prices.get(model or "")
        left, right = st.columns(2)
        listed_price: dict[str, Any] = {"placeholder": "the list price, if known", "format": "%g"}
        read = left.number_input(
            "$ per million input tokens", 0.0, None, price.input if price else None, **listed_price
        )
        written = right.number_input(
            "$ per million output tokens", 0.0, None, price.output if price else None, **listed_price
        )
        timeout = left.number_input(
            "Seconds of silence before a retry", 0.1, None, float(endpoint.timeout), 10.0, "%g"
        )
        usual = endpoints.max_calls(endpoint.model_copy(update={"max_calls": None}))
        max_calls = right.number_input(
            "Max calls at once", 1, None, endpoint.max_calls, placeholder=str(usual)
        )
        if st.form_submit_button("Save"):
            prices = {other: value for other, value in endpoint.prices.items() if other != model}
            if model and (read is not None or written is not None):
                prices[model] = Price(input=read or 0, output=written or 0)
            _save(endpoint, key, headers, prices=prices, timeout=timeout, max_calls=max_calls)


def _save(endpoint: Endpoint, key: str = "", headers: str = "", **changes: Any) -> None:
    endpoints.save(endpoint.model_copy(update=changes), key, endpoints.read_headers(headers))
    st.toast("Saved.")
    st.rerun()


def _test(endpoint: Endpoint) -> None:
    live, place = Live(waiting="Calling"), st.empty()
    result = connections.start_test(endpoint, live)
    while not result.done():
        place.html(overview.streaming(live))
        time.sleep(0.2)
    call = result.result()
    answered = f"{story.model_name(call.model)} answered in {story.duration(call.seconds)}: “{call.reply[:200].strip()}”"
    place.html(html.notice(call.error, "error") if call.error else html.notice(answered, "good"))
