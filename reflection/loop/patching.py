"""Mending a draft in part: the writer writes only what the checks ask for, and code puts it in place.

A small model that is asked for the whole answer again often copies its draft or makes new faults. One sentence
it gets right more often, and code keeps that sentence only if the checks say that it helps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reflection.checks import kind_of
from reflection.checks.kind import Mend
from reflection.core import prompts
from reflection.core.events import Message, Slot
from reflection.core.task import say
from reflection.core.verdict import Finding
from reflection.critics.checks import Check, Checks
from reflection.loop import feedback
from reflection.loop.caller import Caller
from reflection.models.request import Request
from reflection.text.words import sentence_spans, words

_TRIES = 2
_MOST_SENTENCES = 12
_SENTENCE_TOKENS = 120
_A_SENTENCE = " One more sentence has about as many words as this one has here."


async def patch(caller: Caller, iteration: int) -> str | None:
    """The best draft, mended. None if it has a fault that no patch mends, or if no patch helped."""
    run = caller.journal.run
    base = feedback.base_draft(run, iteration)
    critic = next((c for c in run.recipe.critics if isinstance(c, Checks) and not c.observe), None)
    if not (base and critic) or "```" in base.text:
        return None
    named = zip(critic.aspect_names(run.recipe.setup), critic.checks, strict=True)
    checks = {(critic.name, name): check for name, check in named if check.kind != "python"}
    mendable = {aspect for aspect, check in checks.items() if kind_of(check.kind).mend}
    if any((verdict.critic, verdict.aspect) not in mendable for verdict in base.failing):
        return None
    patcher = _Patcher(caller, Slot(iteration), list(checks.values()))
    text = base.text
    for step in (patcher.redo_from_fault, patcher.add_sentence, patcher.rewrite_sentences):
        text = await step(text)
    return None if any(text == draft.text for draft in run.drafts) else text


@dataclass(frozen=True)
class _Patcher:
    """Each step returns the text with its kind of fault mended, or as it was."""

    caller: Caller
    slot: Slot
    checks: Sequence[Check]

    async def redo_from_fault(self, text: str) -> str:
        """All that follows a fault such as a wrong sum may rest on it."""
        wrong = (await self._findings(text, "redo"))[:1]
        if not wrong:
            return text
        at = text.index(wrong[0].quote)
        kept = text[: next(start for start, end in sentence_spans(text) if at < end)]
        if not kept.strip():
            return text
        messages = self._going_on(kept, "patch_rest", wrong)
        return await self._first_gain(text, messages, lambda reply: _joined(kept, reply), short=False)

    async def add_sentence(self, text: str) -> str:
        missing = await self._findings(text, "add")
        if not missing or not await self._has_room(text):
            return text
        messages = self._going_on(text, "patch_add", missing)
        return await self._first_gain(
            text, messages, lambda reply: _joined(text.rstrip() + _gap(text), reply)
        )

    async def rewrite_sentences(self, text: str) -> str:
        if not await self._findings(text, "rewrite"):
            return text
        faulty = [
            span for span in sentence_spans(text) if await self._findings(text[slice(*span)], "rewrite")
        ]
        for start, end in reversed(faulty) if len(faulty) <= _MOST_SENTENCES else ():
            text = await self._rewrite(text, start, end)
        return text

    async def _rewrite(self, text: str, start: int, end: int) -> str:
        recipe, old = self.caller.journal.run.recipe, text[start:end]
        fixes = " ".join(finding.fix for finding in await self._findings(old, "rewrite"))
        request = prompts.fill(recipe.template("patch_sentence"), sentence=old, critique=fixes)
        messages = [say("user", request)]
        if recipe.writer_style.brief:
            messages.insert(0, say("system", recipe.template("brief_writer")))
        for _ in range(_TRIES):
            new = _dressed_like(old, await self._ask(messages, short=True))
            if _stands_in_for(old, new) and not await self._findings(new, "rewrite"):
                mended = text[:start] + new + text[end:]
                if min(await self._changes(text, mended)) >= 0:
                    return mended
        return text

    def _going_on(self, kept: str, template: str, findings: Sequence[Finding]) -> list[Message]:
        run = self.caller.journal.run
        opening, task = feedback.opening_and_task(run)
        critique = "\n".join(f"- {finding.fix}" for finding in findings)
        request = prompts.fill(run.recipe.template(template), critique=critique)
        return [*opening, say("user", task), say("assistant", kept.strip()), say("user", request)]

    async def _first_gain(
        self, text: str, messages: list[Message], build: Callable[[str], str | None], *, short: bool = True
    ) -> str:
        for _ in range(_TRIES):
            if mended := build(await self._ask(messages, short=short)):
                changes = await self._changes(text, mended)
                if min(changes) >= 0 and max(changes) > 0:
                    return mended
        return text

    async def _ask(self, messages: list[Message], *, short: bool) -> str:
        recipe = self.caller.journal.run.recipe
        model = recipe.writer_style.capped(recipe.writer, _SENTENCE_TOKENS) if short else recipe.writer
        call = await self.caller.ask(self.slot, model, Request(messages))
        return "" if call.cut else call.reply.strip()

    async def _has_room(self, text: str) -> bool:
        closed = [check for check in self.checks if kind_of(check.kind).leaves_no_room]
        return min(await self._changes(text, text + _A_SENTENCE, closed), default=0) >= 0

    async def _findings(self, text: str, mend: Mend) -> list[Finding]:
        chosen = [check for check in self.checks if kind_of(check.kind).mend == mend]
        return [finding for check in chosen for finding in (await check.measure(text)).findings]

    async def _changes(self, old: str, new: str, only: Sequence[Check] | None = None) -> list[float]:
        """How each check's score moves."""

        async def score(check: Check, text: str) -> float:
            return (await check.measure(text)).score or 0

        chosen = self.checks if only is None else only
        return [await score(check, new) - await score(check, old) for check in chosen]


def _gap(text: str) -> str:
    """The space before the last sentence: prose goes on in its line, a list or a poem in the next."""
    spans = sentence_spans(text)
    gap = text[spans[-2][1] : spans[-1][0]] if len(spans) > 1 else " "
    return " " if gap.strip() else gap


def _joined(kept: str, reply: str) -> str | None:
    """None if the writer wrote nothing new, or began again."""
    added = reply.removeprefix(kept.strip()).strip()
    first = next((kept[start:end] for start, end in sentence_spans(kept)), kept)
    return kept + added if added and first not in added else None


def _dressed_like(old: str, reply: str) -> str:
    """The reply without quote marks of its own, and with the old sentence's bullet."""
    if reply.startswith('"') and reply.endswith('"') and not old.startswith('"'):
        reply = reply[1:-1]
    bullet = next((bullet for bullet in ("* ", "- ") if old.startswith(bullet)), "")
    return bullet + reply.removeprefix(bullet)


def _stands_in_for(old: str, new: str) -> bool:
    """A check is easily met by saying nothing, or something else. Half of the old words have to stay."""
    before, after = ({word.casefold() for word in words(text)} for text in (old, new))
    return "\n" not in new and 2 * len(before & after) >= len(before) and len(new) <= 2 * len(old) + 20
