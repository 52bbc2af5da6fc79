"""A draft's statements judged against passages: all in one call, or each by a true/false question."""

import json
import math
from collections.abc import Sequence
from typing import Any, get_args

from reflection.core import prompts
from reflection.core.events import Message
from reflection.core.task import say
from reflection.core.verdict import Claim, ClaimStatus, Finding, Passage, Reading, numbered
from reflection.critics.judging import odds, schemas
from reflection.critics.judging.case import Case
from reflection.critics.judging.json_objects import read_object
from reflection.critics.judging.reading import read_scored
from reflection.evidence.documents.search_terms import query_terms
from reflection.evidence.relevance import most_about
from reflection.models.profiles import Style
from reflection.text.words import words

_NO_CLAIM = "no claim"
_CONTRADICTED_AT_MOST = 25
_PASSAGES_A_CLAIM = 3
_COURTESY_WORDS, _CLEAR_ODDS = 15, 1
_CHOICES = ("True", "False")
_FIX = "Say only what the source says."


async def judge_together(case: Case, statements: Sequence[str], passages: Sequence[Passage]) -> None:
    lines = "\n".join(f"{number}. {text}" for number, text in enumerate(statements, 1))
    listed = numbered(passages, case.style.cites)
    prompt = case.fill(case.setup.template("grounding"), passages=listed, statements=lines)

    async def read(talk: Sequence[Message]) -> dict[str, Reading]:
        return {"claims": _read(talk[-1]["content"], statements, passages)}

    schema = _schema(len(statements), len(passages), case.style)
    await case.judge(["claims"], [say("user", prompt)], read, schema, "evidence")


async def judge_each(case: Case, statements: Sequence[str], passages: Sequence[Passage]) -> None:
    """Each statement is judged beside the whole source, or if that is long, beside the passages nearest it."""
    if case.has("claims"):
        return None
    threshold = case.setup.threshold("claims", "true_false")
    whole = whole_source(case)
    claims, findings, answers = [], [], []
    for statement in (one for one in statements if not one.endswith(("?", "？"))):
        nearest = _nearest(case, statement, whole or passages)
        found = [*nearest, *case.caller.kit.search(statement, _PASSAGES_A_CLAIM)]
        passage, answer = most_about(statement, found) if nearest else None, None
        if source := whole or nearest:
            if (truth := await _truth(case, statement, source)) is None:
                return case.record("claims", Reading(reason="The critic answered neither true nor false."))
            answer = odds.Answer(truth, threshold)
        holds = bool(answer and answer.chance >= 0.5)
        if not holds and await _is_courtesy(case, statement):
            continue
        answers += [answer] if answer else []
        status: ClaimStatus = "supported" if holds else "contradicted" if passage else "not covered"
        claims.append(Claim(quote=statement, status=status, passage=passage))
        if not holds:
            problem = "The documents do not bear this out." if passage else "The documents do not say this."
            findings.append(Finding(quote=statement, problem=problem, fix=_FIX, passage=passage))
    weakest = min(answers, key=lambda answer: answer.odds, default=odds.Answer(math.inf))
    reading = _summed_up(claims, findings, weakest.read_as(_CHOICES))
    lowest = weakest.odds if weakest.weighted else None
    return case.record("claims", reading.model_copy(update={"odds": lowest}), "evidence")


def whole_source(case: Case) -> Sequence[Passage]:
    """Every passage of the documents, or none if they are too long for one prompt."""
    passages = case.caller.kit.passages
    return passages if sum(len(passage.text) for passage in passages) <= case.style.source_chars else ()


def _nearest(case: Case, statement: str, passages: Sequence[Passage]) -> list[Passage]:
    """Those with most of its terms. One shared term is enough only in a passage about the question."""
    terms, asked = set(query_terms(statement)), case.passages
    fits = {
        p: len(terms & set(query_terms(p.text))) + (p in asked[:1]) + (p in asked) / 2
        for p in (*passages, *case.caller.kit.search(statement, _PASSAGES_A_CLAIM))
    }
    near = (p for p, fit in fits.items() if fit >= 2 or (len(terms) < 2 and p in asked))
    return sorted(near, key=lambda p: -fits[p])[:_PASSAGES_A_CLAIM]


