"""Choosing critics, and the settings of each."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from reflection.checks import KINDS, check_flag
from reflection.recipes.critic_settings import CRITICS, AnyCritic, Checks, Ensemble, Judge, Point
from reflection.viewer.recipe_form import evidence_picker
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame

Fields = dict[str, Any]
_POINTS = {"critique": "aspects", "aspects": "aspects", "ensemble": "personas", "constitution": "principles"}
_PLACEHOLDERS = {"aspects": ", {aspect}", "ensemble": ", {persona}", "constitution": ", {principle}"}


def pick(form: Form) -> list[str]:
    return st.pills(
        "Critics",
        list(CRITICS),
        selection_mode="multi",
        default=[critic.name for critic in form.recipe.critics],
        format_func=str.capitalize,
        help="\n\n".join(f"**{name.capitalize()}**: {kind.help}" for name, kind in CRITICS.items()),
        wrap=True,
        **form.widget("critics"),
    )


def edit(form: Form, names: list[str], *, prompts: bool = True) -> list[Fields]:
    given: dict[str, AnyCritic] = {critic.name: critic for critic in form.recipe.critics}
    critics = []
    for name in names:
        kind = CRITICS[name]
        critic = given.get(name) or kind.model_construct()
        needs_input = name in _NEED_INPUT and (name not in given or name == "checklist" or bool(form.example))
        with st.expander(f"**{name.capitalize()}** · {kind.help}", expanded=needs_input, type="compact"):
            fields = {**dict(critic), **_EDITORS.get(name, _judge)(form, critic)}
            if prompts and isinstance(critic, Judge) and name in _POINTS:
                fields |= _own_prompts(form, critic)
            fields["observe"] = st.toggle(
                "Only observe: chart its scores, but let them decide nothing",
                critic.observe,
                **form.widget(f"{name}-observe"),
            )
        critics.append(fields)
    return critics


def _judge(form: Form, critic: Judge) -> Fields:
    name, group = critic.name, _POINTS[critic.name]
    before: Sequence[Point] = getattr(critic, group)
    shown = "\n".join(f"{point.name}: {' '.join(point.text.split())}".removesuffix(": ") for point in before)
    lines = st.text_area(
        f"{group.capitalize()}, one a line, as “name: what to look for”",
        shown,
        height="content",
        **form.widget(f"{name}-points"),
    )
    points = [dict(point) for point in before] if lines == shown else _read_points(lines, before)
    fields: Fields = {group: points}
    with st.container(horizontal=True):
        fields["pass_mark"] = st.number_input(
            "Pass mark",
            0.0,
            100.0,
            critic.pass_mark,
            step=25.0,
            format="%g",
            placeholder="75" if critic.blocking else "as the recipe's",
            help="From 0 to 100. A judge's 4 of 5 is 75.",
            **form.widget(f"{name}-mark"),
        )
        if isinstance(critic, Ensemble):
            fields["size"] = st.number_input(
                "How many", 1, None, critic.size, placeholder="all", **form.widget("size")
            )
    if isinstance(critic, Ensemble):
        _persona_models(form, points)
    return fields


def _own_prompts(form: Form, critic: Judge) -> Fields:
    name, fields = critic.name, Fields()
    if isinstance(critic, Ensemble):
        fields["synthesis_prompt"] = prompt_box(
            form,
            "synthesis",
            "Your own synthesis prompt",
            critic.synthesis_prompt,
            "{question}, {response}, {critique}",
        )
    placeholders = "{question}, {response}" + _PLACEHOLDERS.get(name, "")
    fields["prompt"] = prompt_box(form, name, f"Your own {name} prompt", critic.prompt, placeholders)
    return fields


def _read_points(lines: str, before: Sequence[Point]) -> list[Fields]:
    models = {point.name: point.model for point in before}
    parts = (line.replace("：", ":", 1).partition(":") for line in lines.splitlines() if line.strip())
    return [
        {"name": name.strip(), "text": text.strip(), "model": models.get(name.strip())}
        for name, _, text in parts
    ]


def _persona_models(form: Form, points: list[Fields]) -> None:
    with st.container(horizontal=True):
        for number, point in enumerate(points, 1):
            own = dict(point["model"] or {})
            model = st.text_input(
                f"Model of persona {number}",
                own.get("model") or "",
                placeholder="the critics'",
                **form.widget(f"persona-{number}"),
            )
            point["model"] = {**own, "model": model.strip() or None} if own or model.strip() else None


def prompt_box(form: Form, name: str, label: str, value: str | None, placeholders: str) -> str | None:
    hint = f"Optional, and sent as written. Placeholders: {placeholders}"
    text = st.text_area(label, value or "", placeholder=hint, **form.widget(f"{name}-prompt"))
    return text if text.strip() else None


def _checks(form: Form, critic: Checks) -> Fields:
    flags = [check_flag(check.kind, check.value) for check in critic.checks]
    fixed = [check for check, flag in zip(critic.checks, flags, strict=True) if not flag]
    rest = [flag for flag in flags if flag]

    def take(kind: str) -> str:
        if flag := next((flag for flag in rest if flag.startswith(f"{kind}=")), ""):
            rest.remove(flag)
        return flag.partition("=")[2]

    limit, use, avoid = st.columns([2, 5, 5])
    found = {
        "max_words": limit.number_input(
            "Most words", 1, None, int(take("max_words") or 0) or None, **form.widget("words")
        ),
        "include": use.text_input(
            "Must use", take("include"), placeholder="a word, a phrase, refund*", **form.widget("use")
        ),
        "exclude": avoid.text_input("Must avoid", take("exclude"), **form.widget("avoid")),
    }
    more = st.text_area(
        "More checks, one a line",
        "\n".join(rest),
        placeholder="Such as min_words=20, or regex=^Dear, or json",
        help="\n\n".join(f"`{kind}`: {text}" for kind, text in KINDS.items()),
        height=68,
        **form.widget("more-checks"),
    )
    if fixed:
        frame.small(f"Also, from the recipe: {'; '.join(check.describe() for check in fixed)}.")
    typed = [f"{kind}={value}" for kind, value in found.items() if str(value or "").strip()]
    typed += filter(str.strip, more.splitlines())
    untouched = sorted(typed) == sorted(filter(None, flags))
    return {"checks": critic.checks if untouched else [*typed, *fixed]}


_EDITORS: dict[str, Callable[[Form, Any], Fields]] = {
    "checks": _checks,
    "checklist": evidence_picker.checklist,
    "grounding": evidence_picker.grounding,
    "tools": evidence_picker.tools,
}
_NEED_INPUT = {"checks", "checklist", "tools"}
