"""Replies in JSON: one verdict, or one for each aspect."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.reading.objects import Found, find_objects
from reflection.critics.judging.reading.prose import read_scores
from reflection.critics.judging.reading.score_notation import (
    Labelled,
    Score,
    Unreadable,
    labelled_scores,
    parse_score,
)
from reflection.text.encoding import storable

Fields = dict[str, Any]

_SCORE = ("score", "overallscore", "finalscore", "rating")
_REASON = ("reason", "reasoning", "explanation", "rationale", "feedback", "critique", "comment")
_FINDINGS = ("findings", "finding", "issues", "problems")
_NAME = ("aspect", "name", "criterion")
_QUOTE = ("quote", "excerpt")
_PROBLEM = ("problem", "issue", "description", "finding", "text", "reason")
_FIX = ("fix", "suggestion", "correction")
_NOTHING = {"", "none", "na", "null", "noissues", "noissuesfound", "nofindings", "noproblems"}


def read_verdict(text: str) -> Reading:
    return _whole(text, find_objects(text))


def read_closing_verdict(text: str) -> Reading | None:
    """The verdict of a text reply that is, or ends in, JSON: a user's own prompt may ask for that."""
    try:
        found = find_objects(text)
    except Unreadable:
        if re.match(r"(?:```\w*\s*)?\{\s*\"", text):
            raise
        return None
    if not found or text[found[-1].end :].strip("`] \r\n"):
        return None
    lead = re.sub(r"```\w*\s*$", "", text[: found[-1].start])
    verdicts = list(_verdicts(found[-1].value))
    is_own = not lead.strip("[ \r\n") or any(_is_explained(verdict) for verdict in verdicts)
    return _whole(text, found) if verdicts and is_own else None


def read_aspects(text: str, aspects: Sequence[str]) -> dict[str, Reading]:
    found = find_objects(text)
    readings = {}
    scores = labelled_scores(_without(text, found), aspects)
    for aspect in aspects:
        verdicts = [verdict for item in found for verdict in _under(item.value, _key(aspect))]
        labelled = [score for score in scores if _is_about(score, aspect)]
        try:
            if verdicts:
                readings[aspect] = _agreed(verdicts)
            elif labelled:
                readings[aspect] = read_scores(text, labelled)
        except Unreadable as fault:
            readings[aspect] = Unreadable(f'Under "{aspect}": {fault}').reading
    if not readings:
        return _shared(_whole(text, found), aspects)
    return _without_repeats({aspect: readings.get(aspect) or _missing(aspect) for aspect in aspects}, text)


def _shared(reading: Reading, aspects: Sequence[str]) -> dict[str, Reading]:
    if len(aspects) > 1:
        reading = reading.model_copy(update={"read_as": f"{reading.read_as}, one verdict for every aspect"})
    rest = reading.model_copy(update={"findings": ()})
    return {aspect: reading if aspect == aspects[0] else rest for aspect in aspects}


def _without_repeats(readings: dict[str, Reading], text: str) -> dict[str, Reading]:
    """Prose that fails several aspects is one finding, not one for each."""
    repeats = [name for name, reading in readings.items() if reading.findings == (Finding(problem=text),)]
    return readings | {name: readings[name].model_copy(update={"findings": ()}) for name in repeats[1:]}


def _missing(aspect: str) -> Reading:
    return Unreadable(f'The reply had no verdict for "{aspect}". Give it a score from 1 to 5.').reading


def _is_about(score: Labelled, aspect: str) -> bool:
    name = score.heading if score.rank == "score" else score.label
    return _key(name) in (_key(aspect), _key(aspect) + "score")


def _whole(text: str, found: list[Found]) -> Reading:
    # A bare {"score": 5} inside a sentence, or beside a full verdict, is quoted from the draft.
    candidates = [(item, verdict) for item in found for verdict in _verdicts(item.value)]
    verdicts = [verdict for _, verdict in candidates if _is_explained(verdict)]
    verdicts += [
        verdict
        for item, verdict in candidates
        if not _is_explained(verdict) and not item.in_sentence and (not verdicts or _opens_line(text, item))
    ]
    scores = labelled_scores(_without(text, found))
    if verdicts:
        reading = _agreed(verdicts)
        if any(score.rank != "part" and score.score.value != reading.score for score in scores):
            raise Unreadable("The JSON and the text around it gave different scores. Send only the JSON.")
        return reading
    if scores:
        return read_scores(text, scores)
    if found:
        raise Unreadable('The JSON had no "score". Add "score": a whole number from 1 to 5.')
    raise Unreadable("The reply held no JSON object and no score. Send only the JSON that was asked for.")


