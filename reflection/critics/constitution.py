"""A blocking verdict for each principle."""

from reflection.critic_settings import Constitution
from reflection.critics.case import Case, together
from reflection.critics.point import judge_point
from reflection.critics.reading import read_principle


async def critique(case: Case, critic: Constitution) -> None:
    await together(
        judge_point(case, critic, principle, "principle", read_principle) for principle in critic.principles
    )
