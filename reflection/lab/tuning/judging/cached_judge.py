"""Putting answers before critics, so that each request to a model is paid for once. No run is stored."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from reflection.core.draft import Draft
from reflection.core.events import Call, Called, Critiqued, Drafted, Judged, Slot, Synthesized
from reflection.errors import ModelError, ReflectionError, StoreError
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.labels.rows import Outcome, Sample, digest
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run, Usage
from reflection.service import permissions
from reflection.service.jobs.lease import in_store
from reflection.service.knowledge import evidence
from reflection.service.runs.start import new_run
from reflection.service.runs.tasks import read_task
from reflection.store.database import database
from reflection.store.remembered import REPLIES

AT_ONCE = 4
_ANY_SAMPLE = Sample("?", "?", context="Any.")  # with a context, which is all that `grounding` needs


def trial_run(recipe: Recipe, sample: Sample, rights: permissions.Permissions) -> Run:
    """Raises if the recipe can't run."""
    return new_run(
        read_task(sample.question, draft=sample.answer, context=sample.context).model_copy(
            update={"messages": sample.messages}
        ),
        recipe.model_copy(update={"max_iterations": 1}),
        batch="trial",
        experiment=True,
        rights=rights,
        store=False,
    )


def judge_of(recipe: Recipe, rights: permissions.Permissions) -> str:
    """The same for two recipes that judge alike. Raises if this one can't run."""
    return on_record.judge_of(trial_run(recipe, _ANY_SAMPLE, rights))


@dataclass
class CachedJudge:
    rights: permissions.Permissions = permissions.MEMBER
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    fresh: bool = False  # ask again what was answered before, and keep the new reply
    dry: bool = False  # call no model: a request with no kept reply fails
    paid: Usage = field(default_factory=lambda: Usage(0, 0, 0, 0.0))
    error: str | None = None  # a fault that every call would meet
    sizes: dict[str, int] = field(default_factory=dict)  # the tokens of each distinct request, paid or reused
    turns: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    @property
    def tokens(self) -> int:
        return sum(self.sizes.values())

    async def verdicts(
        self, recipe: Recipe, sample: Sample, *, reasons: bool = True, keep: bool = True, reuse: bool = True
    ) -> Outcome:
        """With `keep` the outcome goes on record. Without `reasons`, no call is made that only explains.
        Without `reuse`, kept replies are neither read nor replaced."""
        try:
            caller = await self._caller(recipe, sample, reasons)
            caller.reuses = reuse
        except StoreError:
            raise
        except ReflectionError as error:
            return Outcome(problem=str(error))
        await steps.run_loop(caller)
        run = caller.journal.run
        faults = [verdict for verdict in run.drafts[0].counted if verdict.fault]
        self.error = self.error or next((v.reason for v in faults if v.fault == "setup"), None)
        tokens = sum(event.call.input_tokens + event.call.output_tokens for event in run.all(Called))
        outcome = Outcome(
            run.drafts[0], run.error or (faults[0].reason if faults else ""), tokens, caller.terse
        )
        if keep and not outcome.problem:
            await in_store(database(), lambda: on_record.keep(run, sample, outcome, over_all=self.fresh))
        return outcome

    async def revision(self, recipe: Recipe, sample: Sample, judged: Draft) -> str:
        caller = await self._caller(recipe, sample, reasons=True)
        for event in _replayed(judged):
            caller.journal.add(event)
        try:
            await steps.write(caller)
        except ModelError as error:
            self.error = self.error or (str(error) if error.setup else None)
            raise
        return caller.journal.run.drafts[-1].text

    async def reply(self, recipe: Recipe, choice: ModelChoice, request: Request) -> Call:
        """A call that is about no draft."""
        caller = await self._caller(recipe, _ANY_SAMPLE, reasons=True)
        return await caller.ask(Slot(0, "proposer"), choice, request)

    async def _caller(self, recipe: Recipe, sample: Sample, reasons: bool) -> "_Remembering":
        def ready() -> _Remembering:
            run = trial_run(recipe, sample, self.rights)
            caller = _Remembering(Journal(run), self, reasons)
            if evidence.needs_kit(run.recipe):
                caller.kit = evidence.kit_of(run)
            return caller

        return await asyncio.to_thread(ready)

    def count(self, event: Event) -> None:
        if isinstance(event, Called) and not event.inherited:
            paid, call = self.paid, event.call
            self.paid = Usage(
                paid.calls + 1,
                paid.input_tokens + call.input_tokens,
                paid.output_tokens + call.output_tokens,
                None if paid.cost is None or call.cost is None else paid.cost + call.cost,
            )


class _Remembering(Caller):
    def __init__(self, journal: Journal, cached_judge: CachedJudge, reasons: bool) -> None:
        super().__init__(journal, cached_judge.keys)
        self._cached_judge, self._reasons, self.terse = cached_judge, reasons, False
        self.reuses = True
        journal.on_event = cached_judge.count

    def wants_reason(self) -> bool:
        self.terse = not self._reasons
        return self._reasons

    async def call_model(
        self, slot: Slot, attempt: int, choice: ModelChoice, request: Request, whole: bool
    ) -> Call:
        if not self.reuses:
            return await super().call_model(slot, attempt, choice, request, whole)
        cached_judge, db = self._cached_judge, database()
        address = endpoints.find(choice.endpoint or endpoints.BUILT_IN).base_url
        asked = {name: getattr(request, name) for name in ("messages", "schema", "tools", "odds")}
        key = digest(address, choice.model_copy(update={"endpoint": None}), asked)
        async with cached_judge.turns[key]:  # rows that share a question share the judge's own answer
            is_current = not cached_judge.fresh or key in cached_judge.sizes
            kept = await in_store(db, lambda: REPLIES.get(db, key))
            if kept and is_current:
                call = Call.model_validate_json(kept).model_copy(update={"messages": tuple(request.messages)})
                self.journal.add(Called(**slot._asdict(), attempt=attempt, call=call, inherited=True))
            elif cached_judge.dry:
                raise ModelError("It has not been asked yet.")
            else:
                call = await super().call_model(slot, attempt, choice, request, whole)
                reply = call.model_copy(update={"messages": (), "settings": {}}).model_dump_json()
                await asyncio.shield(in_store(db, lambda: REPLIES.put(db, key, reply)))
            cached_judge.sizes[key] = call.input_tokens + call.output_tokens
        return call


def _replayed(draft: Draft) -> list[Event]:
    return [
        Drafted(iteration=1, text=draft.text, given=True),
        *(Judged(iteration=1, critic=v.critic, aspect=v.aspect, verdict=v) for v in draft.verdicts),
        *([Synthesized(iteration=1, text=draft.synthesis)] if draft.synthesis else []),
        Critiqued(iteration=1),
    ]
