"""A call of its own for each aspect."""

from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.recipes.critic_settings import Aspects


async def critique(case: Case, critic: Aspects) -> None:
    await together(judge_point(case, critic, aspect, "aspect") for aspect in critic.aspects)
