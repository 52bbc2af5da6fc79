"""Calculations: the critic works the problem itself, and code compares the results.

A small model that is shown two different results still says that both are right.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from reflection.core import prompts
from reflection.core.events import Drafted, Slot
from reflection.core.task import say
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criterion
from reflection.critics.methods import yes_no
from reflection.critics.methods.method import Instructions
from reflection.models.request import Request
from reflection.text.words import find_quote

_LEAD = 2  # in workings, over any other result
_TAIL_CHARS = 200  # of a question and of an answer: both end on what matters here
_HOW = "results compared by code"


class WorkedResult(NamedTuple):
    written: str
    values: frozenset[Hashable]  # as a bare number, and in its base unit
    working: str

    def agrees(self, other: "WorkedResult") -> bool:
        return bool(self.values & other.values)


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    [criterion] = criteria
    drafted = await _result(case, case.slot("result"), case.draft.text)
    results = await _workings(case) if drafted else []
    if not drafted or len(results) < 2:  # there is no number to compare
        return await yes_no.judge(case, criteria, how)
    found = ", ".join(result.written for result in results)
    if not (settled := _settled(results)):
        reason = f"The workings do not agree on a result: {found}. A person should check it."
        return case.record(criterion.name, Reading(reason=reason, read_as=_HOW))
    count = sum(map(settled.agrees, results))
    shown = f"{sum(map(drafted.agrees, results))} of {len(results)} workings agree"
    if drafted.agrees(settled):
        reason = f"{count} of {len(results)} separate workings give {settled.written}."
        score = 75 + 25 * (2 * count - len(results)) / len(results)
        return case.record(criterion.name, Reading(score=score, shown=shown, reason=reason, read_as=_HOW))
    finding = Finding(
        quote=drafted.written if find_quote(case.draft.text, drafted.written) else "",
        problem=f"It gives {drafted.written}, but {count} separate workings give {settled.written}.",
        fix=f"The result is {settled.written}.",
    )
    reading = Reading(score=0, shown=shown, findings=(finding,), read_as=_HOW, reference=settled.working)
    return case.record(criterion.name, reading)


async def _workings(case: Case) -> list[WorkedResult]:
    """The first draft's result, and the critic's own until one leads. A revision has seen those, so it has no vote."""
    first = case.caller.journal.all(Drafted)[0]
    results = [await _result(case, Slot(1, case.critic, "result"), first.text)]
    for number, system in enumerate([None, *case.setup.template("rework").splitlines()]):
        if own := await case.own_answer(system, number):
            results.append(
                await _result(case, Slot(0, case.critic, f"result {number + 1}"), own[-1]["content"])
            )
        if _settled(list(filter(None, results))):
            break
    return list(filter(None, results))


def _settled(results: Sequence[WorkedResult]) -> WorkedResult | None:
    votes = Counter(next(one for one in results if one.agrees(result)) for result in results).most_common()
    runner_up = votes[1][1] if len(votes) > 1 else 0
    if not votes or votes[0][1] - runner_up < _LEAD:
        return None
    return next(result for result in reversed(results) if result.agrees(votes[0][0]))


async def _result(case: Case, slot: Slot, working: str) -> WorkedResult | None:
    """The number that the model says a working arrives at, if it really stands there."""
    from reflection.checks.quantities.reader import figures
    from reflection.checks.quantities.style import style_of

    question, ending = (_tail(text) for text in (case.task.question, working))
    asked = prompts.fill(case.setup.template("result"), question=question, response=ending)
    call = await case.caller.once(
        slot, case.style.capped(case.setup.model, 12), Request([say("user", asked)])
    )
    style = style_of(working, style_of(case.task.question))
    stated = figures(call.reply, style)
    for figure in reversed(figures(ending, style)):
        is_amount = figure.family not in ("clock", "date")  # a small model can't work those out
        if (
            is_amount
            and len(stated) == 1
            and (figure.numbers & stated[0].numbers or figure.meanings & stated[0].meanings)
        ):
            return WorkedResult(ending[figure.start : figure.end], figure.numbers | figure.meanings, working)
    return None


def _tail(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _TAIL_CHARS else "… " + text[-_TAIL_CHARS:].split(" ", 1)[-1]
