"""Judges a draft against the user's documents: its claims by a model, and its figures by code."""

import asyncio
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from reflection.core.verdict import Passage, Reading, numbered
from reflection.critics.judging import claims
from reflection.critics.judging.case import Case
from reflection.models.defaults import judge_model
from reflection.recipes.critic_settings import Judge
from reflection.recipes.prompts import DRAFT, Template
from reflection.recipes.recipe import Recipe
from reflection.recipes.style import FULL
from reflection.text.words import sentence_spans, words


class Grounding(Judge):
    help = "Checks each claim and figure against your documents or the given context, and cites the passage."
    strategy = ("Check against my documents", "Each claim needs a source.")
    place = 7
    needs_documents = True
    placeholders = ("passages",)
    templates = (
        Template(
            "grounding", "Checks statements against passages.", (*DRAFT, "passages", "statements"), "scoring"
        ),
        Template("true_false", "Checks one statement against the source.", ("passages", "statements")),
    )

    name: Literal["grounding"] = "grounding"

    def aspect_names(self) -> list[str]:
        return ["figures", "claims"]

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        return ["ask_again", *(() if self.prompt else ["true_false" if recipe.yes_no else "grounding"])]

    async def critique(self, case: Case) -> None:
        one_by_one = bool(case.run.recipe.yes_no) and not self.prompt
        limits = FULL if one_by_one else case.style  # a small model can't take many in one prompt
        statements = _statements(case.draft.text, limits.statements)
        passages = await asyncio.to_thread(_passages, case, statements, limits.more_passages)
        if not case.has("figures"):
            case.record("figures", await asyncio.to_thread(_figures, case, passages), "code", mark=100)
        if not passages and not (one_by_one and claims.whole_source(case)):
            case.record(
                "claims", Reading(reason="No passage in the documents bears on this question or answer.")
            )
            return
        model = judge_model(case.run.recipe, self.model)
        if self.prompt:
            prompt = case.fill(self.prompt, passages=numbered(passages, case.style))
            await case.judge(
                ["claims"], model, prompt, lambda reply: {"claims": case.read(reply)}, source="evidence"
            )
        else:
            await (claims.judge_each if one_by_one else claims.judge_together)(
                case, model, statements, passages
            )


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
    found = [
        *(kit.given if fits else kit.search(case.run.question, case.style.passages)),
        *case.run.started.passages,
    ]
    more = (passage for statement in statements for passage in kit.search(statement, 1))
    return list(dict.fromkeys([*found, *more]))[: len(found) + extra]


def _figures(case: Case, likely: Sequence[Passage]) -> Reading:
    from reflection.checks.figures import measure_figures

    kit = case.caller.kit
    passages = list(dict.fromkeys([*kit.passages(), *likely]))
    return measure_figures(case.draft.text, case.conversation, passages, likely, kit.search)
