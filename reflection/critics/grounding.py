"""Judges a draft against the user's documents: its claims by a model, and its figures by code."""

import asyncio
import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, get_args

from reflection import prompts
from reflection.critic_settings import Grounding
from reflection.critics import schemas
from reflection.critics.case import Case
from reflection.critics.reading import read_json, read_object, read_text
from reflection.evidence.figures import Figure, figures, unsupported
from reflection.models.defaults import judge_model
from reflection.text import sentences, words
from reflection.verdict import Claim, ClaimStatus, Finding, Passage, Reading

_MAX_STATEMENTS = {False: 30, True: 4}  # by `brief`; a longer draft is judged in runs of sentences
_NO_CLAIM = "no claim"
_CONTRADICTED_AT_MOST = 25


async def critique(case: Case, critic: Grounding) -> None:
    statements = _statements(case.draft.text, _MAX_STATEMENTS[case.brief])
    passages = await asyncio.to_thread(_passages, case, statements)
    case.record("figures", _figures(case, passages), "code", mark=100)
    if not passages:
        case.record("claims", Reading(reason="No passage in the documents bears on this question or answer."))
        return
    model, listed = judge_model(case.run.recipe, critic.model), prompts.numbered(passages, case.brief)
    if critic.prompt:
        prompt = case.fill(critic.prompt, passages=listed)
        await case.judge(
            ["claims"], model, prompt, lambda reply: {"claims": read_text(reply)}, source="evidence"
        )
        return
    numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(statements, 1))
    prompt = case.fill(case.template("grounding"), passages=listed, statements=numbered)
    await case.judge(
        ["claims"],
        model,
        prompt,
        lambda reply: {"claims": _read(reply, statements, passages)},
        _schema(len(statements), len(passages), case.brief),
        "evidence",
    )


def _statements(text: str, most: int) -> list[str]:
    """Cut by code, so that every part of the draft is judged and every quote is real."""
    ends = [0]
    for sentence in sentences(text):
        end = text.index(sentence, ends[-1]) + len(sentence)
        if any(word.isalpha() for word in words(sentence)):  # a list's "1." belongs to what follows
            ends.append(end)
    size = max(1, -(-(len(ends) - 1) // most))
    cuts = [0, *ends[size:-1:size], len(text)]
    return [text[start:end].strip() for start, end in pairwise(cuts)]


def _passages(case: Case, statements: Sequence[str]) -> list[Passage]:
    """Those found for the question, then the best one for each statement."""
    found = list(case.run.started.passages)
    more = (passage for statement in statements for passage in case.caller.kit.search(statement, 1))
    return list(dict.fromkeys([*found, *more]))[: len(found) + (1 if case.brief else 10)]


def _figures(case: Case, passages: Sequence[Passage]) -> Reading:
    missing, total = unsupported(case.draft.text, [case.question, *(passage.text for passage in passages)])
    if not total:
        return Reading(score=100, shown="none stated", reason="The answer states no figure, date or amount.")
    findings = tuple(
        Finding(
            quote=figure.quote,
            problem=f'"{figure.quote}" is in neither the documents nor the question.',
            fix="Use only the figures that the source gives.",
            passage=_nearest(case, figure, passages),
        )
        for figure in missing
    )
    return Reading(
        score=100 * (total - len(missing)) / total,
        shown=f"{total - len(missing)} of {total} found",
        reason=" ".join(f.problem for f in findings) or "Every figure is in the documents or the question.",
        findings=findings,
    )


def _nearest(case: Case, wrong: Figure, passages: Sequence[Passage]) -> Passage | None:
    """The passage most likely to hold the right figure: the best match that has one of the same unit."""
    sentence = next((s for s in sentences(case.draft.text) if wrong.quote in s), "")
    found = case.caller.kit.search(f"{case.run.question} {sentence}", 10)
    ranked = [passage for passage in [*found, *passages] if passage in passages]
    alike = [
        passage for passage in ranked if any(figure.unit == wrong.unit for figure in figures(passage.text))
    ]
    return next(iter(alike or ranked), None)


def _schema(statements: int, passages: int, brief: bool) -> schemas.Schema:
    entry = schemas.record(
        passage={"type": "integer", "enum": list(range(1 if brief else 0, passages + 1))},
        status={"type": "string", "enum": [*get_args(ClaimStatus), _NO_CLAIM]},
        **({} if brief else {"fix": {"type": "string"}}),
    )
    return schemas.record(**{str(number): entry for number in range(1, statements + 1)})


def _read(reply: str, statements: Sequence[str], passages: Sequence[Passage]) -> Reading:
    given = read_object(reply) or {}
    entries = [given.get(str(number)) for number in range(1, len(statements) + 1)]
    if not any(entries) and (plain := read_json(reply)).score is not None:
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
            fix = str(entry.get("fix") or "Say only what the source says.")
            findings.append(Finding(quote=statement, problem=problem, fix=fix, passage=claim.passage))
    if not claims:
        return Reading(reason="The judge found no claim in the answer to check.")
    supported = sum(claim.status == "supported" for claim in claims)
    score = 100 * supported / len(claims)
    if any(claim.status == "contradicted" for claim in claims):
        score = min(score, _CONTRADICTED_AT_MOST)
    shown = f"{supported} of {len(claims)} supported"
    return Reading(score=score, shown=shown, findings=tuple(findings), claims=tuple(claims), read_as="JSON")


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