def _opens_line(text: str, item: Found) -> bool:
    return not text[: item.start].rpartition("\n")[2].strip()


def _without(text: str, found: list[Found]) -> str:
    starts = [0, *(item.end for item in found)]
    ends = [*(item.start for item in found), len(text)]
    return "…".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name


def _fields(value: Fields) -> Fields:
    return {_key(str(name)): child for name, child in value.items()}


def _get(fields: Fields, names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if name in fields), None)


def _is_explained(verdict: Fields) -> bool:
    return any(name in verdict for name in (*_REASON, *_FINDINGS))


def _verdicts(value: object) -> Iterator[Fields]:
    """The outermost objects that have a score, through any wrappers."""
    if isinstance(value, list):
        for child in value:
            yield from _verdicts(child)
    elif isinstance(value, dict):
        fields = _fields(value)
        if any(name in fields for name in _SCORE):
            yield fields
        else:
            yield from _verdicts([child for name, child in fields.items() if name not in _FINDINGS])


def _under(value: object, aspect: str) -> Iterator[Fields]:
    """What the reply says of one aspect: under its name as a key, or in an object that names it."""
    if isinstance(value, list):
        for child in value:
            yield from _under(child, aspect)
    elif isinstance(value, dict):
        fields = _fields(value)
        if _key(_text(_get(fields, _NAME))) == aspect:
            yield from list(_verdicts(value)) or [fields]
            return
        for name, child in fields.items():
            if name not in (aspect, f"{aspect}score"):
                if name not in _FINDINGS:
                    yield from _under(child, aspect)
            elif isinstance(child, dict | list):
                yield from list(_verdicts(child)) or [{}]
            elif isinstance(child, int | float) or (isinstance(child, str) and child[:1].isdigit()):
                yield {"score": child, "reason": _get(fields, _REASON)}


def _agreed(verdicts: list[Fields]) -> Reading:
    scores = [_score(_get(verdict, _SCORE)) for verdict in verdicts]
    if len({score.value for score in scores}) > 1:
        raise Unreadable("The reply held verdicts that disagree. Send exactly one.")
    findings = (finding for verdict in verdicts for finding in _findings(_get(verdict, _FINDINGS)))
    return Reading(
        score=scores[0].value,
        shown=scores[0].shown,
        reason=next(filter(None, (_text(_get(verdict, _REASON)) for verdict in verdicts)), ""),
        findings=tuple(dict.fromkeys(findings)),
        read_as="JSON",
    )


def _score(value: object) -> Score:
    if value is None:
        raise Unreadable('The JSON had no "score". Add "score": a whole number from 1 to 5.')
    if isinstance(value, str):
        return parse_score(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Unreadable('"score" was not one number. Give a whole number from 1 to 5.')
    if not 1 <= value <= 5:
        raise Unreadable('"score" was out of range. Give a whole number from 1 to 5.')
    return Score(round((value - 1) * 25, 6), f"{value:g}/5")


def _findings(value: object) -> Iterator[Finding]:
    for item in value if isinstance(value, list) else [value]:
        fields = _fields(item) if isinstance(item, dict) else {"problem": item}
        quote, problem, fix = (_text(_get(fields, names)) for names in (_QUOTE, _PROBLEM, _FIX))
        if not any(name in fields for name in (*_QUOTE, *_PROBLEM, *_FIX)):
            problem = _text(list(fields.values()))
        if _key(problem) not in _NOTHING or _key(fix) not in _NOTHING:
            yield Finding(quote=quote, problem=problem, fix=fix)


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        return " ".join(filter(None, map(_text, value.values() if isinstance(value, dict) else value)))
    if value is None or isinstance(value, bool):
        return ""
    # JSON can spell a lone surrogate, which no database or page can hold.
    return storable(str(value)).strip()
