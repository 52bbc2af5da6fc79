"""A judge's own answer to the question, given once a run and before it has seen any draft."""

from typing import TYPE_CHECKING

from reflection.core.events import JUDGE, Message, Slot
from reflection.core.verdict import numbered
from reflection.models.request import Request
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice

if TYPE_CHECKING:
    from reflection.models.caller import Caller

_TOKENS = 400


async def opening(caller: "Caller", model: ModelChoice) -> list[Message]:
    """The question and that answer, as the first messages of a judge's call. Empty if it gave none."""
    run = caller.journal.run
    recipe, task = run.recipe, run.started.with_context(run.question, with_tools=True)
    if run.started.passages:
        passages = numbered(run.started.passages, recipe.style)
        task = prompts.fill(recipe.template("passages"), passages=passages, question=task)
    messages = [
        {"role": "system", "content": recipe.template("own_answer")},
        *run.started.messages,
        {"role": "user", "content": task},
    ]
    slot = Slot(0, JUDGE, model.model or "")
    call = await caller.once(slot, model.capped(_TOKENS, recipe.style), Request(messages))
    return [*messages, {"role": "assistant", "content": call.reply.strip()}] if call.reply.strip() else []
