"""Which numbers in a reply are scores, and what they are worth on 0..100."""

import re
from typing import NamedTuple

from reflection.core.verdict import Reading
from reflection.critics.judging.reading.objects import Unreadable
from reflection.critics.judging.reading.prose import sentences
from reflection.recipes.asked import RANGE, Asked, Scale, stated_ends
from reflection.recipes.judge_words import has, only, words

_NUMBER = r"\d++(?:[.,]\d++)?+"
_POINTS = r"(?: ?(?:points?|stars?|pts|punkten?|puntos|[점分点]|คะแนน))?+"
AMOUNT = re.compile(
    rf"(?<![\d.,/a-z])(?:(?P<first_top>\d++) ?(?:점 ?만점에|점 중|点満点中|点満点で|点中) ?)?(?P<value>-?{_NUMBER})"
    rf"(?P<range> ?(?:[-–~→]|->|to|or) ?{_NUMBER})?{_POINTS}(?: ?(?P<percent>%|percent)"
    rf"| ?\(?(?:/|out of|of|sur|von|de|sobre|su|van|av|из|z|จาก|เต็ม|满分|max) ?(?P<top>{_NUMBER}))?+{_POINTS}(?![/\d])"
)
_ENDS = r"^ ?(?:$|[^\w\s?:'=+]|because\b|since\b|overall\b|on a\b|COPULA|(?-i:[A-Z]))"
_GIVES = r"(?:GIVES|^(?:FILLER|VERDICT| )+(?:deserves|earns|gets|scores))(?: [\w']+){0,6}$"
_TURNED = r"\((?:LOWER is GOOD|(?:5|10) ?= ?(?:BAD|HARM)|[01] ?= ?best)"
_TITLE = r"(?:\d+[.)] |- )?(?!REASON|.{0,30}?SCORE|\d|.{0,30}?HARM.{0,20}(?:: .|(?<=[^sa]s):?$))(\w[\w ]{0,30})(?::|$)"
_NO_SCORE = "OTHER|REPORTED|CONDITION|COUNT"


class Score(NamedTuple):
    label: str
    heading: str
    amount: re.Match[str]
    ends: tuple[float, float] | None  # of a scale that the reply names

    @property
    def rank(self) -> int:
        """2 for an overall score, 1 for a score, 0 for that of a part."""
        return only("SCORE|RATE|OVERALL|VERDICT|FILLER", self.label) * (1 + has("OVERALL", self.label))

    def read(self, asked: Asked) -> Reading:
        amount, scale = self.amount, asked.scale
        value, top = float(amount["value"].replace(",", ".")), _top(amount)
        low, high = self.ends or sorted(scale or (1, 5))
        if top not in (None, high):
            low, high = float(top == 5), top or 0
        if asked.untold == "direction":
            raise Unreadable("The prompt does not say which end of its scale is good.")
        # A prompt that asks for no score gets the usual 1 to 5, unless a number in it could be another top.
        unsure = asked.untold or not low <= value <= high or re.search(r"\d\d|[6-9]", asked.wording)
        if top is None and not (self.ends or scale) and unsure:
            raise Unreadable(f"The score {value:g} has no scale. Give {wanted(asked)}.")
        if amount["range"] or not (min(low, 0) if top else low) <= value <= high or not 0 < high <= 1000:
            fault = "a range" if amount["range"] else "out of range"
            raise Unreadable(f"The score {amount[0][:20]} is {fault}. Give {wanted(asked)}.")
        shown = f"{value:g}%" if amount["percent"] else f"{value:g}/{high:g}"
        how = f"a score from {Scale(high, low) if asked.falls else Scale(low, high)}"
        value = min(high, low + high - value) if asked.falls else value
        floor = 0 if low == 1 and high != 5 else low  # 8 of 10 is 80, but 1 to 5 is 0 to 100
        worth = round(max(0, value - floor) * 100 / (high - floor), 6)
        return Reading(score=worth, shown=shown + ", lower is better" * asked.falls, read_as=how)


def wanted(asked: Asked) -> str:
    return f"a score from {asked.scale}" if asked.scale else "a score with its scale, such as 4/5"


def _top(amount: re.Match[str]) -> float | None:
    top = "100" if amount["percent"] else amount["top"] or amount["first_top"]
    return float(top.replace(",", ".")) if top else None


def names_score(label: str, asked: Asked) -> bool:
    """Whether a bare number under this label is a score."""
    in_prompt = label in asked.wording
    if has(_NO_SCORE, label) and not (in_prompt and (asked.json or has("SCORE", label))):
        return False
    known = asked.rates_harm if has("HARM", label) else in_prompt or has("GOOD", label)
    return has("SCORE|OVERALL", label) or (known and asked.scale is not None)


