"""Reading a reply whose format is known. Nothing here raises: an unreadable reply has no score, and a reason."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.json_objects import Unreadable, own_objects
from reflection.critics.judging.reply_format import (
    APPROVED,
    NOT_APPROVED,
    USUAL_SCALE,
    ReplyFormat,
    Scale,
    StatedScore,
    is_alone,
    own_lines,
    plain,
    refuses,
    score_in,
    sentences,
)
from reflection.text.encoding import storable

_YES_OR_NO = re.compile(r"\W*(?:(?:answer|verdict): ?)?(yes|no)(?: ?[.,:;!()–—]| -|$)", re.IGNORECASE)


def read_scored(reply: str, scale: Scale = USUAL_SCALE, pass_mark: float = 75, draft: str = "") -> Reading:
    """A verdict in JSON, or a text whose first or last line is a score."""
    try:
        verdicts = [read_verdict(_unwrapped(value), scale) for value in own_objects(reply)]
    except Unreadable as fault:
        return Reading(reason=str(fault))
    lines = own_lines(reply, draft)
    if verdicts:
        stated = [score for line in lines[-1:] if '"' not in line and (score := score_in(line))]
        if len({one.score for one in (*verdicts, *(score.read(scale) for score in stated))}) > 1:
            return Reading(reason="The reply gave scores that disagree. Give one overall score.")
        reading = verdicts[0]
    else:
        reading = as_feedback(_score_of_text(lines, scale, pass_mark), reply, pass_mark)
    return reading.model_copy(update={"refused": True}) if refuses(APPROVED, lines) else reading


def read_aspects(reply: str, aspects: Sequence[str], scale: Scale = USUAL_SCALE) -> dict[str, Reading]:
    """A reply that was asked to hold a verdict under each aspect's name."""
    try:
        given = [item for value in own_objects(reply) for item in _by_name(value)]
    except Unreadable as fault:
        return dict.fromkeys(aspects, Reading(reason=str(fault)))
    if not given:
        given = [(score.label, score) for score in map(score_in, own_lines(reply)) if score]
    found = {
        aspect: [read_verdict(value, scale) for name, value in given if _key(name) == _key(aspect)]
        for aspect in aspects
    }
    if any(found.values()):
        return {aspect: _the_one(aspect, readings) for aspect, readings in found.items()}
    return shared(read_scored(reply, scale), aspects)


def shared(whole: Reading, aspects: Sequence[str]) -> dict[str, Reading]:
    """One verdict for all the aspects. Its findings are listed once."""
    if len(aspects) > 1 and whole.score is not None:
        whole = whole.model_copy(update={"read_as": f"{whole.read_as}, one verdict for every aspect"})
    return {**dict.fromkeys(aspects, whole.model_copy(update={"findings": ()})), aspects[0]: whole}


def read_verdict(given: object, scale: Scale = USUAL_SCALE) -> Reading:
    """An object with a `score`, and perhaps a `reason` and `findings`; or a bare score."""
    if isinstance(given, StatedScore):
        return given.read(scale)
    fields = _lower(given) if isinstance(given, Mapping) else {"score": given}
    value = fields.get("score", fields.get("rating"))
    if isinstance(value, list):
        return Reading(reason="The reply gave scores that disagree. Give one overall score.")
    top = f"/{fields['max_score']}" if "max_score" in fields else ""
    if not (score := score_in(plain(f"{value}{top}"))):
        return Reading(reason=f'The reply had no "score" that is a number. Give a score from {scale}.')
    reading = score.read(scale)
    if reading.score is None:
        return reading
    told = {
        "reason": _text(fields.get("reason"))
        or " ".join(_text(v) for v in fields.values() if v is not value and isinstance(v, str)),
        "findings": read_findings(fields.get("findings")),
        "read_as": f"JSON with {reading.read_as}",
        "refused": any(fields.get(key) is False for key in ("pass", "passed", "passes")),
    }
    return reading.model_copy(update=told)


def read_findings(given: object) -> tuple[Finding, ...]:
    found = []
    for item in given if isinstance(given, list) else [given]:
        fields = _lower(item) if isinstance(item, Mapping) else {"problem": item}
        quote, problem, fix = (_text(fields.pop(part, None)) for part in ("quote", "problem", "fix"))
        if (problem := problem or _text(fields)) or fix:
            found.append(Finding(quote=quote, problem=problem, fix=fix))
    return tuple(dict.fromkeys(found))


