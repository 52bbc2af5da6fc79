"""The boxes of settings that are more than one number or text: models, criteria and checks."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from reflection.checks import KINDS, check_flag
from reflection.core.settings import About
from reflection.critics.checks import Check
from reflection.critics.judging.criteria import Criterion
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.render import html
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame

Fields = dict[str, Any]
_NO_RULE = Criterion.model_construct(name="", question="")


def model(form: Form, about: About, choice: ModelChoice) -> dict[str, Any]:
    names = list(dict.fromkeys([*endpoints.available(), *filter(None, [choice.endpoint])]))
    index = names.index(choice.endpoint) if choice.endpoint else None

    def box(part: str, placeholder: str | None) -> Fields:
        label = f"{about.label} {part}"
        return {"label": label, "placeholder": placeholder, **form.widget(label)}

    endpoint = st.selectbox(options=names, index=index, **box("endpoint", about.empty))
    model = st.text_input(value=choice.model or "", **box("model", about.empty))
    left, right = st.columns(2)
    usual = box("temperature", "0.7" if about.label == "Writer" else "0")
    heat = left.number_input(min_value=0.0, max_value=2.0, value=choice.temperature, step=0.1, **usual)
    length = right.number_input(min_value=1, value=choice.max_tokens, step=256, **box("max tokens", None))
    return {"endpoint": endpoint, "model": model.strip() or None, "temperature": heat, "max_tokens": length}


def criteria(form: Form, about: About, before: Sequence[Criterion], key: str) -> list[Fields]:
    shown = "\n".join(f"{one.name}: {' '.join(one.text.split())}".removesuffix(": ") for one in before)
    label = f"{about.label}, one a line, as “name: what to look for”"
    lines = st.text_area(label, shown, height="content", **form.widget(key))
    if lines == shown:
        return [dict(one) for one in before]
    known = {one.name: dict(one) for one in before}
    parts = (line.replace("：", ":", 1).partition(":") for line in lines.splitlines() if line.strip())
    return [
        {"model": None, **known.get(name.strip(), {}), "name": name.strip(), "text": text.strip()}
        for name, _, text in parts
    ]


def rules(form: Form, before: Sequence[Criterion]) -> list[Fields]:
    """One card a rule, and an empty one. A rule with no question is gone."""
    typed = form.typed
    filled = [int(name.split("-")[1]) for name in typed if name.endswith("-rule-question") and typed[name]]
    count, found = max([len(before), *filled]), []
    for number in range(1, count + 2):
        rule = before[number - 1] if number <= len(before) else _NO_RULE
        with st.container(border=True, gap="xsmall"):
            found.append(_rule(form, number, rule, is_new=number > count))
    return [rule for rule in found if rule]


def _rule(form: Form, number: int, rule: Criterion, is_new: bool) -> Fields:
    def box(part: str) -> Fields:
        return form.widget(f"n-{number}-rule-{part}")

    hint = "Add a yes/no question, such as: Does it name a price?" if is_new else "Empty, so it is gone."
    title = st.empty()
    asked = st.text_area(
        f"Rule {number}", rule.question, 68, placeholder=hint, label_visibility="collapsed", **box("question")
    ).strip()
    if not asked:
        return {}
    with st.expander("Its name, the answer that fails, and its fix", expanded=not rule.name, type="compact"):
        with st.container(horizontal=True, gap="xsmall"):
            name = st.text_input(f"Name of rule {number}", rule.name, **box("name")).strip()
            answers = ("yes", "no")
            fails_on = st.selectbox(
                f"Rule {number} fails on", answers, answers.index(rule.fails_on), width=130, **box("fails")
            )
        fix = st.text_input(f"Fix for rule {number}", rule.fix, **box("fix"))
        alone = st.checkbox(f"Judge rule {number} by the reply alone", rule.reply_only, **box("alone"))
    name = name or f"rule {number}"
    title.html(html.row(html.bold(name), html.chip(f"fails on {fails_on}")))
    same = (asked, fails_on, alone) == (rule.question.strip(), rule.fails_on, rule.reply_only)
    if rule.thresholds and not same:
        frame.small(
            "Its threshold was fitted to another question, so it passes at even odds until Improve fits one."
        )
    kept: Fields = {} if same else {"question": asked, "thresholds": {}}
    return {**dict(rule), "name": name, "fails_on": fails_on, "fix": fix, "reply_only": alone, **kept}


def persona_models(form: Form, criteria: list[Fields]) -> None:
    with st.container(horizontal=True):
        for number, criterion in enumerate(criteria, 1):
            own = dict(criterion["model"] or {})
            label, box = f"Model of persona {number}", form.widget(f"persona-{number}")
            model = st.text_input(label, own.get("model") or "", placeholder="the critics'", **box)
            criterion["model"] = {**own, "model": model.strip() or None} if own or model.strip() else None


def checks(form: Form, before: Sequence[Check]) -> Sequence[Check | str]:
    flags = [check_flag(check.kind, check.value) for check in before]
    fixed = [check for check, flag in zip(before, flags, strict=True) if not flag]
    rest = [flag for flag in flags if flag]

    def take(kind: str) -> str:
        if flag := next((flag for flag in rest if flag.startswith(f"{kind}=")), ""):
            rest.remove(flag)
        return flag.partition("=")[2]

    limit, use, avoid = st.columns([2, 5, 5])
    found = {
        "max_words": limit.number_input(
            "Max words", 1, None, int(take("max_words") or 0) or None, **form.widget("words")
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
    return before if untouched else [*typed, *fixed]
