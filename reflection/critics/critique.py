"""One call for all aspects, or the user's own prompt."""

from reflection.critics.judging import schemas
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point, spelled_out
from reflection.critics.judging.reading import read_json_aspects, read_text
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import OVERALL, Critique


async def critique(case: Case, critic: Critique) -> None:
    model, names = judge_model(case.run.recipe, critic.model), critic.aspect_names()
    if critic.prompt:
        await case.judge(names, model, case.fill(critic.prompt), lambda reply: {OVERALL: read_text(reply)})
        return
    if case.run.recipe.yes_no:
        await together(judge_point(case, critic, aspect, "aspect") for aspect in critic.aspects)
        return
    prompt = case.judge_prompt("critique", aspects="\n".join(f"- {spelled_out(a)}" for a in critic.aspects))
    schema = schemas.record(**dict.fromkeys(names, schemas.verdict(case.brief, critic.observe)))
    await case.judge(names, model, prompt, lambda reply: read_json_aspects(reply, names), schema)
