"""Verdicts from a yes/no question, weighted by how likely the judge was to give each answer.

A small judge writes 5 of 5 for nearly everything, while its odds still tell better answers from worse.
"""

from contextlib import suppress
from typing import NamedTuple

import regex

from reflection.core.events import Call, Message
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.case import Case
from reflection.errors import ModelError
from reflection.models.request import Request
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice, Point

EVEN_ODDS_SCORE = 75  # the default pass mark, so that a yes passes there and a no does not
_LEAST_WEIGHT = 0.05  # with less on the two answers, the judge was about to say something else
_SURE = 0.95  # scores 100: no judge is ever certain, and a pass mark of 100 has to be within reach
_REASON_TOKENS = 60


class Answer(NamedTuple):
    yes: float  # its probability; 1 or 0 where the endpoint gives none
    weighted: bool

    @property
    def score(self) -> float:
        if self.yes < 0.5:
            return 2 * self.yes * EVEN_ODDS_SCORE
        return EVEN_ODDS_SCORE + min(1, (self.yes - 0.5) / (_SURE - 0.5)) * (100 - EVEN_ODDS_SCORE)


async def ask(
    case: Case, aspect: str, model: ModelChoice, prompt: str, choices: tuple[str, str] = ("Yes", "No")
) -> Answer | None:
    """None if neither of two replies was one of the choices."""
    messages: list[Message] = [{"role": "user", "content": prompt}]
    for choice in (model.capped(1, case.style), model):
        call = await case.caller.ask(case.slot(aspect), choice, Request(messages, odds=True))
        if answer := read(call, choices):
            return answer
        problem = f"it did not start with {' or '.join(choices)}."
        messages = [
            *messages,
            {"role": "assistant", "content": call.reply.strip() or "(no reply)"},
            {"role": "user", "content": prompts.fill(case.template("ask_again"), problem=problem)},
        ]
    return None


def read(call: Call, choices: tuple[str, str]) -> Answer | None:
    yes, no = (
        sum(weight for token, weight in call.odds.items() if _first_word(token) == word.casefold())
        for word in choices
    )
    if yes + no >= _LEAST_WEIGHT:
        return Answer(yes / (yes + no), weighted=True)
    said = [word.casefold() == _first_word(call.reply) for word in choices]
    return Answer(float(said[0]), weighted=False) if any(said) else None


def question_for(point: Point) -> str:
    text = prompts.points()["questions"].get(point.text, point.text)
    if text.endswith(("?", "？")):
        return text
    return (
        f"Is this true of the answer? {text}" if text else f"Is the answer good on this point: {point.name}?"
    )


async def judge(
    case: Case, aspect: str, model: ModelChoice, question: str, fix: str, *, explain: bool = False
) -> None:
    """Record one verdict. A failing one comes with the judge's reason, as does any with `explain`."""
    if case.has(aspect):
        return None
    prompt = case.fill(case.template("yes_no"), aspect=question)
    try:
        answer = await ask(case, aspect, model, prompt)
    except ModelError as error:
        return case.fail([aspect], error)
    if answer is None:
        return case.record(aspect, Reading(reason="The judge answered neither yes nor no."))
    fails = answer.score < case.critic.mark(case.run.recipe.pass_mark)
    why = await _why(case, aspect, model, prompt, answer) if explain or answer.yes < 0.5 else ""
    reading = Reading(
        score=answer.score,
        shown=f"{answer.yes:.0%} yes" if answer.weighted else "yes" if answer.yes else "no",
        reason=f"Asked: {question}" if fails or not why else why,
        findings=(Finding(problem=why or "The judge is not sure enough of this.", fix=fix),) * fails,
        read_as="the odds of yes" if answer.weighted else "yes or no",
    )
    return case.record(aspect, reading)


async def _why(case: Case, aspect: str, model: ModelChoice, prompt: str, answer: Answer) -> str:
    messages = [
        {"role": "user", "content": prompt},
        {"role": "assistant", "content": "Yes" if answer.yes >= 0.5 else "No"},
        {"role": "user", "content": case.template("yes_no_why")},
    ]
    with suppress(ModelError):  # the verdict stands without it, and the failed call is on record
        call = await case.caller.ask(
            case.slot(aspect), model.capped(_REASON_TOKENS, case.style), Request(messages)
        )
        return call.reply.strip() + "…" * call.cut
    return ""


def _first_word(text: str) -> str:
    found = regex.search(r"\p{L}+", text)
    return found[0].casefold() if found else ""