async def _truth(case: Case, statement: str, source: Sequence[Passage]) -> float | None:
    in_order = sorted(source, key=lambda passage: (passage.file, passage.number))
    text = "\n\n".join(passage.text for passage in in_order)
    prompt = prompts.fill(case.setup.template("true_false"), passages=text, statements=statement)
    return await odds.ask(case, "claims", [say("user", prompt)], _CHOICES)


async def _is_courtesy(case: Case, statement: str) -> bool:
    if len(words(statement)) > _COURTESY_WORDS or any(map(str.isdigit, statement)):
        return False
    asked = [*case.setup.primed("courtesy", str), say("user", statement)]
    return (await odds.ask(case, "claims", asked, ("Social", "Claim")) or 0) > _CLEAR_ODDS


def _schema(statements: int, passages: int, style: Style) -> schemas.Schema:
    entry = schemas.record(
        passage={"type": "integer", "enum": list(range(1 if style.brief else 0, passages + 1))},
        status={"type": "string", "enum": [*get_args(ClaimStatus), _NO_CLAIM]},
        **({"fix": {"type": "string"}} if style.trusts_advice else {}),
    )
    return schemas.record(**{str(number): entry for number in range(1, statements + 1)})


def _read(reply: str, statements: Sequence[str], passages: Sequence[Passage]) -> Reading:
    given = read_object(reply) or {}
    entries = [given.get(str(number)) for number in range(1, len(statements) + 1)]
    if not any(entries) and (plain := read_scored(reply)).score is not None:
        return plain
    claims, findings = [], []
    for number, (statement, entry) in enumerate(zip(statements, entries, strict=True), 1):
        status = str(entry.get("status")).lower().replace("_", " ") if isinstance(entry, dict) else ""
        if status == _NO_CLAIM:
            continue
        if not isinstance(entry, dict) or status not in get_args(ClaimStatus):
            return Reading(reason=f'The reply has no status under "{number}"; give one for every statement.')
        claim, problem = _claim(statement, status, entry.get("passage"), passages)
        claims.append(claim)
        if problem:
            fix = str(entry.get("fix") or _FIX)
            findings.append(Finding(quote=statement, problem=problem, fix=fix, passage=claim.passage))
    return _summed_up(claims, findings, "JSON")


def _summed_up(claims: Sequence[Claim], findings: Sequence[Finding], read_as: str) -> Reading:
    if not claims:
        return Reading(reason="The critic found no claim in the answer to check.")
    supported = sum(claim.status == "supported" for claim in claims)
    score = 100 * supported / len(claims)
    if any(claim.status == "contradicted" for claim in claims):
        score = min(score, _CONTRADICTED_AT_MOST)
    shown = f"{supported} of {len(claims)} supported"
    return Reading(score=score, shown=shown, findings=tuple(findings), claims=tuple(claims), read_as=read_as)


def _claim(statement: str, status: Any, cited: Any, passages: Sequence[Passage]) -> tuple[Claim, str]:
    """The claim, and its problem if it has one. Only a passage that exists can support or contradict."""
    passage = {str(number): passage for number, passage in enumerate(passages, 1)}.get(str(cited))
    if status == "not covered":
        return Claim(quote=statement, status=status, passage=passage), "The documents do not say this."
    if passage is None:
        problem = (
            f"The critic cited passage {json.dumps(cited)}, which does not exist, so nothing supports this."
        )
        return Claim(quote=statement, status="not covered"), problem
    problem = "The documents say otherwise." if status == "contradicted" else ""
    return Claim(quote=statement, status=status, passage=passage), problem