def read_as_set(reply: str, form: ReplyFormat, prompt: str, draft: str, pass_mark: float) -> Reading:
    """Code's own decision on the reply to a user's prompt. It passes only with all that `form` asks for."""
    lines = own_lines(reply, draft)
    if form.word in ("YES", "NO"):
        return as_feedback(_yes_or_no(lines, form.word), reply, pass_mark)
    scored = read_scored(reply, form.scale or USUAL_SCALE, pass_mark, draft)
    # With no scale to go by, only “2/5” is a score, and “Errors: 2” is none.
    has_top = any(score and score.top for score in map(score_in, lines))
    is_scored = scored.score is not None and (form.scale or form.either or has_top)
    if not form.word or (is_scored and (form.either or not scored.passes(pass_mark))):
        return scored
    approval = _approval(lines, form.word, prompt)
    if form.either and not approval.passes(0) and any(map(score_in, lines[-1:])):
        return scored
    return scored if is_scored and approval.passes(0) else as_feedback(approval, reply, pass_mark)


def as_feedback(reading: Reading, reply: str, pass_mark: float) -> Reading:
    """A reply in prose is its verdict's reason, and if that fails, its finding too."""
    if reading.score is None:
        return reading
    findings = () if reading.passes(pass_mark) else (Finding(problem=reply),)
    return reading.model_copy(update={"reason": reply, "findings": findings})


def approved(word: str) -> Reading:
    return Reading(score=100, shown="approved", read_as=f"the word {word}")


def not_approved(how: str) -> Reading:
    return NOT_APPROVED.model_copy(update={"read_as": how})


def _approval(lines: list[str], word: str, prompt: str) -> Reading:
    if refuses(word, lines):
        return not_approved("a refusal")
    last = lines[-1] if lines else ""
    label, _, labelled = last.rpartition(":")
    parts = sentences(last)
    stands = is_alone(word, last) or (
        len(lines) == 1 and any(is_alone(word, one) for one in parts[:1] + parts[-1:])
    )
    if label and is_alone(word, labelled):
        # “Tone: APPROVED” speaks for one part, so the label has to be the only one that the prompt shows.
        shown = {name.strip() for name in re.findall(rf"([\w ]+):\W*{word}", plain(prompt).casefold(), re.I)}
        is_asked = len(shown) == 1 and shown.pop().endswith(label.casefold())
        stands = is_asked or label.casefold().endswith("verdict") or (len(lines) == 1 and " " not in label)
    if stands:
        return approved(word)
    if lines and (is_alone(word, sentences(lines[0])[0]) or is_alone(word, parts[-1])):
        return Reading(
            reason=f"It does not end with its verdict. End with a line that is {word} or NOT {word}."
        )
    return not_approved(f"feedback that does not end with the word {word}")


def _yes_or_no(lines: list[str], passing: str) -> Reading:
    answers = {found[1].upper() for line in lines[:1] + lines[-1:] if (found := _YES_OR_NO.match(line))}
    if len(answers) != 1:
        return Reading(reason="It gave no single answer. Start with the English word YES or NO.")
    [answer] = answers
    passes = answer == passing
    return Reading(
        score=100 * passes, shown=answer.lower(), read_as=f"the answer {answer}", refused=not passes
    )


def _score_of_text(lines: list[str], scale: Scale, pass_mark: float) -> Reading:
    """The last score. If that may be only a part's, an earlier one that fails decides."""
    scores = [score_in(line) for line in lines]
    if not any(scores[:1] + scores[-1:]):
        return Reading(reason=f'It gave no score. End with a line "Score: n", where n is from {scale}.')
    *earlier, last = (score.read(scale) for score in scores if score)
    labels = [score.label for score in scores if score]
    is_overall = _key(labels[-1]) in ("overall", "score", "rating") and labels.count(labels[-1]) == 1
    failing = (
        [] if is_overall else [one for one in earlier if one.score is not None and not one.passes(pass_mark)]
    )
    return min(failing, key=lambda one: one.score or 0) if failing and last.passes(pass_mark) else last


def _the_one(aspect: str, readings: list[Reading]) -> Reading:
    if len({reading.score for reading in readings}) == 1:
        return readings[0]
    return Reading(reason=f'The reply had no single verdict for "{aspect}". Give it one.')


def _by_name(value: object) -> list[tuple[str, object]]:
    """Everything that has a name, as a key or as the `name` or `aspect` of an object, at any depth."""
    if isinstance(value, list):
        return [item for one in value for item in _by_name(one)]
    if not isinstance(value, Mapping):
        return []
    fields = _lower(value)
    if "score" in fields and (name := fields.get("aspect", fields.get("name"))):
        return [(str(name), value)]
    fields.pop("findings", None)
    return [*fields.items(), *_by_name(list(fields.values()))]


def _unwrapped(value: Mapping[str, Any]) -> Mapping[str, Any]:
    inner = next(iter(value.values()), None)
    return inner if len(value) == 1 and isinstance(inner, Mapping) else value


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()).removesuffix("score") or name


def _lower(given: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).casefold(): value for key, value in given.items()}


def _text(value: object) -> str:
    if isinstance(value, Mapping | list):
        return " ".join(filter(None, map(_text, value.values() if isinstance(value, Mapping) else value)))
    # JSON can spell a lone surrogate, which no database or page can hold.
    return "" if value is None or isinstance(value, bool) else storable(str(value)).strip()
