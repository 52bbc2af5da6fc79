"""A call of its own for each aspect."""

from reflection.critic_settings import Aspects
from reflection.critics.case import Case, together
from reflection.critics.point import judge_point


async def critique(case: Case, critic: Aspects) -> None:
    await together(judge_point(case, critic, aspect, "aspect") for aspect in critic.aspects)
