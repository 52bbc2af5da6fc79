"""One call for one aspect, persona or principle."""

from reflection.critics.judging import questions, yes_no
from reflection.critics.judging.case import Case
from reflection.critics.judging.questions import spelled_out
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import Judge, Point


async def judge_point(case: Case, critic: Judge, point: Point, placeholder: str) -> None:
    model = judge_model(case.run.recipe, critic.model, point.model)
    if case.run.recipe.yes_no and not critic.prompt:
        is_persona = placeholder == "persona"  # a panel is there for its views, so each gives one
        question = questions.of_persona(point) if is_persona else questions.about(point)
        await yes_no.judge(case, point.name, model, question, explain=is_persona)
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
