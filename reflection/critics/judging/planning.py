"""What a request calls for. The critic works that out once a run, with no draft in view."""

from reflection.core.events import Call, Planned, RequestKind, Slot
from reflection.core.task import say
from reflection.critics.judging import odds
from reflection.critics.judging.case import Case
from reflection.evidence.documents.search_terms import query_terms
from reflection.models.request import Request

PLAN = "plan"  # stands as the critic of these calls
_KINDS: dict[str, RequestKind] = {"Fact": "fact", "Math": "calculation", "Writing": "writing"}
# Shown a bare request, a small model answers it.
_TURNS = {
    "request_kind": "{}",
    "request_parts": 'Split this: "{}"',
    "request_needs": 'What does an excellent reply to this do? "{}"',
}
_SURE: dict[RequestKind, float] = {"fact": 0.8, "calculation": 0.55, "writing": 0.55}
_MOST_CHARS = 700  # of a request: a small model reads slowly, and what is asked stands at an end
_MOST_PARTS, _MOST_NEEDS = 6, 3
_OWN_WORDS = 0.75
_LIST_TOKENS = 60


async def plan(case: Case) -> Planned:
    if planned := case.caller.journal.all(Planned):
        return planned[0]
    kind = await request_kind(case)
    needs = await _requirements(case) if case.setup.polish and kind in ("writing", "open") else ()
    made = Planned(critic=PLAN, request=kind, parts=await _parts(case), requirements=needs)
    case.caller.journal.add(made)
    return made


async def request_kind(case: Case) -> RequestKind:
    """In doubt it is open, which assumes the least."""
    call = await _ask(case, "request_kind", 1)
    return next((kind for word, kind in _KINDS.items() if odds.weight(call, word) >= _SURE[kind]), "open")


async def _requirements(case: Case) -> tuple[str, ...]:
    """None from a reply in paragraphs or in quotes: there a small model has answered the request instead."""
    call = await _ask(case, "request_needs", _LIST_TOKENS)
    reply = call.reply.strip()
    return () if "\n\n" in reply or reply.startswith(('"', "“")) else tuple(_lines(call)[:_MOST_NEEDS])


async def _parts(case: Case) -> tuple[str, ...]:
    """Only those in the request's own words: a small model also answers a request, or adds to it."""
    if len(case.task.question) > _MOST_CHARS:
        return ()
    asked = set(query_terms(case.task.question))
    terms = {line: query_terms(line) for line in _lines(await _ask(case, "request_parts", _LIST_TOKENS))}
    parts = [
        line
        for line, own in terms.items()
        if own and sum(term in asked for term in own) >= _OWN_WORDS * len(own)
    ]
    return tuple(parts[:_MOST_PARTS]) if len(parts) > 1 else ()


def _lines(call: Call) -> list[str]:
    lines = [line.lstrip("-*•0123456789.) ").strip() for line in call.reply.splitlines()]
    return [
        line for line in dict.fromkeys(lines[:-1] if call.cut else lines) if line and not line.endswith(":")
    ]


async def _ask(case: Case, template: str, tokens: int) -> Call:
    asked, half = case.task.question, _MOST_CHARS // 2
    asked = asked if len(asked) <= _MOST_CHARS else f"{asked[:half]} … {asked[-half:]}"
    turn = _TURNS[template].format
    request = Request([*case.setup.primed(template, turn), say("user", turn(asked))], odds=tokens == 1)
    return await case.caller.once(
        Slot(0, PLAN, template), case.style.capped(case.setup.model, tokens), request
    )
