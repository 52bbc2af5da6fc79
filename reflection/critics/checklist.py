"""Yes/no requirements, derived from the question once, and each judged on every draft."""

from collections.abc import Awaitable, Callable

from reflection.core.events import Call, Listed, Slot
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging import schemas, yes_no
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.reading import read_json, read_object, read_text
from reflection.errors import ModelError
from reflection.models.client import Request
from reflection.models.defaults import judge_model
from reflection.recipes import prompts
from reflection.recipes.critic_settings import MAX_NAME_CHARS, Checklist, Point
from reflection.recipes.recipe import Recipe

_MOST_DERIVED = {False: 8, True: 3}  # by `brief`


async def critique(case: Case, critic: Checklist) -> None:
    model = judge_model(case.run.recipe, critic.model)
    if not case.run.checklist:
        slot = Slot(0, critic.name)
        try:
            items = await derive(
                case.question, case.run.recipe, lambda request: case.caller.ask(slot, model, request)
            )
        except ModelError as error:
            case.fail([critic.name], error)
            return
        case.caller.journal.add(Listed(items=items))
    await together(_judge(case, critic, item) for item in case.run.checklist)


async def derive(question: str, recipe: Recipe, ask: Callable[[Request], Awaitable[Call]]) -> tuple[str, ...]:
    brief = bool(recipe.brief)
    most = _MOST_DERIVED[brief]
    prompt = prompts.fill(recipe.template("checklist"), question=question, most=str(most))
    schema = schemas.record(requirements=schemas.items(schemas.text(brief, 120), brief, most))
    for _ in range(2):
        call = await ask(Request([{"role": "user", "content": prompt}], schema))
        given = (read_object(call.reply) or {}).get("requirements")
        texts = [item for item in given if isinstance(item, str)] if isinstance(given, list) else []
        items: dict[str, str] = {}
        for item in filter(None, (" ".join(text.split())[:MAX_NAME_CHARS] for text in texts)):
            items.setdefault(item.casefold(), item)
        if items:
            return tuple(items.values())[:most]
        prompt += "\n\n" + prompts.fill(
            recipe.template("ask_again"), problem="it held no list of requirements."
        )
    raise ModelError("The model gave no checklist for this question; write the items yourself.")


async def _judge(case: Case, critic: Checklist, item: str) -> None:
    def read(reply: str) -> dict[str, Reading]:
        reading = read_text(reply) if critic.prompt else read_json(reply)
        if reading.score is None:
            return {item: reading}
        met = reading.score >= critic.mark(case.run.recipe.pass_mark)
        # A small judge's own advice is noise; the requirement itself is not.
        unmet = (Finding(problem=reading.reason, fix=f"Meet this requirement: {item}"),)
        findings = reading.findings if met or (reading.findings and not case.brief) else unmet
        return {item: reading.model_copy(update={"shown": "yes" if met else "no", "findings": findings})}

    model = judge_model(case.run.recipe, critic.model)
    if critic.prompt:
        await case.judge([item], model, case.fill(critic.prompt, aspect=item), read)
    elif case.run.recipe.yes_no:
        question = yes_no.question_for(Point(name=item, text=item))
        await yes_no.judge(case, item, model, question, f"Meet this requirement: {item}")
    else:
        schema = schemas.verdict(case.brief, observe=True)
        await case.judge([item], model, case.judge_prompt("requirement", aspect=item), read, schema)
