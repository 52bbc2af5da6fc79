"""A rubric: the critic gives a reason, findings and a score from 1 to 5, in JSON."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reflection.core import prompts
from reflection.core.events import Message
from reflection.core.task import say
from reflection.core.verdict import Reading
from reflection.critics.judging import schemas
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.reading import read_aspects, read_scored, shared
from reflection.critics.judging.reply_format import USUAL_SCALE, ReplyFormat, Scale
from reflection.critics.judging.restating import read_own
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import Instructions, with_fix


@dataclass(frozen=True)
class Rubric:
    """Templates that ask for a score, as a recipe words them."""

    setup: Setup
    names: Sequence[str]
    read_as: str | None

    @property
    def own_wording(self) -> str:
        return "\n".join(self.setup.template(name) for name in self.names if self.setup.rewords(name))

    @cached_property
    def scale(self) -> Scale | None:
        """None where the recipe's wording has other numbers, and so may name another scale."""
        if self.own_wording and self.read_as and (stated := ReplyFormat.parse(self.read_as).scale):
            return stated
        return USUAL_SCALE if set(re.findall(r"\d+", self.own_wording)) <= set("12345") else None

    def text(self, name: str) -> str:
        text = self.setup.template(name)
        return self.scale.reword(text) if self.scale and not self.setup.rewords(name) else text

    async def read(self, case: Case, aspects: Sequence[str], talk: Sequence[Message]) -> dict[str, Reading]:
        reply, aspect = talk[-1]["content"], aspects[0]
        if self.scale:
            if (
                len(aspects) == 1
                and (one := read_scored(reply, self.scale, case.pass_mark)).score is not None
            ):
                return {aspect: one}
            return read_aspects(reply, aspects, self.scale)
        is_one = len(aspects) == 1
        found = await read_own(case, aspect if is_one else "", talk, self.own_wording, None, split=not is_one)
        by_id = {name.casefold(): reading for name, reading in found.items()}
        if by_id.keys() == {name.casefold() for name in aspects}:
            return {name: by_id[name.casefold()] for name in aspects}
        return shared(
            min(found.values(), key=lambda one: (one.passes(case.pass_mark), one.score or 0)), aspects
        )


def templates(setup: Setup, how: Instructions) -> list[str]:
    return ["judge", "critique" if how.one_call else how.kind]


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    groups = [criteria] if how.one_call else [[criterion] for criterion in criteria]
    await together(_judge(case, group, how) for group in groups)


async def _judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    rubric = Rubric(case.setup, templates(case.setup, how), how.read_as)
    names = [criterion.name for criterion in criteria]
    # A requirement has a fix of its own, so a small, slow model is spared the findings.
    schema = schemas.verdict(case.style, case.observe or bool(criteria[0].fix), rubric.scale)
    if how.one_call:
        task = prompts.fill(
            rubric.text("critique"), aspects="\n".join(f"- {one.spelled_out}" for one in criteria)
        )
        schema = schemas.record(**dict.fromkeys(names, schema))
    else:
        value = criteria[0].name if how.kind == "requirement" else criteria[0].spelled_out
        task = prompts.fill(rubric.text(how.kind), **{how.placeholder: value})
    guidance = how.guidance and prompts.fill(case.setup.template("guidance"), guidance=how.guidance)
    # What all of a draft's critics share comes first, so that prompt caches hit.
    prompt = case.fill(rubric.text("judge"), task="\n\n".join(filter(None, [guidance, task])))

    async def read(talk: Sequence[Message]) -> dict[str, Reading]:
        readings = await rubric.read(case, names, talk)
        return {one.name: with_fix(case, one, how, readings[one.name]) for one in criteria}

    await case.judge(names, [say("user", prompt)], read, schema, answer_first=how.answer_first)
