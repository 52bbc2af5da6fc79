"""The user's own prompt, sent as written."""

from collections.abc import Sequence

from reflection.core.events import Message
from reflection.core.task import say
from reflection.core.verdict import Reading
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.restating import read_own
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import Instructions, with_fix


def templates(setup: Setup, how: Instructions) -> list[str]:
    return [
        "restate",
        *([] if setup.profile.trusted or how.read_as else ["good_or_bad", "good_or_bad_again"]),
    ]


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    await together(_judge(case, criterion, how) for criterion in criteria)


async def _judge(case: Case, criterion: Criterion, how: Instructions) -> None:
    async def read(talk: Sequence[Message]) -> dict[str, Reading]:
        readings = await read_own(case, criterion.name, talk, how.prompt, how.read_as, split=how.one_call)
        return {name: with_fix(case, criterion, how, reading) for name, reading in readings.items()}

    # An aspect is known by its name; a persona or a principle is what its text says.
    value = criterion.name if how.placeholder == "aspect" else criterion.spelled_out
    prompt = case.fill(how.prompt, **({} if how.one_call else {how.placeholder: value}))
    await case.judge([criterion.name], [say("user", prompt)], read)
