"""Putting answers before critics, so that each request to a model is paid for once. No run is stored."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from reflection.core.events import Call, Called, Slot
from reflection.core.verdict import Verdict
from reflection.critics.judging.case import together
from reflection.errors import ModelError, ReflectionError, StoreError
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.labels.rows import Outcome, Outcomes, Sample, digest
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
from reflection.service.runs.estimate import estimate
from reflection.service.runs.start import new_run
from reflection.service.runs.tasks import read_task
from reflection.store.database import database
from reflection.store.remembered import REPLIES

T = TypeVar("T")
AT_ONCE = 4
MAX_ANSWERS = 10_000
_MOST_FAILURES_IN_A_ROW = 20
_LOOKED_UP = 100  # answers, for an estimate; the rest are taken to be like them
_ANY_SAMPLE = Sample("?", "?", context="Any.")  # with a context, which is all that `grounding` needs


def trial_run(recipe: Recipe, sample: Sample, rights: permissions.Permissions, drafts: int = 1) -> Run:
    """For a sample with no answer, the writer drafts one. Raises if the recipe can't run."""
    task = read_task(sample.question, draft=sample.answer or None, context=sample.context)
    return new_run(
        task.model_copy(update={"messages": sample.messages}),
        recipe.model_copy(update={"max_iterations": drafts, "polish": False}),
        batch="trial",
        experiment=True,
        rights=rights,
        store=False,
    )


def judge_of(recipe: Recipe, rights: permissions.Permissions) -> str:
    """The same for two recipes that judge alike. Raises if this one can't run."""
    return on_record.judge_of(trial_run(recipe, _ANY_SAMPLE, rights))


def on_record_of(recipe: Recipe, samples: Iterable[Sample], rights: permissions.Permissions) -> Outcomes:
    """What this wording made of those that it has judged; nothing if it can't run any more. No model is called."""
    with suppress(ReflectionError):
        return on_record.outcomes(judge_of(recipe, rights), samples)
    return {}


