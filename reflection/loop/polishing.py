"""A pass means that no fault was found. Polishing asks what would be better, and keeps only a clear winner."""

import math
import re
from typing import NamedTuple

from reflection.core import prompts
from reflection.core.draft import POLISH, Draft
from reflection.core.events import Compared, Noted, Suggested
from reflection.core.task import say
from reflection.core.verdict import Finding
from reflection.critics.judging import odds, planning, schemas
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.json_objects import read_object
from reflection.critics.judging.reading import read_findings
from reflection.critics.methods import invention
from reflection.errors import ModelError
from reflection.models.request import Request
from reflection.text.words import quoted_from, words

_SUGGESTION_TOKENS = 90
_MOST_SUGGESTIONS = 3
_NUMBERED = re.compile(r"^(?:\d[.)]|[-*•]) ", re.MULTILINE)
_UNFITTED_MARGIN = 9  # in log odds over both orders
_MOST_GROWTH, _FREE_WORDS = 1.5, 20  # a small model prefers the longer answer, whatever it is told


class Preference(NamedTuple):
    margin: float  # for the challenger; infinite where the critic gives no odds
    reason: str = ""


async def suggest(case: Case) -> None:
    """Record what would make the draft better. Findings of its passing verdicts save the call."""
    if case.draft.suggestions is not None:
        return
    found = [finding for verdict in case.draft.counted for finding in verdict.findings]
    try:
        is_sum = case.setup.profile.plans and await planning.request_kind(case) == "calculation"
        if not (found or is_sum):
            found = await _ask_for_suggestions(case)
    except ModelError as error:
        if not case.draft.passed:
            return  # it was asked early, and is asked again if the draft passes
        case.caller.journal.add(not_polished(str(error)))
    case.caller.journal.add(Suggested(iteration=case.draft.iteration, critic=POLISH, findings=tuple(found)))


def not_polished(error: str) -> Noted:
    return Noted(aspect=POLISH, text=f"The answer passed, but could not be polished. {error}")


async def _ask_for_suggestions(case: Case) -> list[Finding]:
    messages = [say("user", case.fill(case.setup.template("suggest")))]
    if not case.style.brief:
        schema = schemas.record(findings=schemas.findings(case.style, _MOST_SUGGESTIONS))
        given = read_object((await case.ask("suggestions", Request(messages, schema))).reply) or {}
        return list(read_findings(given.get("findings")))[:_MOST_SUGGESTIONS]
    call = await case.ask("suggestions", Request(messages), _SUGGESTION_TOKENS)
    points = [
        " ".join(point.replace("**", "").split())
        for point in _NUMBERED.split(call.reply)[1:] or [call.reply]
        if point.strip()
    ]
    points = points[:-1] if call.cut and len(points) > 1 else points
    return [Finding(quote=quoted_from(case.draft.text, point), problem=point) for point in points[:2]]


async def compare(case: Case, base: Draft, first: Draft) -> None:
    """Record whether the case's draft takes the place of `base`. `first` is the draft that polishing began from."""
    draft, margin, won = case.draft, None, False
    try:
        if not (why := await _disqualified(case, base, first)):
            preference = await prefer(case, base.text, draft.text)
            needed = case.setup.threshold("comparison", "compare") or _UNFITTED_MARGIN
            won, margin = (
                preference.margin >= needed,
                preference.margin if math.isfinite(preference.margin) else None,
            )
            why = preference.reason or _in_words(preference.margin, needed, base, draft)
    except ModelError as error:
        why = f"The two could not be compared: {error}"
    case.caller.journal.add(
        Compared(
            iteration=draft.iteration, critic=POLISH, against=base.iteration, won=won, why=why, margin=margin
        )
    )


async def _disqualified(case: Case, base: Draft, first: Draft) -> str:
    draft = case.draft
    if not draft.passed:
        failed = ", ".join(f"“{verdict.aspect}”" for verdict in draft.counted if not verdict.passed)
        return f"It did not pass on {failed}."
    if draft.text.split() == base.text.split():
        return "The writer changed nothing."
    before, now = len(words(first.text)), len(words(draft.text))
    if case.style.brief and now > max(before * _MOST_GROWTH, before + _FREE_WORDS):
        return f"It grew from {before} to {now} words."
    if case.style.brief and "```" in base.text and "```" not in draft.text:
        return "It leaves out the code."
    added = [finding for finding in await invention.new_figures(case) if finding.quote not in base.text]
    return added[0].problem if added and await planning.request_kind(case) == "writing" else ""


async def prefer(case: Case, holder: str, challenger: str) -> Preference:
    """Asked in both orders, as a model leans to one place."""
    by_odds = case.setup.profile.method == "yes_no"
    one, other = await together(
        [
            _ask(case, "second", holder, challenger, ("B", "A"), by_odds),
            _ask(case, "first", challenger, holder, ("A", "B"), by_odds),
        ]
    )
    if math.isfinite(one.margin) and math.isfinite(other.margin) and by_odds:
        return Preference(one.margin + other.margin)
    return one if one.margin == other.margin else Preference(0)


async def _ask(
    case: Case, place: str, first: str, second: str, choices: tuple[str, str], by_odds: bool
) -> Preference:
    aspect = f"comparison, shown {place}"
    template = prompts.wording("compare", case.setup.templates, brief=by_odds)
    messages = [
        say("user", prompts.fill_sealed(template, question=case.question, first=first, second=second))
    ]
    if by_odds:
        # A small model mostly opens with "Reply". Asking again is slow, so the letters count however unlikely.
        call = await case.ask(aspect, Request(messages, odds=True), 1)
        return Preference(odds.read(call, choices, least=0) or 0)
    schema = schemas.record(
        reason=schemas.text(case.style, 160), better={"type": "string", "enum": ["A", "B", "tie"]}
    )
    given = read_object((await case.ask(aspect, Request(messages, schema))).reply) or {}
    margin = {choices[0]: math.inf, choices[1]: -math.inf}.get(str(given.get("better")).strip().upper(), 0)
    return Preference(margin, "".join(finding.problem for finding in read_findings(given.get("reason"))))


def _in_words(margin: float, needed: float, base: Draft, draft: Draft) -> str:
    if abs(margin) >= needed:
        return f"Shown both in either order, the critic clearly preferred draft {(draft if margin > 0 else base).iteration}."
    return "Shown both in either order, the critic preferred neither clearly."
