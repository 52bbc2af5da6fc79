"""One yes/no question for each criterion, scored by the odds of the answer."""

import math
from collections.abc import Sequence
from contextlib import suppress

from reflection.core.events import Message
from reflection.core.task import say
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging import odds
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import Instructions
from reflection.critics.methods.questions import Question, question_for, render
from reflection.errors import ModelError
from reflection.models.request import Request
from reflection.text.words import quoted_from

_REASON_TOKENS = 60
_ADVISORY_SPREAD = (
    4  # a small model's log odds run to ±15, where a plain probability would always be 0 or 100
)


def templates(setup: Setup, how: Instructions) -> list[str]:
    names = ["yes_no", "yes_no_why", "yes_no_fault"]
    if how.answer_first:
        names.append("yes_no_beside")
    if setup.profile.examples and how.kind != "requirement":
        names += ["narrow_judge", "yes_no_narrow"]
    if how.guidance:
        names += ["rule_judge", "rule"]
    return names


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    async def one(criterion: Criterion) -> None:
        with case.or_unscored(criterion.name, observe=case.observe or criterion.advisory):
            await _judge(case, criterion, how)

    await together(one(criterion) for criterion in criteria if not case.has(criterion.name))


async def _judge(case: Case, criterion: Criterion, how: Instructions) -> None:
    aspect, prompt = criterion.name, await render(case, criterion, how)
    for_draft, against = choices = ("No", "Yes") if prompt.fails_on_yes else ("Yes", "No")
    if (found := await odds.ask(case, aspect, prompt.messages, choices)) is None:
        unread = Reading(reason="The critic answered neither yes nor no.")
        return case.record(aspect, unread, observe=case.observe or criterion.advisory)
    answer = odds.Answer(found, prompt.threshold)
    if criterion.advisory:
        score = 100 / (1 + math.exp(-found / _ADVISORY_SPREAD))
        reading = Reading(
            score=score,
            shown=f"{score:.0f} of 100",
            reason=f"Asked: {prompt.wording}",
            read_as="the odds of yes",
        )
        return case.record(
            aspect, reading, observe=True, advisory=not case.observe, mark=50, passed=score >= 50
        )
    fails, objects = answer.score < case.pass_mark, answer.chance < 0.5
    why = ""
    # A panel is there for its views, so each persona gives one.
    if (objects or how.kind == "persona") and case.caller.wants_reason():
        said, follow_up = (against, "yes_no_fault") if objects else (for_draft, "yes_no_why")
        turn = [say("assistant", said), say("user", case.setup.template(follow_up))]
        why = await _reason(case, aspect, [*prompt.messages, *turn])
    finding = _finding(question_for(criterion, how.kind), why if objects else "", case.draft.text)
    reading = Reading(
        score=answer.score,
        shown=_shown(answer, for_draft, against),
        reason=f"Asked: {prompt.wording}" if fails or not why else why,
        findings=(finding,) if fails else (),
        read_as=answer.read_as(choices),
        odds=found if answer.weighted else None,
    )
    return case.record(aspect, reading)


def _shown(answer: odds.Answer, for_draft: str, against: str) -> str:
    if not answer.weighted:
        return (against if answer.odds < 0 else for_draft).lower()
    return f"{math.floor(answer.score)} of 100"  # rounded up, a failing 74.6 would read as the pass mark


def _finding(question: Question, why: str, draft: str) -> Finding:
    return Finding(quote=quoted_from(draft, why), problem=why or question.problem, fix=question.fix)


async def _reason(case: Case, aspect: str, messages: list[Message]) -> str:
    with suppress(ModelError):  # the verdict stands without it, and the failed call is on record
        call = await case.ask(aspect, Request(messages), _REASON_TOKENS)
        return call.reply.strip() + ("…" if call.cut else "")
    return ""
