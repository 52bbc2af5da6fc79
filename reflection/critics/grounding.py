"""Judges a draft against the user's documents: its claims by a model, and its figures by code."""

import asyncio
from collections.abc import Sequence
from itertools import pairwise

from reflection.checks.worker import Unfinished
from reflection.core.task import say
from reflection.core.verdict import Passage, Reading, numbered
from reflection.critics.critic import ModelCritic
from reflection.critics.judging import claims
from reflection.critics.judging.case import Case
from reflection.critics.judging.restating import read_own
from reflection.critics.judging.setup import Setup
from reflection.evidence.relevance import for_task
from reflection.models.profiles import profiles
from reflection.text.words import sentence_spans, words


class Grounding(ModelCritic):
    label = "My documents"
    help = "Checks each claim and figure against your documents or the given context, and cites the passage."
    place = 7
    needs_documents = True
    placeholders = ("passages",)

    name: str = "grounding"

    def aspect_names(self, setup: Setup) -> list[str]:
        return ["figures", "claims"]

    def templates_in_use(self, setup: Setup) -> list[str]:
        method = self.method(self.own_setup(setup))
        own = {"own_prompt": ["restate"], "yes_no": ["true_false", "courtesy"]}
        return ["ask_again", *own.get(method, ["grounding"])]

    def method(self, setup: Setup) -> str:
        return "own_prompt" if self.prompt else setup.method("grounding")

    async def critique(self, case: Case) -> None:
        one_by_one = self.method(case.setup) == "yes_no"
        # A small model can't take many statements in one prompt.
        limits = profiles()["standard"].style if one_by_one else case.style
        statements = _statements(case.draft.text, limits.statements)
        passages = await asyncio.to_thread(_passages, case, statements, limits.more_passages)
        if case.caller.checks_figures and not case.has("figures"):
            case.record("figures", await _figures(case, passages), "code", mark=100)
        if not passages and not (one_by_one and claims.whole_source(case)):
            case.record(
                "claims", Reading(reason="No passage in the documents bears on this question or answer.")
            )
            return
        if own := self.prompt:
            prompt = say("user", case.fill(own, passages=numbered(passages, case.style.cites)))
            await case.judge(
                ["claims"],
                [prompt],
                lambda talk: read_own(case, "claims", talk, own, self.read_as),
                source="evidence",
            )
        else:
            with case.or_unscored("claims"):
                await (claims.judge_each if one_by_one else claims.judge_together)(case, statements, passages)


def _statements(text: str, most: int) -> list[str]:
    """Cut by code, so that every part of the draft is judged and every quote is real."""
    ends = [0]
    for start, end in sentence_spans(text):
        if any(word.isalpha() for word in words(text[start:end])):  # a bare number belongs to what follows
            ends.append(end)
    size = max(1, -(-(len(ends) - 1) // most))
    cuts = [0, *ends[size:-1:size], len(text)]
    return [text[start:end].strip() for start, end in pairwise(cuts)]


def _passages(case: Case, statements: Sequence[str], extra: int) -> list[Passage]:
    """Those that came with the question or were found for it, then the best one for each statement."""
    kit = case.caller.kit
    fits = sum(len(passage.text) for passage in kit.given) <= case.style.source_chars
    found = [*(kit.given if fits else for_task(case.task, kit.search, case.style.passages)), *case.passages]
    more = (passage for statement in statements for passage in kit.search(statement, 1))
    return list(dict.fromkeys([*found, *more]))[: len(found) + extra]


async def _figures(case: Case, likely: Sequence[Passage]) -> Reading:
    from reflection.checks.figures import as_reading, checked_in_time

    kit, draft, question = case.caller.kit, case.draft.text, case.task.conversation
    try:
        stated = await checked_in_time(draft, question, list(dict.fromkeys([*kit.passages, *likely])), likely)
    except Unfinished as why:
        return Reading(reason=str(why))
    return await asyncio.to_thread(as_reading, stated, draft, question, likely, kit.search)
