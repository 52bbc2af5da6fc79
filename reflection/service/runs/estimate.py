"""What a run will take, before it starts: the loop's own steps are rehearsed, with replies of a typical size."""

import json
import os
from dataclasses import dataclass, replace

from reflection.core.draft import POLISH
from reflection.core.events import Call, Called, Slot
from reflection.core.verdict import Passage, Reading
from reflection.critics.critic import ModelCritic
from reflection.evidence.kit import Kit
from reflection.loop import polishing, steps
from reflection.loop.caller import Caller
from reflection.models import endpoints, prices
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Started
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine

# Tokens a second. The built-in model's are for two cores.
_BUILT_IN_READS, _BUILT_IN_WRITES, _ENDPOINT_WRITES = 29, 16, 70
_TOKENS_A_MESSAGE = 5
_SENTENCE = "Some words stand in for what a model writes here. "  # 13 tokens


@dataclass(frozen=True)
class Estimate:
    """For a run that uses all its drafts."""

    calls: int
    tokens: int
    seconds: float
    cost: float | None


class _Rehearsal(Caller):
    """Calls no model. Only a slot's first call counts, as the rest are second tries and reasons."""

    checks_figures = False  # its replies have none, and the check takes seconds to start

    def __init__(self, run: Run) -> None:
        super().__init__(Journal(run))
        self.calls: dict[Slot, Call] = {}
        passage = Passage(file="", number=1, text=_SENTENCE * 10)
        self.kit = Kit(search=lambda query, limit: [passage], passages=[passage])

    async def call_model(
        self, slot: Slot, attempt: int, choice: ModelChoice, request: Request, whole: bool
    ) -> Call:
        recipe = self.journal.run.recipe
        style = recipe.setup.profile.style if slot.critic else recipe.writer_style
        tokens = min(style.draft_tokens, choice.max_tokens or style.draft_tokens)
        reply = _SENTENCE * (tokens // 13)
        if request.odds:
            reply, tokens = "Yes", 1
        elif request.schema:
            reply = json.dumps(
                {"score": 3, "requirements": [str(number) for number in range(style.requirements)]}
            )
            tokens = style.verdict_tokens * max(1, json.dumps(request.schema).count('"score":'))
        elif slot.aspect == "request_needs":
            reply, tokens = "Does this\nDoes that\nDoes more", 30
        read = sum(
            prices.estimate_tokens(str(turn["content"])) + _TOKENS_A_MESSAGE for turn in request.messages
        )
        call = Call(
            endpoint=choice.endpoint or endpoints.BUILT_IN,
            model=choice.model or "",
            messages=tuple(request.messages),
            reply=reply,
            odds={"Yes": 0.3, "No": 0.3, "True": 0.1, "A": 0.1, "Open": 0.2} if request.odds else {},
            input_tokens=read,
            output_tokens=tokens,
        )
        self.calls.setdefault(slot, call)
        self.journal.add(Called(**slot._asdict(), attempt=attempt, call=call))
        return call

    async def one_draft(self) -> None:
        run = self.journal.run
        await steps.write(self)
        for critic in run.recipe.critics:
            if isinstance(critic, ModelCritic):
                case = steps.case_for(self, critic)
                case.record("tests", Reading())  # a rehearsal runs no code
                await critic.critique(case)
        if run.setup.polish:
            case = replace(steps.case_for(self, run.recipe.lead_critic), critic=POLISH)
            await polishing.suggest(case)
            await polishing.prefer(case, case.draft.text, case.draft.text + " ")


def estimate(question: str, recipe: Recipe) -> Estimate:
    """`recipe` has its defaults filled in."""
    rehearsal = _Rehearsal(
        Run("", [Started(question=question, recipe=recipe.model_copy(update={"writer_tools": False}))])
    )
    engine.call(rehearsal.one_draft())
    drafts, read_before = recipe.max_iterations, [""]
    calls, tokens, costs = 0, 0, []
    waits: dict[object, float] = {}
    for slot, call in rehearsal.calls.items():
        times = 1 if slot.iteration == 0 else drafts - 1 if slot.critic == POLISH else drafts
        endpoint = endpoints.find(call.endpoint)
        calls, tokens = calls + times, tokens + times * (call.input_tokens + call.output_tokens)
        costs.append(prices.cost(endpoint, call.model, times * call.input_tokens, times * call.output_tokens))
        if endpoint.name == endpoints.BUILT_IN:  # one call at a time, and a prefix is read only once
            text = "".join(str(turn["content"]) for turn in call.messages)
            known = max(len(os.path.commonprefix([text, earlier])) for earlier in read_before)  # noqa: RUF071
            read_before.append(text)
            waits[slot] = times * (
                prices.estimate_tokens(text[known:]) / _BUILT_IN_READS + call.output_tokens / _BUILT_IN_WRITES
            )
        else:  # a draft's critics are asked at once
            step = (slot.iteration, slot.critic == POLISH, bool(slot.critic))
            waits[step] = max(waits.get(step, 0), times * (1 + call.output_tokens / _ENDPOINT_WRITES))
    return Estimate(
        calls, tokens, sum(waits.values()), None if None in costs else sum(cost or 0 for cost in costs)
    )
