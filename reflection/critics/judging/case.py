"""What a critic works with: one draft, a way to ask a model, and a place for its verdicts."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from reflection.core.draft import Draft
from reflection.core.events import Judged, Message, Slot
from reflection.core.run import Run
from reflection.core.verdict import Reading, Source, Verdict
from reflection.critics.judging import own_answer, schemas
from reflection.critics.judging.reading import read as read_reply
from reflection.errors import ModelError
from reflection.models.request import Request, cut_off
from reflection.recipes import prompts, registry
from reflection.recipes.asked import USUAL, Asked
from reflection.recipes.critic_settings import Critic, Judge, ModelChoice
from reflection.recipes.style import Style

if TYPE_CHECKING:
    from reflection.models.caller import Caller

Reader = Callable[[str], Mapping[str, Reading]]


@dataclass(frozen=True)
class Case:
    caller: "Caller"
    draft: Draft
    critic: Critic

    @property
    def run(self) -> Run:
        return self.caller.journal.run

    @property
    def style(self) -> Style:
        return self.run.recipe.style

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for verdict in self.draft.verdicts if verdict.critic == self.critic.name]

    def has(self, aspect: str) -> bool:
        return any(verdict.aspect == aspect for verdict in self.verdicts)

    def slot(self, aspect: str) -> Slot:
        return Slot(self.draft.iteration, self.critic.name, aspect)

    def template(self, name: str) -> str:
        text, scale = self.run.recipe.template(name), self.asked().scale
        is_default = name not in self.run.recipe.templates and registry.templates()[name].scores
        return scale.reword(text) if scale and is_default else text

    def asked(self, **values: str) -> Asked:
        return self.critic.asked(self.run.recipe, **values) if isinstance(self.critic, Judge) else USUAL

    def read(self, reply: str, **values: str) -> Reading:
        return read_reply(reply, self.asked(**values))

    def verdict_schema(self, *, observe: bool) -> schemas.Schema:
        return schemas.verdict(self.style, observe, self.asked().scale)

    def fill(self, prompt: str, **values: str) -> str:
        return prompts.fill(prompt, question=self.question, response=self.draft.text, **values)

    @property
    def question(self) -> str:
        """All that a judge is told of the task."""
        return self.run.started.with_context(self.conversation, with_tools=True)

    @property
    def conversation(self) -> str:
        earlier = [f"{message['role']}: {message['content']}" for message in self.run.started.messages]
        return "\n\n".join([*earlier, f"user: {self.run.question}"]) if earlier else self.run.question

    def judge_prompt(self, task: str, **values: str) -> str:
        """A default prompt. What all of a draft's judges share comes first, so that prompt caches hit."""
        own_part = prompts.fill(self.template(task), **values)
        return self.fill(self.template("judge"), task="\n\n".join(filter(None, [self.guidance, own_part])))

    @property
    def guidance(self) -> str:
        return self.critic.guide and prompts.fill(self.template("guidance"), guidance=self.critic.guide)

    async def opening(self, model: ModelChoice) -> list[Message]:
        """What comes before a judge's prompt."""
        return (
            await own_answer.opening(self.caller, model) if self.critic.answers_first(self.run.recipe) else []
        )

    def record(self, aspect: str, reading: Reading, source: Source = "opinion", **more: Any) -> None:
        if self.has(aspect):
            return
        # One claim that is not supported fails them all, whatever the pass mark.
        mark = more.get("mark", 100 if reading.claims else self.critic.mark(self.run.recipe.pass_mark))
        facts = {
            "critic": self.critic.name,
            "aspect": aspect,
            "passed": reading.passes(mark),
            "mark": mark,
            "source": source,
            "blocking": self.critic.blocking,
            "observe": self.critic.observe,
        }
        verdict = Verdict(**{**dict(reading), **facts, **more})
        journal = self.caller.journal
        journal.add(Judged(**self.slot(aspect)._asdict(), attempt=journal.attempt, verdict=verdict))

    async def judge(
        self,
        aspects: list[str],
        model: ModelChoice,
        prompt: str | list[Message],
        read: Reader,
        schema: dict[str, Any] | None = None,
        source: Source = "opinion",
        vet: Callable[[Reading], Reading] = lambda reading: reading,
    ) -> None:
        """Get these verdicts from one call, asking once more if its reply can't be read."""
        slot = self.slot(aspects[0] if len(aspects) == 1 else "")
        messages: list[Message] = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        for last_try in (False, True):
            if all(map(self.has, aspects)):
                return
            try:
                request = Request([*await self.opening(model), *messages], schema)
                call = await self.caller.ask(slot, model, request)
            except ModelError as error:
                self.fail(aspects, error)
                return
            readings = (
                dict.fromkeys(aspects, Reading(reason=cut_off(call, "critic")))
                if call.cut
                else read(call.reply)
            )
            for aspect, reading in readings.items():
                if reading.score is not None or last_try:
                    self.record(aspect, vet(reading), source)
            problems = dict.fromkeys(reading.reason for reading in readings.values() if reading.score is None)
            problem = "it was cut off, so keep it shorter." if call.cut else " ".join(problems)
            messages = [
                *messages,
                {"role": "assistant", "content": call.reply.strip() or "(no reply)"},
                {"role": "user", "content": prompts.fill(self.template("ask_again"), problem=problem)},
            ]

    def fail(self, aspects: Iterable[str], error: ModelError) -> None:
        for aspect in aspects:
            self.record(aspect, Reading(reason=str(error)), fault="setup" if error.setup else "call")


async def together(jobs: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run all at once. If one raises or the run is stopped, none is left running."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
