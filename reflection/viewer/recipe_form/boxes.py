"""A box for each setting, chosen by its type and worded by its `About`."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, get_args

import streamlit as st
from pydantic.fields import FieldInfo
from streamlit.delta_generator import DeltaGenerator

from reflection.core.settings import About, Settings, described
from reflection.critics.checks import Check
from reflection.critics.critic import ModelCritic
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.reply_format import ReplyFormat, read_setting
from reflection.critics.rules import Rules
from reflection.models.choice import ModelChoice
from reflection.recipes import placeholders
from reflection.render import html
from reflection.viewer.recipe_form import special_boxes
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.recipe_form.special_boxes import Fields
from reflection.viewer.shell import frame

RESTATED = "The critic restates it"
READINGS = ("APPROVED", "1 to 5", "1 to 10", "0 to 100", "0 to 1", "5 to 1", "YES", "NO", "either")
_ROWS = ("models", "texts", "choices", "numbers", "groups", "switches", "prompts")


def show(
    form: Form, owner: Settings, key: str, *, but: Iterable[str] = (), wording: DeltaGenerator | None = None
) -> Fields:
    """What is typed for each setting that has a label. Boxes of a kind share a row.

    `wording` takes what a critic is told, and any prompt of the user's own that the recipe has.
    """
    abouts = {
        name: about for name, about in described(type(owner)).items() if about.label and name not in but
    }
    typed: Fields = {}
    for row in _ROWS:
        names = [
            name
            for name, about in abouts.items()
            if _row(type(owner).model_fields[name], about) == row
            and (not about.shown_if or typed.get(about.shown_if[0]) == about.shown_if[1])
        ]
        if not names:
            continue
        place = st.container()
        if row == "models":
            cells = place.columns(len(names))
        else:
            cells = [place.container(horizontal=row not in ("texts", "groups", "prompts"))] * len(names)
        for name, cell in zip(names, cells, strict=True):
            with wording if wording and _is_wording(owner, name) else cell:
                typed[name] = _box(form, owner, name, f"{key}-{name}")
                if isinstance(owner, ModelCritic) and name == "prompt":
                    typed["read_as"] = _read_as(form, owner, typed[name], f"{key}-read-as")
    return typed


def warn(warnings: Iterable[str]) -> None:
    # Always one element, so that a warning's coming and going does not redraw the box being typed in.
    if shown := "".join(html.notice(text, "warn") for text in warnings):
        st.html(shown)
    else:
        st.empty()


def _is_wording(owner: Settings, name: str) -> bool:
    about = described(type(owner))[name]
    if name == "guidance" and getattr(owner, "prompt", None):  # a prompt of one's own is sent as written
        return False
    return about.wording or bool(about.takes and getattr(owner, name))


def _types(annotation: Any) -> list[Any]:
    return [annotation, *(inner for part in get_args(annotation) for inner in _types(part))]


def _row(setting: FieldInfo, about: About) -> str:
    types = _types(setting.annotation)
    fits = {
        "prompts": about.takes,
        "choices": about.choices,
        "models": ModelChoice in types,
        "groups": isinstance(setting.default, Settings),
        "switches": bool in types,
        "numbers": int in types or float in types,
    }
    return next((row for row, fit in fits.items() if fit), "texts")


def _box(form: Form, owner: Settings, name: str, key: str) -> Any:
    setting, about, value = type(owner).model_fields[name], described(type(owner))[name], getattr(owner, name)
    types = _types(setting.annotation)
    usual: Fields = {"help": about.help or None, **form.widget(key)}
    match _row(setting, about):
        case "models":
            return special_boxes.model(form, about, value)
        case "groups":
            return show(form, value, key)
        case "switches":
            return st.toggle(about.label, value, **usual)
        case "numbers":
            return _number(setting, about, value, usual)
        case "choices":
            named = {None: about.empty, **about.choices} if type(None) in types else dict(about.choices)
            return st.selectbox(
                about.label,
                list(named),
                list(named).index(value),
                named.__getitem__,
                placeholder=about.empty,
                **usual,
            )
        case "prompts":
            return _prompt(owner, name, about, usual)
    if Check in types:
        return special_boxes.checks(form, value)
    if isinstance(owner, Rules):
        return special_boxes.rules(form, value)
    if Criterion in types:
        criteria = special_boxes.criteria(form, about, value, key)
        warn(found for one in criteria for found in placeholders.warnings(one["text"], ()))
        return criteria
    return _text(about, value, usual)


def _number(setting: FieldInfo, about: About, value: float | None, usual: Fields) -> Any:
    number: Any = float if float in _types(setting.annotation) else int
    limits = {
        end: getattr(rule, end)
        for rule in setting.metadata
        for end in ("ge", "gt", "le")
        if hasattr(rule, end)
    }
    least = limits["gt"] + (number is int) if "gt" in limits else limits.get("ge")
    given = (
        None if one is None else number(one) for one in (least, limits.get("le"), value, about.step or 1)
    )
    shape = "%g" if number is float else None
    return st.number_input(about.label, *given, format=shape, placeholder=about.empty or None, **usual)


def _text(about: About, value: str | tuple[str, ...] | None, usual: Fields) -> Any:
    listed = isinstance(value, tuple)
    st.session_state.setdefault(usual["key"], "\n".join(value) if isinstance(value, tuple) else value or "")
    label = f"{about.label}, one a line" if listed else about.label
    text = st.text_area(label, placeholder=about.empty, height="content", **usual)
    if listed:
        return [line.strip() for line in text.splitlines() if line.strip()]
    return text if text.strip() else None


def _prompt(owner: Settings, name: str, about: About, usual: Fields) -> str | None:
    label, takes, needs = about.label, about.takes, about.needs
    if isinstance(owner, ModelCritic) and name == "prompt":
        label, takes, needs = f"{owner.name.capitalize()} prompt", *[(*takes, *owner.placeholders)] * 2
    hint = f"Empty: the default wording. Yours is sent as written, with {placeholders.listed(takes)}."
    text = st.text_area(label, getattr(owner, name) or "", placeholder=hint, height="content", **usual)
    if name == "refine_prompt":
        needs += placeholders.refine_needs(text, getattr(owner, "revise", None))
    warn(placeholders.warnings(text, takes, needs) if text.strip() else ())
    return text if text.strip() else None


def _read_as(form: Form, critic: ModelCritic, prompt: str | None, key: str) -> str | None:
    """How a reply to this prompt, or to a reworded template, is read."""
    if not (prompt or critic.read_as or form.recipe.judging["templates"]):
        return None
    options = list(dict.fromkeys(filter(None, (critic.read_as, *READINGS))))
    picked: str | None = st.selectbox(
        f"How the {critic.name} reply is read",
        [RESTATED, *options],
        int(bool(critic.read_as)),
        help="The word or the answer that passes, or a scale from worst to best. You can type another. "
        "In a recipe this is `read_as`.",
        accept_new_options=True,
        **form.widget(key),
    )
    if picked in (None, RESTATED):
        frame.small("APPROVED alone passes. The critic restates any other reply, which takes one more call.")
        return None
    with suppress(ValueError):  # the recipe says what is wrong with it
        frame.small(f"Code decides, by {ReplyFormat.parse(read_setting(picked))}.")
    return picked
