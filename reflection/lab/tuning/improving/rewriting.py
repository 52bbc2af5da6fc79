"""Rewriting what a judge is told, through GEPA, with the reviewers' reasons as its feedback."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from reflection.core.prompts import fill
from reflection.core.task import say
from reflection.critics.aspects import Aspects
from reflection.critics.critic import Critic, ModelCritic
from reflection.critics.critique import Critique
from reflection.errors import BadInput
from reflection.lab.tuning.improving import fitting
from reflection.lab.tuning.improving.existing_judges import ExistingJudges
from reflection.lab.tuning.improving.plan import reading_tokens
from reflection.lab.tuning.improving.search import WORDING, Proposal, Search
from reflection.lab.tuning.labels.rows import Labelled, Outcome
from reflection.text.phrases import counted, excerpt

T = TypeVar("T")
_TEXT = "text"
_MOST_ROUNDS = 60  # a round whose replies are all reused spends nothing
_SHOWN, _SHOWN_CHARS = 4, 1200


@dataclass(frozen=True)
class _Target:
    text: str
    is_prompt: bool
    changes: Callable[[str], dict[str, Any]]
    notes: Sequence[str] = ()


async def rewrite(search: Search) -> Proposal:
    await search.see(search.rows)
    target = _target(search)
    adapter = _Adapter(search, target, asyncio.get_running_loop())
    try:
        best, tried = await asyncio.to_thread(adapter.optimize)
    finally:
        adapter.abandon()
    notes = [f"It tried {counted(tried, 'rewrite')}."]
    if not tried:
        notes.append(
            "The budget was too small for one, or the critic already agrees with every label that it may learn from."
        )
    if best == target.text:
        return Proposal(notes=notes)
    return Proposal(target.changes(best), [*notes, *target.notes])


def _target(search: Search) -> _Target:
    """The recipe's own prompt or reworded template if it has one; else its guidance, which keeps quoted findings."""
    recipe = search.recipe

    def setting(critics: Sequence[Critic], owner: Critic, name: str) -> Callable[[str], dict[str, Any]]:
        return lambda text: {
            "critics": [{**dict(one), name: text} if one is owner else one for one in critics]
        }

    for critic in recipe.critics:
        if isinstance(critic, ModelCritic) and critic.prompt and not critic.observe:
            return _Target(critic.prompt, True, setting(recipe.critics, critic, "prompt"))
    by_odds = recipe.setup.method("judge") == "yes_no"
    if "judge" in recipe.templates and not by_odds:
        return _Target(
            recipe.templates["judge"], True, lambda text: {"templates": {**recipe.templates, "judge": text}}
        )
    critics, notes = list(recipe.critics), []
    if by_odds:  # there guidance is one more question, and can't cure the false fails of the others
        existing = ExistingJudges.of(recipe, search.rows, search.before)
        dropped = fitting.fit(search.good, {}, existing.droppable, existing.fixed).dropped
        if any(isinstance(critic, Aspects) for critic in existing.without(dropped)):
            critics, notes = existing.without(dropped), existing.notes(dropped)
    owner = next((critic for critic in critics if isinstance(critic, Aspects) and not critic.observe), None)
    if owner is None:
        critics = [*(critic for critic in critics if critic.name != "critique"), owner := Critique()]
    return _Target(
        owner.guide or WORDING["first_guidance"], False, setting(critics, owner, "guidance"), notes
    )


class _Adapter:
    """GEPA is synchronous, so it runs on a thread and hands each call back to the event loop."""

    propose_new_texts = None  # GEPA's own

    def __init__(self, search: Search, target: _Target, loop: asyncio.AbstractEventLoop) -> None:
        self._search, self._target, self._loop = search, target, loop
        self._pending: Future[Any] | None = None
        self._fault: BaseException | None = None  # GEPA passes over those that it meets while it reflects
        self._rewrites, self._dearest_round, self._spent = 0, 0, 0
        counts = Counter(search.good)
        self._errors = {label: min(counts.values()) / count for label, count in counts.items()}

    def optimize(self) -> tuple[str, int]:
        from gepa.api import optimize

        search = self._search
        if sum(reading_tokens(row, search.recipe, "rewrite") for row in search.rows) * 2 > search.budget:
            return self._target.text, 0
        form = WORDING["rewrite_prompt" if self._target.is_prompt else "rewrite_guidance"]
        asked = fill(WORDING["rewrite"], form=fill(form, words="80" if search.is_small else "250"))
        adapter: Any = self
        result: Any = optimize(
            {_TEXT: self._target.text},
            list(search.rows),
            adapter=adapter,
            reflection_lm=self._reflect,
            reflection_prompt_template=asked,
            reflection_minibatch_size=_SHOWN,
            stop_callbacks=self._is_over,
            logger=self,
        )
        if self._fault:
            raise self._fault
        return result.candidates[result.best_idx][_TEXT], self._rewrites

    def abandon(self) -> None:
        self._fault = self._fault or InterruptedError()
        if self._pending:
            self._pending.cancel()

    def log(self, message: str) -> None:
        """GEPA would print."""

    def evaluate(self, batch: list[Labelled], candidate: dict[str, str], capture_traces: bool = False) -> Any:
        from gepa.core.adapter import EvaluationBatch

        changes = self._target.changes(candidate[_TEXT])
        try:
            self._search.recipe.edited(changes)
        except BadInput as error:  # the rewrite lost a placeholder
            outcomes = [Outcome(problem=str(error))] * len(batch)
        else:
            self._search.progress.text = f"Judging with rewrite {self._rewrites}"
            outcomes = self._wait(self._search.judge(changes, batch))
        judged = list(zip(batch, outcomes, strict=True))
        scores = [1 - self._errors[bool(r.good)] * (not o.decided or o.passed != r.good) for r, o in judged]
        return EvaluationBatch([None] * len(batch), scores, judged if capture_traces else None)

    def make_reflective_dataset(self, candidate: object, batch: Any, components: object) -> Mapping[str, Any]:
        return {_TEXT: [_feedback(row, outcome) for row, outcome in batch.trajectories]}

    def _reflect(self, prompt: Any) -> str:
        self._rewrites += 1
        self._search.progress.text = f"Writing rewrite {self._rewrites}"
        return self._wait(self._search.propose([say("user", prompt)], 250)).reply

    def _is_over(self, gepa_state: Any) -> bool:
        """Before a round that might not fit in the budget."""
        spent = self._search.spent
        self._dearest_round, self._spent = max(self._dearest_round, spent - self._spent), spent
        return bool(self._fault) or gepa_state.i >= _MOST_ROUNDS or self._dearest_round > self._search.left

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        if self._fault:
            work.close()
            raise self._fault
        self._pending = pending = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return pending.result()
        except Exception as fault:
            self._fault = self._fault or fault
            raise


def _feedback(row: Labelled, outcome: Outcome) -> dict[str, str]:
    findings = outcome.draft.open_findings if outcome.draft else []
    said = {"passes": "Accepted.", "fails": "Rejected."}.get(outcome.status, "Its reply could not be read.")
    return {
        "Request": excerpt(row.sample.task, _SHOWN_CHARS),
        "Reply": excerpt(row.sample.answer, _SHOWN_CHARS),
        "Judge": excerpt(" ".join([said, *(finding.problem for _, finding in findings[:2])]), _SHOWN_CHARS),
        "Reviewer": excerpt(f"{'Accepted' if row.good else 'Rejected'}. {row.reason}", _SHOWN_CHARS),
    }
