"""One call for one aspect, persona or principle."""

from reflection.critics.judging import yes_no
from reflection.critics.judging.case import Case
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import Judge, ModelChoice, Point


def spelled_out(point: Point) -> str:
    return f"{point.name}: {point.text}" if point.text else point.name


async def judge_point(case: Case, critic: Judge, point: Point, placeholder: str) -> None:
    model = judge_model(case.run.recipe, critic.model, point.model)
    if case.run.recipe.yes_no and not critic.prompt:
        await _ask_yes_or_no(case, model, point, placeholder)
        return
    if critic.prompt:
        # An aspect is known by its name; a persona or a principle is what its text says.
        value = point.name if placeholder == "aspect" else spelled_out(point)
        prompt, schema = case.fill(critic.prompt, **{placeholder: value}), None
    else:
        prompt = case.judge_prompt(placeholder, **{placeholder: spelled_out(point)})
        schema = case.verdict_schema(observe=critic.observe)
    rated = (
        point.name if placeholder == "aspect" else ""
    )  # "Rate its {aspect}" may ask for a bad thing's score
    await case.judge(
        [point.name], model, prompt, lambda reply: {point.name: case.read(reply, aspect=rated)}, schema
    )


async def _ask_yes_or_no(case: Case, model: ModelChoice, point: Point, placeholder: str) -> None:
    if placeholder == "persona":  # a panel is there for its views, so each gives one
        question = f"Judge as this persona: {spelled_out(point)} Is this a good answer?"
        await yes_no.judge(case, point.name, model, question, fix="", explain=True)
    else:
        fix = point.text or f"Improve its {point.name}."
        await yes_no.judge(case, point.name, model, yes_no.question_for(point), fix)
