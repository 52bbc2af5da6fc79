"""Asking a model for a rule from a reviewer's reason, and for a reason where the reviewer gave none."""

import json

from rapidfuzz.fuzz import token_set_ratio

from reflection.core.events import Message
from reflection.core.prompts import fill
from reflection.core.task import say
from reflection.critics.judging import schemas
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.json_objects import read_object
from reflection.lab.tuning.improving.search import WORDING, Search
from reflection.lab.tuning.labels.rows import Labelled
from reflection.models.profiles import profiles
from reflection.text.phrases import excerpt

_PARTS = {"name": 40, "question": 140, "fix": 140}
_APPROVED_SHOWN = 3
_REPLY_CHARS, _REASON_CHARS = 1200, 600


async def rule_for(search: Search, row: Labelled) -> Criterion | None:
    """Which answer fails is left open: the judge's replies will tell. None if the reply holds no rule."""
    reason = excerpt(row.reason or await _reason_for(search, row), _REASON_CHARS)
    messages = [say("system", WORDING["rule"])]
    for example in WORDING["examples"]:
        given = fill(WORDING["reason_given"], reason=example["reason"])
        messages += [say("user", given), _said(example["rule"])]
    # Shown the reply, a small model asks about that one reply.
    asked = WORDING["reason_given" if search.is_small else "beside_reply"]
    rejected = excerpt(row.sample.answer, _REPLY_CHARS)
    messages.append(say("user", fill(asked, reason=reason, response=rejected)))
    name, question, fix = await _parts(search, messages, "name", "question", "fix")
    return Criterion(name=excerpt(name or question, 60), question=question, fix=fix) if question else None


async def worded(search: Search, rule: Criterion) -> Criterion:
    """With a name and a fix that agree with the answer on which it fails."""
    words = WORDING[f"fails_on_{rule.fails_on}"]
    messages = [say("system", words["task"])]
    for question, example in words["examples"].items():
        messages += [say("user", question), _said(example)]
    fix, name = await _parts(search, [*messages, say("user", rule.question)], "fix", "name")
    return rule.model_copy(update={"name": excerpt(name, 60) or rule.name, "fix": fix})


async def _parts(search: Search, messages: list[Message], *parts: str) -> list[str]:
    style = profiles()["small" if search.is_small else "standard"].style
    schema = schemas.record(**{part: schemas.text(style, _PARTS[part]) for part in parts})
    given = read_object((await search.propose(messages, 120, schema)).reply) or {}
    return [excerpt(text, 400) if isinstance(text := given.get(part), str) else "" for part in parts]


async def _reason_for(search: Search, row: Labelled) -> str:
    """Beside the approved answers that are most like it, as they differ from it in the least."""

    def likeness(other: Labelled) -> tuple[bool, float]:
        return other.sample.task == row.sample.task, token_set_ratio(other.sample.answer, row.sample.answer)

    nearest = sorted((other for other in search.rows if other.good), key=likeness, reverse=True)
    approved = "\n".join(f"- {excerpt(one.sample.answer, _REPLY_CHARS)}" for one in nearest[:_APPROVED_SHOWN])
    rejected = excerpt(row.sample.answer, _REPLY_CHARS)
    asked = fill(WORDING["find_reason"], approved=approved, response=rejected)
    return (await search.propose([say("user", asked)], 50)).reply


def _said(rule: dict[str, str]) -> Message:
    return say("assistant", json.dumps(rule, ensure_ascii=False))
