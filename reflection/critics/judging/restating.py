"""Reading the reply to a user's own prompt. Code reads what is unmistakable, and the critic restates the rest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reflection.core.events import Judged, Message
from reflection.core.task import say
from reflection.core.verdict import Reading
from reflection.critics.judging import odds, schemas
from reflection.critics.judging.case import LEFT_OPEN, Case
from reflection.critics.judging.criteria import MAX_CRITERIA, MAX_NAME_CHARS
from reflection.critics.judging.json_objects import read_object
from reflection.critics.judging.reading import approved, as_feedback, not_approved, read_as_set, read_verdict
from reflection.critics.judging.reply_format import (
    APPROVED,
    USUAL_SCALE,
    ReplyFormat,
    StatedScore,
    is_alone,
    mentions,
    own_lines,
    plain,
    refuses,
    score_in,
)
from reflection.errors import ModelError
from reflection.models.request import Request

_CLEAR_ODDS = 3  # log odds; nearer to even, a small model is often wrong about what its own reply meant
_OPEN = "The reply does not show whether the draft passes. Set read_as, which says how to read it. It was: "


class Restated(NamedTuple):
    passes: bool
    aspects: dict[str, Reading]


async def read_own(
    case: Case, aspect: str, talk: Sequence[Message], prompt: str, read_as: str | None, *, split: bool = False
) -> dict[str, Reading]:
    """The verdict in the last message of `talk`. With `split`, one for each criterion that it marks."""
    reply, mark = talk[-1]["content"], case.pass_mark
    lines = own_lines(reply, case.draft.text)
    if read_as:
        decided: Reading | None = read_as_set(
            reply, ReplyFormat.parse(read_as), prompt, case.draft.text, mark
        )
    else:
        decided = _unmistakable(reply, lines, prompt)
    if decided and (decided.score is None or decided.passes(mark) or not case.caller.wants_reason()):
        return {aspect: decided}
    try:
        restated = await _restate(case, aspect, talk)
    except ModelError:
        if not (decided := decided or _last_line(lines, mark)):
            raise
        restated = None  # the failed call is on record
    if decided is None:
        if not case.setup.profile.trusted:
            decided = await _settled_by_odds(case, aspect, talk, lines, restated)
        else:
            decided = _decision(restated, lines, mark) if restated else _last_line(lines, mark)
        if decided is None:
            return {aspect: Reading(reason=_OPEN + reply, read_as=LEFT_OPEN)}
    whole = as_feedback(decided, reply, mark)
    agrees = restated and restated.passes == whole.passes(mark)
    if not restated or not (agrees or case.setup.profile.trusted):
        return {aspect: whole}
    # A small model makes up criteria that its reply never named.
    is_faithful = case.setup.profile.trusted or all(
        name.casefold() in reply.casefold() for name in restated.aspects
    )
    return _itemised(aspect, whole, restated.aspects, mark, split and bool(agrees) and is_faithful)


def _unmistakable(reply: str, lines: list[str], prompt: str) -> Reading | None:
    if len(lines) == 1 and is_alone(APPROVED, lines[0]):
        return approved(APPROVED).model_copy(update={"reason": reply})
    if refuses(APPROVED, lines):
        return as_feedback(not_approved("a refusal"), reply, 0)
    if APPROVED in prompt and not mentions(APPROVED, reply):
        return as_feedback(not_approved(f"feedback without the word {APPROVED}"), reply, 0)
    score = _last_score(lines)
    if score and not score.top and score.value > 10 and not re.search(r"\d", prompt):
        return Reading(reason=_OPEN + reply, read_as=LEFT_OPEN)  # nobody named a scale for it
    return None


async def _restate(case: Case, aspect: str, talk: Sequence[Message]) -> Restated | None:
    judged = (event for event in case.caller.journal.all(Judged) if event.critic == case.critic)
    earlier = {event.aspect.casefold(): event.aspect for event in judged}
    request = Request([*talk, say("user", case.setup.template("restate"))], schemas.restatement(case.style))
    call = await case.ask(aspect, request)
    given = read_object(call.reply) or {}
    listed = given.get("aspects", [])
    if call.cut or not isinstance(given.get("passes"), bool) or not isinstance(listed, list):
        return None
    aspects: dict[str, Reading] = {}
    for item in listed[:MAX_CRITERIA]:
        if not isinstance(item, dict) or (reading := read_verdict({**item, "name": None})).score is None:
            return None
        if reading.score == 100 and not case.setup.profile.trusted:  # there its findings are praise
            reading = reading.model_copy(update={"findings": ()})
        name = plain(str(item.get("name") or aspect))[:MAX_NAME_CHARS]
        name = earlier.setdefault(name.casefold(), name)  # one line on the chart, however it is spelt
        aspects[name] = _weakest([reading, aspects.get(name, reading)])
    return Restated(given["passes"], aspects)


def _decision(restated: Restated, lines: list[str], pass_mark: float) -> Reading:
    parts, score = list(restated.aspects.values()), _last_score(lines)
    is_approval = restated.passes and not score and mentions(APPROVED, " ".join(lines))
    plainly = approved(APPROVED) if restated.passes else not_approved("")
    whole = plainly if is_approval or not parts else _weakest(parts)
    is_overall = len(parts) < 2 or sum(score_in(line) is not None for line in lines) in (1, len(parts) + 1)
    if is_overall and score and score.top and (own := score.read(USUAL_SCALE)).score is not None:
        # The reply's own score is finer, so it stands where the two agree, or where it fails from either end.
        agrees = any(abs((part.score or 0) - own.score) <= 25 for part in parts or [whole])
        if agrees or max(own.score, 100 - own.score) < pass_mark:
            whole = own
    return whole.model_copy(update={"read_as": "restated by the critic", "refused": not restated.passes})


async def _settled_by_odds(
    case: Case, aspect: str, talk: Sequence[Message], lines: list[str], restated: Restated | None
) -> Reading | None:
    """A small model may say which end of a scale or which label is good. It can't make a mention a pass."""
    if mentions(APPROVED, talk[-1]["content"]) and (stands := _last_line(lines, case.pass_mark)):
        return stands
    for template in ("good_or_bad", "good_or_bad_again"):
        question = say("user", case.setup.template(template))
        if (good := await odds.ask(case, aspect, [*talk, question], ("Good", "Bad"))) is not None:
            break
    if good is None or abs(good) <= _CLEAR_ODDS or (good > 0 and mentions(APPROVED, talk[-1]["content"])):
        return None
    if good < 0:
        return not_approved("restated by the critic")
    return _decision(restated, lines, case.pass_mark) if restated and restated.passes else None


