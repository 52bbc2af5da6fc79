"""Verdicts from a yes/no question, weighted by how likely the judge was to give each answer.

A small judge writes 5 of 5 for nearly everything, while its odds still tell better answers from worse.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import regex

from reflection.core.events import Call, Message
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging import marks
from reflection.critics.judging.case import Case
from reflection.critics.judging.questions import Question, put
from reflection.errors import ModelError
from reflection.models.request import Request
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice
from reflection.text.words import find_quote

MARK_SCORE = 75  # the default pass mark, so that an answer passes there just when its odds reach the mark
_LEAST_WEIGHT = 0.05  # with less on the two answers, the judge was about to say something else
_UNLISTED = 1e-7  # the weight of an answer that is not among the likeliest tokens
_SURE = 0.95  # scores 100: no judge is ever certain, and a pass mark of 100 has to be within reach
_REASON_TOKENS = 60
_QUOTED = regex.compile(r'["“«「]([^"“”«»「」]+)["”»」]')


class Answer(NamedTuple):
    odds: float  # the log odds for the draft; infinite where the endpoint gives no probabilities
    mark: float | None = None  # fitted; with none, even odds are the mark

    @property
    def weighted(self) -> bool:
        return math.isfinite(self.odds)

    @property
    def chance(self) -> float:
        """One half at the mark."""
        return 1 / (1 + math.exp((self.mark or 0) - self.odds))

    @property
    def score(self) -> float:
        if self.chance < 0.5:
            return 2 * self.chance * MARK_SCORE
        return MARK_SCORE + min(1, (self.chance - 0.5) / (_SURE - 0.5)) * (100 - MARK_SCORE)

    def read_as(self, choices: tuple[str, str]) -> str:
        if not self.weighted:
            return " or ".join(choices).lower()
        against = "even odds, as no mark is fitted" if self.mark is None else "a fitted mark"
        return f"the odds of {choices[0].lower()}, against {against}"


def margin(score: float) -> float:
    """By how much the log odds behind an answer's score were above their mark."""
    chance = (
        score / MARK_SCORE / 2
        if score < MARK_SCORE
        else 0.5 + (score - MARK_SCORE) / (100 - MARK_SCORE) * (_SURE - 0.5)
    )
    return math.inf if score >= 100 else math.log(max(chance, _UNLISTED) / (1 - chance))


async def ask(
    case: Case, aspect: str, model: ModelChoice, messages: list[Message], choices: tuple[str, str]
) -> float | None:
    """The log odds of the first choice. None if neither of two replies was one of the choices."""
    for choice in (model.capped(1, case.style), model):
        call = await case.caller.ask(case.slot(aspect), choice, Request(messages, odds=True))
        if (odds := read(call, choices)) is not None:
            return odds
        problem = f"it did not start with {' or '.join(choices)}."
        messages = [
            *messages,
            {"role": "assistant", "content": call.reply.strip() or "(no reply)"},
            {"role": "user", "content": prompts.fill(case.template("ask_again"), problem=problem)},
        ]
    return None


def read(call: Call, choices: tuple[str, str]) -> float | None:
    first, second = (
        sum(weight for token, weight in call.odds.items() if _first_word(token) == word.casefold())
        for word in choices
    )
    if first + second >= _LEAST_WEIGHT:
        return math.log(max(first, _UNLISTED) / max(second, _UNLISTED))
    return {choices[0].casefold(): math.inf, choices[1].casefold(): -math.inf}.get(_first_word(call.reply))


async def judge(
    case: Case, aspect: str, model: ModelChoice, question: Question, *, explain: bool = False
) -> None:
    """Record one verdict. A failing one names its fault, and with `explain` a passing one has a reason too."""
    if case.has(aspect):
        return None
    try:
        asked, messages, templates, choices = await put(case, model, question)
        odds = await ask(case, aspect, model, messages, choices)
    except ModelError as error:
        return case.fail([aspect], error)
    if odds is None:
        return case.record(aspect, Reading(reason="The judge answered neither yes nor no."))
    mark = question.mark if question.rule else marks.find(case.run.recipe, model, asked, *templates)
    answer = Answer(odds, mark)
    fails, objects = answer.score < case.critic.mark(case.run.recipe.pass_mark), answer.chance < 0.5
    why = ""
    if (objects or explain) and case.caller.wants_reason():
        follow_up = case.template("yes_no_fault" if objects else "yes_no_why")
        said = [{"role": "assistant", "content": choices[objects]}, {"role": "user", "content": follow_up}]
        why = await _reason(case, aspect, model, [*messages, *said])
    reading = Reading(
        score=answer.score,
        shown=_shown(answer, choices),
        reason=f"Asked: {asked}" if fails or not why else why,
        findings=(_finding(question, why if objects else "", case.draft.text),) * fails,
        read_as=answer.read_as(choices),
        odds=odds if answer.weighted else None,
    )
    return case.record(aspect, reading)


def _shown(answer: Answer, choices: tuple[str, str]) -> str:
    if not answer.weighted:
        return choices[answer.odds < 0].lower()
    if answer.mark is None:
        return f"{answer.chance:.0%} {choices[0].lower()}"
    return f"{math.floor(answer.score)} of 100"  # rounded up, a failing 74.6 would read as the pass mark


def _finding(question: Question, why: str, draft: str) -> Finding:
    spans = filter(None, (find_quote(draft, quoted.strip(" .,")) for quoted in _QUOTED.findall(why)))
    quote = next((draft[start:end] for start, end in spans), "")
    return Finding(quote=quote, problem=why or question.problem, fix=question.fix)


async def _reason(case: Case, aspect: str, model: ModelChoice, messages: list[Message]) -> str:
    with suppress(ModelError):  # the verdict stands without it, and the failed call is on record
        call = await case.caller.ask(
            case.slot(aspect), model.capped(_REASON_TOKENS, case.style), Request(messages)
        )
        return call.reply.strip() + "…" * call.cut
    return ""


def _first_word(text: str) -> str:
    found = regex.search(r"\p{L}+", text)
    return found[0].casefold() if found else ""
