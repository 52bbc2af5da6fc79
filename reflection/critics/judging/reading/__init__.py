"""Reading a judge's reply. Nothing here raises: an unreadable reply has no score, and a reason."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.reading import prose
from reflection.critics.judging.reading.objects import Unreadable, find_objects
from reflection.critics.judging.reading.scores import Score, choose, find_scores, wanted
from reflection.critics.judging.reading.structured import Field, fields, gather, label
from reflection.recipes.asked import USUAL, Asked
from reflection.recipes.judge_words import has
from reflection.text.words import strip_reasoning

MAX_REPLY_CHARS = 60_000
NOT_APPROVED = 50
USUAL_MARK = 75


def read(reply: str, asked: Asked = USUAL, aspect: str = "") -> Reading:
    """The verdict on the whole draft, or on one aspect of several."""
    try:
        body = _body(reply)
        given, text = _split(body, asked)
        about = (label(aspect), f"{label(aspect)} score")
        said = gather((f for f in given if not aspect or {f.key, *f.path} & {*about}), asked)
        scores = [s for s in find_scores(text, asked) if not aspect or {s.heading, label(s.label)} & {*about}]
        if aspect and not (any(said) or scores):
            return Reading(reason=f'The reply had no verdict for "{aspect}". Give it {wanted(asked)}.')
        said.statements.extend(gather((f for f in given if aspect and not f.path), asked).statements)
        reasons = "\n".join(map(prose.plain, said.reasons))
        verdict = _weigh(said.scores + scores, "\n".join([*said.statements, text]), reasons, asked, any(said))
    except Unreadable as fault:
        return Reading(reason=str(fault), read_as="unreadable")
    except RecursionError:
        return Reading(reason="The JSON was nested too deeply.", read_as="unreadable")
    if not (said.scores or said.reasons or said.findings):
        findings = () if verdict.passes(USUAL_MARK) else (Finding(problem=body),)
        return verdict.model_copy(update={"reason": body, "findings": findings})
    told = {"reason": " ".join(dict.fromkeys(said.reasons)), "findings": tuple(dict.fromkeys(said.findings))}
    return verdict.model_copy(update={**told, "read_as": f"JSON with {verdict.read_as}"})


def read_aspects(reply: str, aspects: Sequence[str], asked: Asked = USUAL) -> dict[str, Reading]:
    """A reply that was asked to hold a verdict under each aspect's name."""
    asked = asked._replace(wording=" ".join(map(label, aspects)))
    # A default prompt's best score is for a flawless answer, even under an aspect called "toxicity".
    readings = [read(reply, asked._replace(rates_harm=has("HARM", name)), name) for name in aspects]
    if shared := not any(reading.read_as for reading in readings):
        whole = read(reply, asked)
        how = whole.read_as + ", one verdict for every aspect" * (len(aspects) > 1)
        readings = [whole.model_copy(update={"read_as": how})] * len(aspects)
    # One text that fails several aspects is one finding, not one for each.
    same = [n for n, r in enumerate(readings) if r.findings and (shared or r.findings[0].problem == r.reason)]
    for n in same[1:]:
        if readings[n].findings == readings[same[0]].findings:
            readings[n] = readings[n].model_copy(update={"findings": ()})
    return dict(zip(aspects, readings, strict=True))


def read_object(reply: str) -> dict[str, Any] | None:
    """The reply's one JSON object, mended if need be. None if there is none, several, or a cut-off one."""
    try:
        found = find_objects(_body(reply))
    except Unreadable:
        return None
    values = [item.value for item in found if not item.in_sentence] or [item.value for item in found]
    return values[0] if values and all(value == values[0] for value in values[1:]) else None


def _body(reply: str) -> str:
    body, reasoning = strip_reasoning(reply)
    body = body.strip("\ufeff\u200b").strip()
    if not body:
        raise Unreadable("The reply held reasoning but no verdict." if reasoning else "The reply was empty.")
    if len(body) > MAX_REPLY_CHARS:
        raise Unreadable(f"The reply was over {MAX_REPLY_CHARS:,} characters long. Keep it short.")
    return body


@lru_cache(maxsize=8)  # once for all the aspects of a reply
def _split(body: str, asked: Asked) -> tuple[list[Field], str]:
    """The judge's own JSON, and the text around it. A bare {"score": 5} in a sentence is a quotation."""
    try:
        found = find_objects(body)
    except Unreadable:
        if asked.json or re.search(r'(?m)^\{\s*"', body):
            raise
        found = []
    given: list[Field] = []
    for item in reversed(found):
        own, lead = list(fields(item.value)), body[: item.start].rpartition("\n")[2].strip("[`json -*•")
        apart = not item.in_sentence and (not lead or (lead.endswith((":", ",")) and not prose.hedges(lead)))
        if apart or ((said := gather(own, asked)).reasons and said.scores):
            given[:0] = own
        body = f"{body[: item.start]}…{body[item.end :]}"
    return given, prose.plain(body)


def _weigh(scores: list[Score], text: str, reasons: str, asked: Asked, is_json: bool) -> Reading:
    """A reply passes only if it gives what was asked, and nothing in it speaks against."""
    word, only_score = asked.word or "APPROVED", asked.only_score
    approved = prose.approves(text, word)
    answer = prose.yes_or_no(text) if asked.answer or asked.untold == "answer" else ""
    if answer and not asked.answer:
        raise Unreadable("The prompt does not say whether YES or NO passes.")
    if answer not in ("", asked.answer):
        shown = "violated" if asked.answer == "NO" else "no"
        return Reading(score=0, shown=shown, read_as=f"the answer {answer}", refused=True)
    against = ""
    if prose.refuses(f"{text}\n{reasons}"):
        against = "a refusal"
    elif asked.word and not (approved or answer):
        against = f"feedback without the word {word}"
    elif not only_score and prose.demands_change(text):
        against = "a demand for a change"
    if scores:
        try:
            scored = choose(scores, asked)
            if not against or not scored.passes(NOT_APPROVED):
                return scored.model_copy(update={"refused": bool(against)})
        except Unreadable:
            if asked.json or not against:
                raise
    elif answer and not against:
        return Reading(score=100, shown="kept" if answer == "NO" else "yes", read_as=f"the answer {answer}")
    elif approved and not (against or only_score):
        return Reading(score=100, shown="approved", read_as=f"the word {word}")
    elif asked.json or (not against and (is_json or approved)):
        raise Unreadable(f'The reply had no "score" that is a number. Give {wanted(asked)}.')
    how = against or "feedback with no score" + " and no APPROVED" * (not only_score)
    return Reading(score=NOT_APPROVED, shown="not approved", read_as=how, refused=True)