def _last_line(lines: list[str], pass_mark: float) -> Reading | None:
    """The asked word alone on the last line stands, unless a score speaks against it."""
    scores = (score.read(USUAL_SCALE) for score in map(score_in, lines) if score)
    stands = lines and is_alone(APPROVED, lines[-1]) and all(score.passes(pass_mark) for score in scores)
    return approved(APPROVED) if stands else None


def _last_score(lines: list[str]) -> StatedScore | None:
    return score_in(lines[-1]) if lines else None


def _weakest(readings: Sequence[Reading]) -> Reading:
    findings = tuple(dict.fromkeys(finding for reading in readings for finding in reading.findings))
    return min(readings, key=lambda reading: reading.score or 0).model_copy(update={"findings": findings})


def _itemised(
    aspect: str, whole: Reading, parts: dict[str, Reading], pass_mark: float, split: bool
) -> dict[str, Reading]:
    """The decision with the restated findings, or spread over the restated aspects. It is never changed."""
    passes, lowest = whole.passes(pass_mark), _weakest([*parts.values()] or [whole])
    # Where the whole passes though a part would not, a verdict for each part would overrule the critic.
    if not split or len(parts) < 2 or (passes and not lowest.passes(pass_mark)):
        return {aspect: whole.model_copy(update={"findings": lowest.findings or whole.findings})}
    first = min(parts, key=lambda name: parts[name].score or 0)
    readings = {
        name: part.model_copy(
            update={
                "read_as": "restated by the critic",
                "refused": not passes and (bool(part.findings) or name == first),
            }
        )
        for name, part in parts.items()
    }
    told = {"reason": whole.reason, "findings": parts[first].findings if lowest.findings else whole.findings}
    return readings | {first: readings[first].model_copy(update=told)}
