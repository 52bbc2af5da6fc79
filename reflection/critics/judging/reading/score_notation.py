"""Scores in prose: which numbers are scores, and what each is worth on 0..100."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from reflection.core.verdict import Reading
from reflection.critics.judging.reading.judge_words import (
    ASPECT,
    FILLER,
    NOT_A_SCORE,
    OUT_OF,
    OVERALL,
    POINTS,
    SCORE,
)


class Unreadable(Exception):
    """What was wrong with a reply, in words to send back to the model."""

    @property
    def reading(self) -> Reading:
        return Reading(reason=str(self), read_as="unreadable")


class Score(NamedTuple):
    value: float
    shown: str


class Labelled(NamedTuple):
    rank: Literal["overall", "score", "part"]
    label: str
    heading: str
    amount: re.Match[str]
    scale: tuple[float, float] | None

    @property
    def score(self) -> Score:
        return _worth(self.amount, self.scale)


_NUMBER = r"\d++(?:[.,]\d++)?+"
_AMOUNT = re.compile(
    rf"(?<![\d.,/a-z])(?:(?P<first_top>\d++) ?(?:점 ?만점에|점 중|点満点中|点中) ?)?(?P<value>-?{_NUMBER})"
    rf"(?P<range> ?(?:[-–~]|to|or) ?{_NUMBER})?(?: ?{POINTS})?"
    rf"(?: ?(?P<percent>%|percent)| ?{OUT_OF} ?(?P<top>{_NUMBER})| ?\(out of (?P<later_top>\d++)\))?+"
    rf"(?: ?{POINTS})?+(?![/\d])"
)
_SCALE = re.compile(
    r"\(?(?:on a )?(?:scale )?(?:of |from )?(?<![\d.])(?P<low>[01]) ?(?:[-–~]|to|\.\.) ?(?P<top>\d{1,3})\b"
    r"(?: scale)?\)?|\((?:out of |/)(?P<only_top>\d{1,3})\)"
)
_QUOTED = re.compile(
    r"""```.*?```|`[^`\n]*+`|"[^"\n]*+"|“[^“”]*+”|«[^«»]*+»|「[^「」]*+」|『[^『』]*+』|„[^„“]*+“
      |(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}+'(?!\w)|^[ ]?>[^\n]*+""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_WRAPPED = re.compile(r"```(?:\w*\n)?([^`]*)```|`([^`]*)`|\"([^\"]*)\"|“([^“”]*)”|'([^']*)'|>([^\n]*)")
_CLAUSE_START = re.compile(r"[.!?;,](?:[ ]|(?=[^\x00-\x7f]))|[\n。、(]|[ ][-–—][ ]|\|")
_CLAUSE_END = re.compile(r" ?(?:$|[\n.!,;。|()–—]|- |[^\w\s?:'=+]|because\b|since\b|overall\b|입니다|です)")
_SEPARATOR = re.compile(r"(?:(?P<mark>[:=|]|[-–—](?= ))\s*|\n+| ?\()$")
_I_RATE = re.compile(
    r"(?:(?:^| )i(?:'d|'ll| would| will)? (?:rate|score|grade|give|assign)(?: (?:it|this|that|the)(?: \w+)?)?"
    r"|^(?:it|this|(?:the|this) (?:answer|response|draft)) (?:deserves|earns|gets|scores))"
    r"(?: an?| as| at)?(?: (?:score|rating) of)?$"
)
_HEADING = re.compile(r"^ ?(?:\d+[.)] |- )?(\w[\w ]{0,30})(?::|$)", re.MULTILINE)
_LIST_ITEM = re.compile(r"(?<=\n)\d+[.)] \w")
_LOOK_BACK = 120


def plain(text: str) -> str:
    """The judge's own words: no emphasis, no full-width forms, and … in place of whatever it quotes."""
    # In slices, because normalising one endless run of accents takes quadratic time.
    text = "".join(unicodedata.normalize("NFKC", part) for part in re.findall(r"(?s).{1,500}", text))
    text = text.translate(str.maketrans("‘’−⁄", "''-/")).strip()
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0]
    text = _QUOTED.sub(_unquote, text)
    text = re.sub(r"(?i)<(score|rating|verdict)>|\[(result)\]", lambda m: f"\n{m[1] or 'score'}: ", text)
    text = re.sub(r"(?i)</?(?:b|strong|em|score|rating|verdict)>|[*#\[\]]", "", text.replace("_", " "))
    return re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text)).strip()


def _unquote(quoted: re.Match[str]) -> str:
    before = quoted.string[max(0, quoted.start() - 30) : quoted.start()]
    is_own_answer = re.search(rf"(?i)(?:verdict|{SCORE})\W{{0,3}}:\W{{0,3}}$", before)
    return quoted[0][1:-1] if is_own_answer and len(quoted[0]) < 16 else "…"


def parse_score(text: str) -> Score:
    """A score that stands alone or leads a remark: "4", "8/10", "4 (good)"."""
    text = plain(text[:_LOOK_BACK]).lower()
    amount = _AMOUNT.match(text)
    if amount is None or not _CLAUSE_END.match(text, amount.end()):
        raise Unreadable('"score" was not a number. Give a whole number from 1 to 5.')
    return _worth(amount, None)


def labelled_scores(text: str, aspects: Sequence[str] = ()) -> list[Labelled]:
    return list(_labelled(plain(text).lower(), {aspect.lower().replace("_", " ") for aspect in aspects}))


def choose(scores: Sequence[Labelled]) -> tuple[Score, str]:
    """The score that speaks for the whole reply, and how it was chosen."""
    for rank in ("overall", "score"):
        rivals = [score for score in scores if score.rank == rank]
        if len({rival.score.value for rival in rivals}) == 1:
            return rivals[-1].score, "a labelled score"
        headings = [rival.heading for rival in rivals if rival.heading]
        if len(set(headings)) < len(rivals):
            if rank == "score" and len(headings) == len(set(headings)) == len(rivals) - 1 > 1:
                return next(rival.score for rival in rivals if not rival.heading), "a labelled score"
            raise Unreadable("The reply gave scores that disagree. Give one overall score.")
    # Every verdict must pass, so with no overall score the weakest part decides.
    lowest = min(score.score for score in scores)
    return lowest, "a labelled score" if len(scores) == 1 else f"the lowest of {len(scores)} labelled scores"


def _labelled(text: str, aspects: set[str]) -> Iterator[Labelled]:
    previous_end = 0
    for amount in _AMOUNT.finditer(text):
        if amount["range"] and _SCALE.fullmatch(amount[0]) and re.match(r"\)|:| scale|,", _after(amount)):
            continue  # the scale, echoed ahead of the score
        if _LIST_ITEM.match(text, amount.start()):
            continue
        before = text[max(previous_end, amount.start() - _LOOK_BACK) : amount.start()]
        echoed = _SCALE.match(_after(amount).lstrip()) or _SCALE.search(before.rstrip().rpartition("\n")[2])
        before = _SCALE.sub("", before)
        separator = _SEPARATOR.search(before)
        lead = before[: separator.start()] if separator else before
        label = _CLAUSE_START.split(lead.rstrip())[-1].strip(" -•")
        ends = bool(_CLAUSE_END.match(_after(amount)) or _SCALE.match(_after(amount).lstrip()))
        rank = _rank(label, amount, bool(separator and separator["mark"]), ends, aspects)
        if rank is None and _stands_alone(amount):
            rank, label = "part", ""
        if rank is None:
            continue
        headings = _HEADING.findall(text, previous_end, max(previous_end, amount.start() - len(label) - 3))
        heading = next((name for name in headings if not re.match(SCORE, name)), "")
        scale = (float(echoed["low"] or 1), float(echoed["top"] or echoed["only_top"])) if echoed else None
        yield Labelled(rank, label, heading, amount, scale)
        previous_end = amount.end()


def _after(amount: re.Match[str]) -> str:
    return amount.string[amount.end() : amount.end() + 40]


def _top(amount: re.Match[str]) -> str | None:
    return amount["top"] or amount["later_top"] or amount["first_top"]


def _stands_alone(amount: re.Match[str]) -> bool:
    """A reply may open or close with just "4/5"."""
    if _top(amount) not in ("5", "10", "100"):
        return False
    if amount.start() == 0:
        return re.match(r"$|[\n.。]| [-–—] ", _after(amount)) is not None
    before = amount.string[max(0, amount.start() - 3) : amount.start()]
    return _after(amount) in ("", ".") and re.search(r"[.!。]\s+$", before) is not None


def _rank(
    label: str, amount: re.Match[str], marked: bool, ends: bool, aspects: set[str]
) -> Literal["overall", "score", "part"] | None:
    has_scale = bool(_top(amount) or amount["percent"])
    if marked and re.fullmatch(SCORE, label):
        ends = ends or re.match(r" (?!\w+[^i\Ws]s\b)\w", _after(amount)) is not None  # but not "2 errors"
    if not label or not (ends or has_scale) or re.match(r" (?:is|was) ", _after(amount)):
        return None
    if _I_RATE.search(label) and not re.search(r"\b(?:if|once|after)\b", label + _after(amount)):
        return "score"
    rest, names_score = re.subn(f"{SCORE}(?:는|은|は|为|是)?", " ", label)
    rest, names_overall = re.subn(OVERALL, " ", rest)
    rest = re.sub(rf"\b(?:{FILLER}|of)\b|\W", " ", rest).strip()
    if not rest and names_score and (marked or ends):
        return "overall" if names_overall else "score"
    usual_scale = _top(amount) in ("5", "10", "100")
    if (
        names_overall
        and ends
        and usual_scale
        and (not rest or (marked and rest in ("note", "nota", "verdict")))
    ):
        return "overall"
    if label == "overall" and marked and ends and not has_scale and not _after(amount).startswith(". "):
        return "overall"
    if (rest in aspects or label in aspects or re.fullmatch(ASPECT, rest)) and ends and (marked or has_scale):
        return "part"
    if not (marked and ends) or re.search(rf"\b{NOT_A_SCORE}\b", label):
        return None
    if names_score and has_scale and label.endswith(("score", "คะแนน", "점수")) and len(label.split()) > 3:
        return "score"  # the label ran on from the sentence before it
    # A label in any language, on a scale that only scores use.
    return "part" if len(label.split()) <= 3 and (usual_scale or (names_score and has_scale)) else None


def _worth(amount: re.Match[str], echoed: tuple[float, float] | None) -> Score:
    written = amount[0][:20]
    if amount["range"]:
        raise Unreadable(f"The score {written} is a range. Give one number.")
    value = float(amount["value"].replace(",", "."))
    stated = "100" if amount["percent"] else _top(amount)
    top = float(stated.replace(",", ".")) if stated else echoed[1] if echoed else 5
    if not (stated or echoed or 1 <= value <= 5):
        raise Unreadable(f"The score {written} is not from 1 to 5. Give a score from 1 to 5, such as 4/5.")
    if not 0 <= value <= top or not 0 < top <= 1000:
        raise Unreadable(f"The score {written} is outside its scale. Give a score from 1 to 5, such as 4/5.")
    from_one = top == 5 and not (echoed and echoed[0] == 0)
    worth = max(0, value - 1) * 25 if from_one else value * 100 / top
    return Score(round(worth, 6), f"{value:g}%" if amount["percent"] else f"{value:g}/{top:g}")
