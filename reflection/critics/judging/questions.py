"""The yes/no question for an aspect, a persona or a principle, and the ways of putting it."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from reflection.core.events import Message
from reflection.critics.judging.case import Case
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice, Point


class Question(NamedTuple):
    alone: str
    problem: str  # what a failure means
    fix: str = ""
    beside: str = ""  # its wording after the judge's own answer
    narrow: str = ""  # its wording after the examples
    fails_on_yes: bool = False  # in that wording, or in a rule's
    rule: str = (
        ""  # the template that puts it in the user's words, with no examples and no answer of the judge's own
    )
    guidance: str = ""  # told before a rule
    mark: float | None = None  # a rule's own


class Put(NamedTuple):
    """A question as one judge is asked it."""

    wording: str
    messages: list[Message]
    templates: tuple[str, ...]  # that went into the messages
    choices: tuple[str, str] = ("Yes", "No")  # the first speaks for the draft


async def put(case: Case, model: ModelChoice, question: Question) -> Put:
    def last(template: str, wording: str) -> Message:
        return {"role": "user", "content": case.fill(case.template(template), aspect=wording)}

    choices = ("No", "Yes") if question.fails_on_yes else ("Yes", "No")
    if question.rule:
        system = "\n\n".join(filter(None, [case.template("rule_judge"), question.guidance]))
        return Put(
            question.alone,
            [{"role": "system", "content": system}, last(question.rule, question.alone)],
            (),
            choices,
        )
    if question.beside and (opening := await case.opening(model)):
        messages = [*opening, last("yes_no_beside", question.beside)]
        return Put(question.beside, messages, ("own_answer", "yes_no_beside"))
    if question.narrow and case.run.recipe.narrow_questions:
        messages = [*_examples(case), last("yes_no_narrow", question.narrow)]
        return Put(question.narrow, messages, ("narrow_judge", "yes_no_narrow"), choices)
    return Put(question.alone, [last("yes_no", question.alone)], ("yes_no",))


def _examples(case: Case) -> list[Message]:
    """The same for every narrow question, so that a model reads them once."""
    messages = [{"role": "system", "content": case.template("narrow_judge")}]
    for question, draft, wording, reply in table()["examples"]:
        asked = prompts.fill(
            case.template("yes_no_narrow"), question=question, response=draft, aspect=wording
        )
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": reply}]
    return messages


def spelled_out(point: Point) -> str:
    return f"{point.name}: {point.text}" if point.text else point.name


def about(point: Point) -> Question:
    if point.text.endswith(("?", "？")):
        alone, beside = point.text, f"About their answer: {point.text}"
    else:
        form = "Is this true of {} answer? " if point.text else "Is {} answer good on this point: "
        alone, beside = (form.format(whose) + (point.text or f"{point.name}?") for whose in ("the", "their"))
    fix = point.text or f"Improve its {point.name}."
    return _reworded(point, Question(alone, f"It falls short on “{point.name}”.", fix, beside))


def of_persona(persona: Point) -> Question:
    role = f"Judge as this persona: {spelled_out(persona)}"
    problem = f"It does not satisfy the {persona.name}."
    question = Question(
        f"{role} Is this a good answer?", problem, beside=f"{role} Is their answer a good one?"
    )
    return _reworded(persona, question)


def of_requirement(item: str) -> Question:
    asked = about(Point(name=item, text=item)).alone
    return Question(asked, "It does not meet this requirement.", f"Meet this requirement: {item}")


def of_guidance(told: str, guide: str) -> Question:
    asked, problem = "Does the reply follow all of the guidance?", "It goes against the guidance."
    return Question(asked, problem, f"Follow this guidance: {guide}", rule="rule", guidance=told)


def _reworded(point: Point, question: Question) -> Question:
    for entry in table()["questions"]:
        if point.text in entry["for"]:
            wordings = {name: value for name, value in entry.items() if name != "for"}
            return question._replace(**{"beside": "", **wordings})
    return question


@cache
def table() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
