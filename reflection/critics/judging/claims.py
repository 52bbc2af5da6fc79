"""A draft's statements judged against passages: all in one call, or each by a true/false question."""

import json
from collections.abc import Sequence
from typing import Any, get_args

import regex

from reflection.core.verdict import Claim, ClaimStatus, Finding, Passage, Reading, numbered
from reflection.critics.judging import schemas, yes_no
from reflection.critics.judging.case import Case
from reflection.critics.judging.reading import read, read_object
from reflection.documents.search_terms import query_terms
from reflection.errors import ModelError
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice
from reflection.recipes.style import Style
from reflection.text.words import words

_NO_CLAIM = "no claim"
_CONTRADICTED_AT_MOST = 25
_LEAST_TRUTH = 1 / 3  # a small judge gives a true statement in other words about even odds
_FIX = "Say only what the source says."
_NEGATION = regex.compile(
    r"(?<=\bcan)(?:not|['’]t)\b|(?<!\bwo)n['’]t\b| (?:not|never)\b(?! only| just)", regex.I
)
_PLEASANTRY = regex.compile(
    r"(?:hi|hello|dear|thanks|thank you|sorry|(?:best|kind) regards|(?:please )?let (?:me|us) know|i hope)\b",
    regex.I,
)


async def judge_together(
    case: Case, model: ModelChoice, statements: Sequence[str], passages: Sequence[Passage]
) -> None:
    lines = "\n".join(f"{number}. {text}" for number, text in enumerate(statements, 1))
    listed = numbered(passages, case.style)
    await case.judge(
        ["claims"],
        model,
        case.fill(case.template("grounding"), passages=listed, statements=lines),
        lambda reply: {"claims": _read(reply, statements, passages)},
        _schema(len(statements), len(passages), case.style),
        "evidence",
    )


async def judge_each(
    case: Case, model: ModelChoice, statements: Sequence[str], passages: Sequence[Passage]
) -> None:
    """Code picks each statement's passage, and the judge sees those two alone."""
    if case.has("claims"):
        return None
    claims, findings = [], []
    for statement in filter(_is_claim, statements):
        passage = _passage_for(case, statement, passages)
        try:
            holds = passage is not None and await _holds(case, model, statement, passage)
        except ModelError as error:
            return case.fail(["claims"], error)
        if holds is None:
            return case.record("claims", Reading(reason="The judge answered neither true nor false."))
        status: ClaimStatus = "supported" if holds else "contradicted" if passage else "not covered"
        claims.append(Claim(quote=statement, status=status, passage=passage))
        if not holds:
            problem = "The passage does not bear this out." if passage else "The documents do not say this."
            findings.append(Finding(quote=statement, problem=problem, fix=_FIX, passage=passage))
    return case.record("claims", _summed_up(claims, findings, "true or false"), "evidence")


def _is_claim(statement: str) -> bool:
    is_pleasantry = (
        _PLEASANTRY.match(statement) and len(words(statement)) <= 10 and not regex.search(r"\d", statement)
    )
    return not (is_pleasantry or statement.endswith(("?", "？")))


def _passage_for(case: Case, statement: str, passages: Sequence[Passage]) -> Passage | None:
    """The one with most of its terms. One shared term is enough only in a passage about the question."""
    terms, asked = set(query_terms(statement)), case.run.started.passages
    fits = [
        (len(terms & set(query_terms(p.text))) + (p in asked[:1]) + (p in asked) / 2, p) for p in passages
    ]
    fit, best = max(fits, key=lambda pair: pair[0])
    return best if fit >= 2 or (len(terms) < 2 and best in asked) else None


async def _holds(case: Case, model: ModelChoice, statement: str, passage: Passage) -> bool | None:
    async def truth(text: str) -> float | None:
        prompt = prompts.fill(case.template("true_false"), passages=passage.text, statements=text)
        answer = await yes_no.ask(case, "claims", model, prompt, ("True", "False"))
        return answer.yes if answer else None

    if (stated := await truth(statement)) is None:
        return None
    opposite = _NEGATION.sub("", statement, count=1)
    if stated < _LEAST_TRUTH or opposite == statement:
        return stated >= _LEAST_TRUTH
    # A small judge overlooks “not”. So a denial needs twice the odds of the same words without it.
    other = await truth(opposite)
    return None if other is None else stated * (1 - other) > 2 * other * (1 - stated)


def _schema(statements: int, passages: int, style: Style) -> schemas.Schema:
    entry = schemas.record(
        passage={"type": "integer", "enum": list(range(1 if style.bounded else 0, passages + 1))},
        status={"type": "string", "enum": [*get_args(ClaimStatus), _NO_CLAIM]},
        **({"fix": {"type": "string"}} if style.trusts_advice else {}),
    )
    return schemas.record(**{str(number): entry for number in range(1, statements + 1)})


def _read(reply: str, statements: Sequence[str], passages: Sequence[Passage]) -> Reading:
    given = read_object(reply) or {}
    entries = [given.get(str(number)) for number in range(1, len(statements) + 1)]
    if not any(entries) and (plain := read(reply)).score is not None:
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
        return Reading(reason="The judge found no claim in the answer to check.")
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
            f"The judge cited passage {json.dumps(cited)}, which does not exist, so nothing supports this."
        )
        return Claim(quote=statement, status="not covered"), problem
    problem = "The documents say otherwise." if status == "contradicted" else ""
    return Claim(quote=statement, status=status, passage=passage), problem
