"""Replies in plain text: a labelled score, APPROVED, or YES and NO."""

import re
from collections.abc import Sequence

from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.reading.judge_words import HEDGE, NO, UNSPACED_HEDGE, VERDICT, YES
from reflection.critics.judging.reading.score_notation import Labelled, choose, labelled_scores, plain

USUAL_MARK = 75
NOT_APPROVED = 50

# ICU's sentences run on past "Fine. approved" and know no Thai sentence ends, so these are by punctuation.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\.)\s|(?<=[。!।])|\n|(?<=[\u0e00-\u0e7f]) (?=approved)")
_RUNS_ON = re.compile(rf"(:|\b(?:not|be|never)|n't)\n+|({UNSPACED_HEDGE}) (?=approved)")
_DECORATION = r"[^\w?…~❌✗✘🚫]*"
_APPROVED = re.compile(
    rf"(?:(?P<label>[^:]{{1,60}}):|(?:final )?{VERDICT} (?:[-–—=]|is) )?{_DECORATION}approved{_DECORATION}"
)
_HEDGED = re.compile(rf"\b{HEDGE}\b|{UNSPACED_HEDGE} ?$")
_REFUSED = re.compile(r"(?:^|: ?)\W{0,3}(?:not approved|rejected|approved ?[:?] ?(?:no|false))\b")
_TITLE = re.compile(rf"(?:final )?(?:{VERDICT}|review|critique|evaluation)")

_ANSWER = re.compile(
    rf"\W*(?:(?:(?:final )?{VERDICT}|violat\w+|yes ?(?:/|or) ?no|답변?|回答|答案)\)? ?[:?\n]\W*)?"
    rf"(?:(?P<yes>{YES})|{NO})"
    r"(?: ?(?:$|[\n.,:;!()。、–—…]|- |[^\w\s/?'-])"
    r"| (?:it|this|the|there|because|violations?(?= ?(?:$|[\n.!])| (?:found|detected|of)))\b"
    r"|(?<=yes) (?!and\b|or\b)| (?!doubt|one\b|way\b)(?-i:(?<=NO )(?=[A-Z][a-z]|I |[^\x00-\x7f])))",
    re.IGNORECASE,
)


def read_feedback(text: str) -> Reading:
    if scores := labelled_scores(text):
        return read_scores(text, scores)
    if _approves(text):
        return Reading(score=100, shown="approved", reason=text, read_as="the word APPROVED")
    return Reading(
        score=NOT_APPROVED,
        shown="not approved",
        reason=text,
        findings=(Finding(problem=text),),
        read_as="feedback with no score and no APPROVED",
    )


def read_scores(text: str, scores: Sequence[Labelled]) -> Reading:
    score, how = choose(scores)
    findings = (Finding(problem=text),) if score.value < USUAL_MARK else ()
    return Reading(score=score.value, shown=score.shown, reason=text, findings=findings, read_as=how)


def read_yes_no(text: str) -> Reading | None:
    """None unless the reply opens with YES or NO, and has no score that outranks it."""
    answer = _ANSWER.match(plain(text)[:200])
    if answer is None or any(score.rank != "part" for score in labelled_scores(text)):
        return None
    if answer["yes"]:
        findings = (Finding(problem=text),)
        return Reading(score=0, shown="violated", reason=text, findings=findings, read_as="a leading YES")
    return Reading(score=100, shown="kept", reason=text, read_as="a leading NO")


def _approves(text: str) -> bool:
    joined = _RUNS_ON.sub(lambda match: f"{match[1]} " if match[1] else match[2], plain(text).lower())
    parts = (part.strip() for part in _SENTENCE_END.split(joined))
    said = [part for part in parts if re.search(r"[\w…]", part) and not _TITLE.fullmatch(part)]
    if not said or any(_REFUSED.search(sentence) for sentence in said):
        return False
    matches = (_APPROVED.fullmatch(sentence) for sentence in (said[0], said[-1]))
    return any(match and not _HEDGED.search(match["label"] or "") for match in matches)
