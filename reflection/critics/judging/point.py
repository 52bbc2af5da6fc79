"""One call for one aspect, persona or principle."""

from collections.abc import Callable

from reflection.core.verdict import Reading
from reflection.critics.judging import schemas, yes_no
from reflection.critics.judging.case import Case
from reflection.critics.judging.reading import read_json, read_text
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import Judge, ModelChoice, Point


def spelled_out(point: Point) -> str:
    return f"{point.name}: {point.text}" if point.text else point.name


async def judge_point(
    case: Case, critic: Judge, point: Point, placeholder: str, read_own: Callable[[str], Reading] = read_text
) -> None:
    model = judge_model(case.run.recipe, critic.model, point.model)
    if case.run.recipe.yes_no and not critic.prompt:
        await _ask_yes_or_no(case, model, point, placeholder)
        return
    if critic.prompt:
        # An aspect is known by its name; a persona or a principle is what its text says.
        value = point.name if placeholder == "aspect" else spelled_out(point)
        prompt, read, schema = case.fill(critic.prompt, **{placeholder: value}), read_own, None
    else:
        prompt = case.judge_prompt(placeholder, **{placeholder: spelled_out(point)})
        read, schema = read_json, schemas.verdict(case.style, critic.observe)
    await case.judge([point.name], model, prompt, lambda reply: {point.name: read(reply)}, schema)


async def _ask_yes_or_no(case: Case, model: ModelChoice, point: Point, placeholder: str) -> None:
    if placeholder == "persona":  # a panel is there for its views, so each gives one
        question = f"Judge as this persona: {spelled_out(point)} Is this a good answer?"
        await yes_no.judge(case, point.name, model, question, fix="", explain=True)
    else:
        fix = point.text or f"Improve its {point.name}."
        await yes_no.judge(case, point.name, model, yes_no.question_for(point), fix)