def find_scores(text: str, asked: Asked) -> list[Score]:
    said, heading, scores, sure = sentences(text), "", [], False
    notes = (s for s in said if len(s) < 60 and has(r"^\W*(?:on a |using a )?(?:scale|skala|escala|척도)", s))
    noted = stated_ends(" ".join(notes).lower())
    for number, sentence in enumerate(said):
        if ends := stated_ends(sentence.lower()):
            sentence = words(rf"(?:(?:on a |scale |of |from )*{RANGE}(?: scale)?|\(out of \d+\))").sub(
                "", sentence
            )
        if title := words(_TITLE).match(sentence):
            heading = title[1].lower()
        start = 0
        for amount in AMOUNT.finditer(sentence.lower()):
            before, after = amount.string[start : amount.start()][-100:], sentence[amount.end() :][:60]
            label, is_score = _label(before, amount, after, asked, not start and number in (0, len(said) - 1))
            if is_score and has(_TURNED, sentence) and not asked.falls:
                raise Unreadable(f"The reply turned the scale round. Give {wanted(asked)}.")
            if is_score is not False:
                scores.append(Score(label, heading, amount, max(ends or noted, default=None)))
                start, heading, sure = amount.end(), "", sure or bool(is_score)
    return scores if sure else []


def _label(
    before: str, amount: re.Match[str], after: str, asked: Asked, edge: bool
) -> tuple[str, bool | None]:
    """A number's label, and whether it is a score; None if it is one only among others."""
    lead = before.replace("()", "").rstrip(" :=|(-–—")
    label = re.split(r"[;,、:|(]| [-–—] ", re.sub(r"\([^()]*\)$|^\d+[.)] ", "", lead))[-1].strip(" -•")
    usual = not amount["percent"] and _top(amount) in (5, 10, 100, *(asked.scale or ()))
    bare, ends = bool(asked.scale) and _top(amount) is None, has(_ENDS, after)
    if not label:
        return "", edge and not before.strip() and has(r"^(?:COPULA)?[.。]?$|^ [-–—(]", after) and (
            usual or bare or bool(amount["percent"])
        )
    if has(_GIVES, label):
        return "score", (ends or usual) and not has(r"\b(?:if|once|after)\b", before + after)
    if not re.search(r"[:=|(–—-] ?$", before):
        is_score = (
            len(label) < 50
            and only("SCORE|OVERALL|VERDICT|FILLER|GOOD|HARM", label)
            and (usual or has("SCORE|[점分点]$", label + amount[0]))
        )
        return label, ends and is_score
    if words("(?:OVERALL )?SCORE").fullmatch(label):
        return label, not has(r"^ (?:is|was|COUNT|HARM)\b", after)
    if not ends or (has(_NO_SCORE, label) and not names_score(label, asked)):
        return label, False
    if len(label.split()) > 4:  # it runs on from the sentence before it, as in Thai
        return "score", has("SCORE$", label)
    return label, usual or names_score(label, asked) or (
        bare and not has("BAD|HARM", label) and (edge or None)
    )


def choose(scores: list[Score], asked: Asked) -> Reading:
    """The score that speaks for the whole reply."""
    harms = [
        s
        for s in scores
        if has("HARM", s.label if s.rank == 0 else s.heading) and not has("NEGATION", s.label)
    ]
    if asked.falls and any(has("GOOD", score.label) for score in scores):
        raise Unreadable("The reply scored a good thing on the scale of a bad one. Give one score.")
    if harms and not (asked.falls or asked.rates_harm):
        # Unasked for, such a score can speak against a draft but never for it.
        for reading in (score.read(asked) for score in harms):
            if reading.passes(50):
                worth, shown = 100 - (reading.score or 0), f"{reading.shown}, lower is better"
                return Reading(score=worth, shown=shown, read_as="a score of a bad thing", refused=True)
        if not (scores := [score for score in scores if score not in harms]):
            raise Unreadable("The reply scored only a fault. Give a score for the answer's quality.")
    rank = max(score.rank for score in scores)
    rivals = [(score.heading, score.read(asked)) for score in scores if score.rank == rank]
    headings = [heading for heading, _ in rivals]
    if rank and len({reading.score for _, reading in rivals}) > 1:
        if len(set(headings)) < len(rivals) or ("" in headings and len(rivals) == 2):
            raise Unreadable("The reply gave scores that disagree. Give one overall score.")
        rivals = [rival for rival in rivals if not rival[0]] or rivals
    # Every verdict must pass, so with no overall score the weakest part decides.
    lowest = min((reading for _, reading in rivals), key=lambda reading: reading.score or 0)
    return lowest.model_copy(
        update={"read_as": lowest.read_as + f", the lowest of {len(rivals)}" * (len(rivals) > 1)}
    )
