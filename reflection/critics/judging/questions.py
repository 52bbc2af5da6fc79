"""The yes/no question for an aspect, a persona or a principle."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from reflection.recipes.critic_settings import Point


class Question(NamedTuple):
    alone: str
    problem: str  # what a failure means
    fix: str
    beside: str = ""  # its wording after the judge's own answer; with none, it is always asked alone
    fails_on_yes: bool = False


@cache
def _worded() -> dict[str, Question]:
    entries = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {text: Question(**entry["question"]) for entry in entries for text in entry["for"]}


def spelled_out(point: Point) -> str:
    return f"{point.name}: {point.text}" if point.text else point.name


def about(point: Point) -> Question:
    if point.text in _worded():
        return _worded()[point.text]
    if point.text.endswith(("?", "？")):
        alone, beside = point.text, f"About their answer: {point.text}"
    else:
        form = "Is this true of {} answer? " if point.text else "Is {} answer good on this point: "
        alone, beside = (form.format(whose) + (point.text or f"{point.name}?") for whose in ("the", "their"))
    fix = point.text or f"Improve its {point.name}."
    return Question(alone, f"It falls short on “{point.name}”.", fix, beside)


def of_persona(persona: Point) -> Question:
    role = f"Judge as this persona: {spelled_out(persona)}"
    problem = f"It does not satisfy the {persona.name}."
    return Question(f"{role} Is this a good answer?", problem, "", f"{role} Is their answer a good one?")


def of_requirement(item: str) -> Question:
    asked = about(Point(name=item, text=item)).alone
    return Question(asked, "It does not meet this requirement.", f"Meet this requirement: {item}")
