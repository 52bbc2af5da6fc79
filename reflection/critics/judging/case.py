"""What a critic works with: one draft, a way to ask a model, and a place for its verdicts."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from reflection.core import prompts
from reflection.core.draft import Draft
from reflection.core.events import OWN_ANSWER, Call, Judged, Message, Slot
from reflection.core.task import Task, say
from reflection.core.verdict import Passage, Reading, Source, Verdict, numbered
from reflection.critics.judging.setup import Setup
from reflection.errors import ModelError
from reflection.models.profiles import Style
from reflection.models.request import Calls, Request, cut_off

T = TypeVar("T")
LEFT_OPEN = "left open"  # how an unscored reply was read, if asking for it again would not help
_OWN_ANSWER_TOKENS = 400
# Takes the conversation, whose last message is the reply, and gives a reading for each aspect.
Reader = Callable[[Sequence[Message]], Awaitable[Mapping[str, Reading]]]


@dataclass(frozen=True)
class Case:
    caller: Calls
    task: Task
    passages: Sequence[Passage]  # found for the question
    draft: Draft
    setup: Setup
    critic: str
    pass_mark: float
    blocking: bool
    observe: bool

    @property
    def style(self) -> Style:
        return self.setup.profile.style

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for verdict in self.draft.verdicts if verdict.critic == self.critic]

    @property
    def question(self) -> str:
        """All that a critic is told of the task."""
        return self.task.with_context(self.task.conversation, with_tools=True)

    def has(self, aspect: str) -> bool:
        return any(verdict.aspect == aspect for verdict in self.verdicts)

    def slot(self, aspect: str) -> Slot:
        return Slot(self.draft.iteration, self.critic, aspect)

    def fill(self, prompt: str, **values: str) -> str:
        return prompts.fill_sealed(prompt, question=self.question, response=self.draft.text, **values)

    async def ask(self, aspect: str, request: Request, tokens: int | None = None) -> Call:
        """`tokens` caps the reply of a small model."""
        model = self.style.capped(self.setup.model, tokens) if tokens else self.setup.model
        return await self.caller.ask(self.slot(aspect), model, request)

    async def own_answer(self, system: str | None = None, number: int = 0) -> list[Message]:
        """The question and the critic's own answer, which it gives once a run, with no draft in view."""
        setup, asked = self.setup, self.task.with_context(self.task.question, with_tools=True)
        if self.passages:
            passages = numbered(self.passages, self.style.cites)
            asked = prompts.fill(setup.template("passages"), passages=passages, question=asked)
        messages = [
            say("system", system or setup.template("own_answer")),
            *self.task.messages,
            say("user", asked),
        ]
        slot, model = (
            Slot(0, OWN_ANSWER, (setup.model.model or "") + (f" #{number + 1}" if number else "")),
            self.style.capped(setup.model, _OWN_ANSWER_TOKENS),
        )
        answer = (await self.caller.once(slot, model, Request(messages))).reply.strip()
        return [*messages, say("assistant", answer)] if answer else []

    def record(self, aspect: str, reading: Reading, source: Source = "opinion", **more: Any) -> None:
        if self.has(aspect):
            return
        # One claim that is not supported fails them all, whatever the pass mark.
        mark = more.get("mark", 100 if reading.claims else self.pass_mark)
        facts = {
            "critic": self.critic,
            "aspect": aspect,
            "passed": reading.passes(mark),
            "mark": mark,
            "source": source,
            "blocking": self.blocking,
            "observe": self.observe,
        }
        verdict = Verdict(**{**vars(reading), **facts, **more})
        journal = self.caller.journal
        journal.add(Judged(**self.slot(aspect)._asdict(), attempt=journal.attempt, verdict=verdict))

    async def judge(
        self,
        aspects: Sequence[str],
        messages: Sequence[Message],
        read: Reader,
        schema: dict[str, Any] | None = None,
        source: Source = "opinion",
        *,
        answer_first: bool = False,
    ) -> None:
        """Get these verdicts from one call, asking once more if its reply can't be read."""
        if all(map(self.has, aspects)):
            return
        with self.or_unscored(*aspects):
            messages = [*(await self.own_answer() if answer_first else ()), *messages]
            for last_try in (False, True):
                call = await self.ask(aspects[0] if len(aspects) == 1 else "", Request(messages, schema))
                messages = [*messages, say("assistant", call.reply.strip() or "(no reply)")]
                if call.cut or not call.reply.strip():
                    reason = cut_off(call, "critic") if call.cut else "The reply was empty."
                    readings: Mapping[str, Reading] = dict.fromkeys(aspects, Reading(reason=reason))
                else:
                    readings = await read(messages)
                problems = []
                for aspect, reading in readings.items():
                    if last_try or reading.score is not None or reading.read_as == LEFT_OPEN:
                        self.record(aspect, reading, source)
                    elif not self.has(aspect):
                        problems.append("it was cut off, so keep it shorter." if call.cut else reading.reason)
                if not problems:
                    return
                messages.append(self.ask_again(" ".join(dict.fromkeys(problems))))

    def ask_again(self, problem: str) -> Message:
        return say("user", prompts.fill(self.setup.template("ask_again"), problem=problem))

    @contextmanager
    def or_unscored(self, *aspects: str, **more: Any) -> Iterator[None]:
        """If a call inside fails for good, these verdicts are unscored, and say why."""
        try:
            yield
        except ModelError as error:
            for aspect in aspects:
                self.record(
                    aspect, Reading(reason=str(error)), fault="setup" if error.setup else "call", **more
                )


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run all at once. If one raises or the run is stopped, none is left running."""
    waiting, tasks = deque(jobs), []
    if len(waiting) == 1:
        return [await waiting[0]]
    try:
        async with asyncio.TaskGroup() as group:
            while waiting:
                tasks.append(group.create_task(waiting.popleft()))
                await asyncio.sleep(0)  # so that this job's call is sent before the next one is built
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        for job in waiting:
            job.close()
    return [task.result() for task in tasks]
