"""One call for one aspect, persona or principle."""

from collections.abc import Callable

from reflection.critic_settings import Judge, Point
from reflection.critics import schemas
from reflection.critics.case import Case
from reflection.critics.reading import read_json, read_text
from reflection.models.defaults import judge_model
from reflection.verdict import Reading


def spelled_out(point: Point) -> str:
    return f"{point.name}: {point.text}" if point.text else point.name


async def judge_point(
    case: Case, critic: Judge, point: Point, placeholder: str, read_own: Callable[[str], Reading] = read_text
) -> None:
    model = judge_model(case.run.recipe, critic.model, point.model)
    if critic.prompt:
        # An aspect is known by its name; a persona or a principle is what its text says.
        value = point.name if placeholder == "aspect" else spelled_out(point)
        prompt, read, schema = case.fill(critic.prompt, **{placeholder: value}), read_own, None
    else:
        prompt = case.judge_prompt(placeholder, **{placeholder: spelled_out(point)})
        read, schema = read_json, schemas.verdict(case.brief, critic.observe)
    await case.judge([point.name], model, prompt, lambda reply: {point.name: read(reply)}, schema)
