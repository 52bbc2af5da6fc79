"""Missing parts: the critic is asked about each part of the request. In doubt it has to quote, and code checks that."""

import math
from collections.abc import Sequence

from reflection.core import prompts
from reflection.core.events import Message
from reflection.core.task import say
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criterion
from reflection.critics.methods import questions
from reflection.critics.methods.method import Instructions
from reflection.evidence.documents.search_terms import query_terms
from reflection.models.request import Request
from reflection.text.words import find_quote

_QUOTE_TOKENS = 16  # the opening of a quote is proof enough
_COPIED = 0.6  # the share of a loose quote's terms that must be in the draft


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    [criterion], parts = criteria, case.setup.plan.parts if case.setup.plan else ()
    missing = [part for part in parts if not await _is_met(case, criterion.name, part)]
    reading = Reading(
        score=100 * (len(parts) - len(missing)) / len(parts),
        shown=f"{len(parts) - len(missing)} of {len(parts)} met",
        reason=f"Asked about each: {' '.join(parts)}",
        findings=tuple(
            Finding(problem=f"Nothing in it meets this: {part}", fix=f"Also cover this: {part}")
            for part in missing
        ),
        read_as="the odds for each part, and in doubt a quote that code looks for",
    )
    case.record(criterion.name, reading, mark=100)


async def _is_met(case: Case, aspect: str, part: str) -> bool:
    """A quote alone misleads: a small model finds none in a terse answer, and any at all in a fluent one."""
    found = await questions.ask_narrow(case, aspect, f'Does the reply cover "{part}"?')
    if found > (case.setup.threshold("part", "narrow_judge", "yes_no_narrow") or 0):
        return True
    lowest = case.setup.threshold("quoted part", "narrow_judge", "yes_no_narrow") or -math.inf
    return found >= lowest and bool(await _meeting(case, aspect, part))


async def _meeting(case: Case, aspect: str, part: str) -> str:
    template = case.setup.template("quote")
    opening = case.setup.primed(
        "quoting", lambda reply, point: prompts.fill(template, response=reply, aspect=point)
    )
    return await quoted(case, aspect, [*opening, say("user", case.fill(template, aspect=part))], part)


async def quoted(case: Case, aspect: str, messages: Sequence[Message], asked: str = "") -> str:
    """The words that the critic copies, if they really are the draft's. It may weave in those that it was `asked`."""
    call = await case.ask(aspect, Request(messages), _QUOTE_TOKENS)
    quote = call.reply.strip().partition("\n")[0].strip('"“” ')
    if "NONE" in quote:
        return ""
    if span := find_quote(case.draft.text, quote):
        return case.draft.text[slice(*span)]
    terms = query_terms(quote)[: -1 if call.cut else None]
    own, drafted = set(terms) - set(query_terms(asked)) or set(terms), set(query_terms(case.draft.text))
    return quote if own and len(own & drafted) >= _COPIED * len(own) else ""
