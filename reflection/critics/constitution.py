"""A blocking verdict for each principle."""

from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.critics.judging.reading import read_principle
from reflection.recipes.critic_settings import Constitution


async def critique(case: Case, critic: Constitution) -> None:
    await together(
        judge_point(case, critic, principle, "principle", read_principle) for principle in critic.principles
    )
