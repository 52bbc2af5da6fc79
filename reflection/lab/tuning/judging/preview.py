"""The exact messages of a recipe, got by running the loop's own steps with a caller that only listens."""

from contextlib import suppress
from dataclasses import dataclass

from reflection.core.events import OWN_ANSWER, Call, Called, Critiqued, Drafted, Listed, Slot, Synthesized
from reflection.core.verdict import Finding, Reading
from reflection.critics.critic import ModelCritic
from reflection.errors import ModelError
from reflection.evidence.kit import Kit
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.recipes.recipe import Recipe
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.knowledge import evidence
from reflection.service.permissions import MEMBER, Permissions
from reflection.service.runs.start import new_run
from reflection.service.runs.tasks import clean_text

# What only a model could supply.
_FAILED = Reading(
    score=50, shown="3/5", reason="‹a reason›", findings=(Finding(problem="‹a problem›", fix="‹its fix›"),)
)
_REQUIREMENT, _SYNTHESIS = "‹a requirement›", "‹the synthesis›"
_ITS_ANSWER = "‹the critic's own answer›"


@dataclass(frozen=True)
class Sent:
    slot: Slot
    request: Request

    @property
    def title(self) -> str:
        if self.slot.critic == OWN_ANSWER:
            return "the critic's own answer"
        if self.slot.critic:
            return " · ".join(filter(None, [self.slot.critic, self.slot.aspect]))
        return "first draft" if self.slot.iteration == 1 else "revision"


class _Listener(Caller):
    def __init__(self, run: Run, kit: Kit, heard: dict[Slot, Request]) -> None:
        super().__init__(Journal(Run(run.id, run.events)))
        self.kit, self._heard = kit, heard

    async def ask(self, slot: Slot, choice: ModelChoice, request: Request, *, whole: bool = False) -> Call:
        self._heard.setdefault(slot, request)
        raise ModelError("A preview calls no model.")

    async def once(self, slot: Slot, choice: ModelChoice, request: Request) -> Call:
        self._heard.setdefault(slot, request)
        call = Call(endpoint="", model="", messages=(), reply=_ITS_ANSWER)
        self.journal.add(Called(**slot._asdict(), call=call))
        return call


def preview(recipe: Recipe, question: str, draft: str, rights: Permissions = MEMBER) -> list[Sent]:
    """The first request of each critic on this draft, then the writer's two."""
    run = new_run(question, recipe, rights=rights, store=False)
    kit = evidence.kit_of(run) if evidence.needs_kit(run.recipe) else Kit()
    heard = engine.call(_listen(run, kit, clean_text(draft, "draft")))
    return [Sent(slot, request) for slot, request in heard.items()]


async def _listen(run: Run, kit: Kit, text: str) -> dict[Slot, Request]:
    heard: dict[Slot, Request] = {}
    drafted = Drafted(iteration=1, text=text)
    listed = Listed(items=(_REQUIREMENT,))
    has_checklist = any(critic.listed_aspects is not None for critic in run.recipe.critics)
    for opening in ([drafted], [drafted, listed])[: 1 + has_checklist]:
        await _judge(_Listener(Run(run.id, [*run.events, *opening]), kit, heard), failed=False)
    reviser = _Listener(Run(run.id, [*run.events, drafted, listed]), kit, heard)
    await _judge(reviser, failed=True)
    for critic in run.recipe.critics:
        if critic.answers_first(run.recipe.setup):
            await steps.case_for(reviser, critic).own_answer()
    reviser.journal.add(Synthesized(iteration=1, text=_SYNTHESIS))
    reviser.journal.add(Critiqued(iteration=1))
    for writer in (reviser, _Listener(run, kit, heard)):
        with suppress(ModelError):
            await steps.write(writer)
    return heard


async def _judge(caller: Caller, *, failed: bool) -> None:
    """With `failed`, the judges' verdicts are given, so that what follows them is asked for."""
    run = caller.journal.run
    for critic in run.recipe.critics:
        case = steps.case_for(caller, critic)
        for aspect in run.aspects(critic) if isinstance(critic, ModelCritic) else ():
            if failed or (critic.name, aspect) == ("tools", "tests"):  # a preview runs no code
                case.record(aspect, _FAILED, mark=100)
        await critic.critique(case)