@dataclass
class CachedJudge:
    rights: permissions.Permissions = permissions.MEMBER
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    fresh: bool = False  # ask again what was answered before, and keep the new reply
    bypass: bool = False  # neither read nor replace kept replies
    dry: bool = False  # call no model: a request with no kept reply fails
    paid: Usage = field(default_factory=lambda: Usage(0, 0, 0, 0.0))
    error: str | None = None  # a fault that every call would meet
    sizes: dict[str, int] = field(default_factory=dict)  # the tokens of each distinct request, paid or reused
    turns: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    reused: bool = False  # a kept reply has stood in for a call
    failed: int = 0  # answers on which a call failed
    _failed_in_a_row: int = 0

    @property
    def tokens(self) -> int:
        return sum(self.sizes.values())

    async def verdicts(
        self,
        recipe: Recipe,
        sample: Sample,
        *,
        reasons: bool = True,
        keep: bool = True,
        drafts: int = 1,
        watch: Callable[[Journal], None] | None = None,
    ) -> Outcome:
        """With `keep` the outcome goes on record. Without `reasons`, no call is made that only explains.
        With 2 `drafts`, an answer that fails is revised too, for whoever watches."""
        try:
            caller = await asyncio.to_thread(_CachingCaller, self, recipe, sample, reasons, drafts)
        except StoreError:
            raise
        except ReflectionError as error:
            return Outcome(problem=str(error))
        if watch:
            watch(caller.journal)
        await steps.run_loop(caller)
        run = caller.journal.run
        if not run.drafts:
            return Outcome(problem=run.error or "")
        faults = [verdict for verdict in run.drafts[0].counted if verdict.fault]
        calls = [event.call for event in run.all(Called) if event.iteration <= 1]
        tokens = sum(call.input_tokens + call.output_tokens for call in calls)
        longest_call = max((call.seconds for call in calls), default=0)
        seconds = run.seconds if drafts == 1 and run.usage.calls else longest_call
        outcome = Outcome(run.drafts[0], faults[0].reason if faults else "", tokens, caller.terse, seconds)
        self._note(faults)
        if keep and not faults and sample.answer:
            await in_store(database(), lambda: on_record.keep(run, sample, outcome, over_all=self.fresh))
        return outcome

    def _note(self, faults: list[Verdict]) -> None:
        self.failed += bool(faults)
        self._failed_in_a_row = self._failed_in_a_row + 1 if faults else 0
        if self.error:
            return
        if refusals := [verdict.reason for verdict in faults if verdict.fault == "setup"]:
            self.error = refusals[0]
        elif self._failed_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self.error = f"The calls on {self._failed_in_a_row} answers in a row failed. {faults[0].reason}"

    async def each(self, recipe: Recipe, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """A few at once, until one meets an error that all would."""
        waiting = iter(items)

        async def worker() -> None:
            while not self.error and (item := next(waiting, None)) is not None:
                await work(item)

        # A small model on one slot reads the text that an answer's questions share only once if nothing comes between.
        is_small = permissions.complete(recipe, self.rights).setup.profile.style.brief
        await together(worker() for _ in range(1 if is_small else AT_ONCE))

    async def new_calls(self, recipe: Recipe, samples: Sequence[Sample]) -> int:
        """Those with no kept reply, without reasons, second tries, tool turns and a derived checklist's items."""
        ready = permissions.complete(recipe.replace(max_iterations=1), self.rights)
        calls = (await asyncio.to_thread(estimate, "", ready)).calls - 1
        if self.fresh or any(critic.uses_tools for critic in recipe.critics):  # a look-up would run its tools
            return len(samples) * calls
        looked_up, new = samples[:: -(-len(samples) // _LOOKED_UP)], 0
        for sample in looked_up:
            dry = CachedJudge(self.rights, dry=True)
            if (await dry.verdicts(recipe, sample, reasons=False, keep=False)).problem:
                new += max(1, calls - len(dry.sizes))
        return round(new * len(samples) / len(looked_up))

    async def reply(self, recipe: Recipe, choice: ModelChoice, request: Request) -> Call:
        """A call that is about no draft."""
        caller = await asyncio.to_thread(_CachingCaller, self, recipe, _ANY_SAMPLE, reasons=True, drafts=1)
        return await caller.ask(Slot(0, "proposer"), choice, request)

    def count(self, event: Event) -> None:
        if isinstance(event, Called) and not event.inherited:
            paid, call = self.paid, event.call
            self.paid = Usage(
                paid.calls + 1,
                paid.input_tokens + call.input_tokens,
                paid.output_tokens + call.output_tokens,
                None if paid.cost is None or call.cost is None else paid.cost + call.cost,
            )


class _CachingCaller(Caller):
    def __init__(
        self, judge: CachedJudge, recipe: Recipe, sample: Sample, reasons: bool, drafts: int
    ) -> None:
        run = trial_run(recipe, sample, judge.rights, drafts)
        super().__init__(Journal(run), judge.keys)
        self.journal.on_event = judge.count
        self._cached_judge, self._reasons, self.terse = judge, reasons, False
        self._about = "" if sample is _ANY_SAMPLE else on_record.subject(run, sample)
        if evidence.needs_kit(run.recipe):
            self.kit = evidence.kit_of(run)

    def wants_reason(self) -> bool:
        self.terse = not self._reasons
        return self._reasons

    async def call_model(
        self, slot: Slot, attempt: int, choice: ModelChoice, request: Request, whole: bool
    ) -> Call:
        if self._cached_judge.bypass:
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
                cached_judge.reused |= key not in cached_judge.sizes
            elif cached_judge.dry:
                raise ModelError("It has not been asked yet.")
            else:
                call = await super().call_model(slot, attempt, choice, request, whole)
                reply = call.model_copy(update={"messages": (), "settings": {}}).model_dump_json()
                await asyncio.shield(in_store(db, lambda: REPLIES.put(db, key, reply, about=self._about)))
            cached_judge.sizes[key] = call.input_tokens + call.output_tokens
        return call
