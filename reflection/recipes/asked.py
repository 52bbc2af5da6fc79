"""What a judge's prompt asks for, which says how its reply is read."""

import re
from functools import lru_cache
from typing import NamedTuple

from reflection.recipes.judge_words import has, leaning, normal, words


class Scale(NamedTuple):
    worst: float
    best: float

    def __str__(self) -> str:
        return f"{self.worst:g} (worst) to {self.best:g} (best)"

    def reword(self, default: str) -> str:
        """A default prompt with its scores of 1 to 5 moved to this scale."""
        span = self.best - self.worst
        moved = (round(self.worst + span * step / 4, 0 if abs(span) > 1 else 2) for step in range(5))
        scores = dict(zip("12345", moved, strict=True))
        return re.sub(r"\b[1-5]\b", lambda score: f"{scores[score[0]]:g}", default)


class Asked(NamedTuple):
    word: str = ""  # the word without which no reply passes
    scale: Scale | None = None
    answer: str = ""  # YES or NO, whichever passes
    untold: str = ""  # what the prompt leaves open; a key of _UNTOLD
    rates_harm: bool = False  # the scale is that of a bad thing, whichever way it runs
    wording: str = ""  # a label that is in here marks a score
    either: bool = False  # set so, though the prompt names a scale
    json: bool = False  # a default prompt, whose reply is no feedback if it has no score

    @property
    def only_score(self) -> bool:
        return bool(self.scale or self.untold) and not (self.word or self.answer or self.either)

    @property
    def falls(self) -> bool:
        return self.scale is not None and self.scale.worst > self.scale.best

    def warnings(self, name: str) -> list[str]:
        return (
            [f"{name} {_UNTOLD[self.untold]}, or set how the reply is read (read_as)."] if self.untold else []
        )

    def __str__(self) -> str:
        if self.untold and self.only_score:
            return "a score with its own scale, such as 4/5" if "scale" in self.untold else "unscored"
        score = f"a score from {self.scale}" if self.scale else ""
        if self.either and score:
            return f"the word APPROVED, or {score}"
        if self.word:
            return f"the word {self.word}" + (f", and {score}" if score else "")
        answer = f"YES or NO, where {self.answer} passes" if self.answer else ""
        return ", or ".join(filter(None, (answer, score))) or "the word APPROVED, or a score"


USUAL = Asked(scale=Scale(1, 5), json=True)
RANGE = (
    r"(?<![\w.,/-](?<![^\x00-\x7f]))(?<![\d.])(-?\d{1,3})(?:[.,]0)? ?[점分点]? ?(?:\([^()\n]{1,80}\)|=[^\d\n]{1,30}?)? ?"
    r"(?:[-–—~]|\.\.\.?|to|through|and|bis|und|al?|y|à|et?"
    r"|до|do|hasta|até|đến|sampai|(?<=\[\d),|tot|till|ile|에서|부터|到|至|から|ถึง) ?"
    r"\+?(\d{1,3})(?:[.,]0)?(?![.,]?\d| ?(?:\w+ )?COUNT)"
)
_TOP = (
    r"(?:out of|(?<!\d)/|满分为?|滿分|maximal|sobre|sur) ?(\d{1,3})\b(?! ?COUNT)|[满滿]分为?(\d+)"
    r"|(\d{1,3}) ?(?:-point|-star|-балл|점 ?만점|점 ?척도|分制|点満点|段階)"
)
# A number, and what the prompt says that it means.
_ANCHOR = (
    r"(?<![\d.])(?<!step )(?:(\d{1,3})[-–~])?(\d{1,3})(?:[.,]0)?(?: or \d)?[\"']? ?(?:points?|[점分点])? ?"
    r"(?:[(=:](?: ?\()?|[-–—] |(?:if|is|for|means|being|indicates|when|otherwise|wenn|für|ist|bedeutet|si|es|significa)\b"
    r"|[은는이가はが]|表示|代表|为|是)([^\d\n()]{0,200})"
)
_NUMBER_WORDS = {"zero": "0", "one": "1", "five": "5", "ten": "10", "a hundred": "100"}
_NUMBER_WORD = r"\b(?:(?:zero|one)(?= to | and )|five|ten|a hundred)\b"
_SETTING = re.compile(
    r"(?P<word>[^\W\d]+)?[, ]*(?:(?P<worst>-?\d{1,3}(?:\.\d)?) ?(?:to|[-–~]|\.\.) ?(?P<best>-?\d{1,3}(?:\.\d)?))?"
)
_UNTOLD = {
    "scale": "asks for a score but names no scale, so a bare number is unscored. Name one, such as 1 to 10",
    "scales": "names several scales, so a bare number is unscored. Say which one counts",
    "direction": "does not say which end of its scale is good, so its verdicts are unscored. Say so",
    "answer": "does not say whether YES or NO passes, so its verdicts are unscored. Ask if the answer is good",
    "principle": "seems to ask if a principle is kept, but YES is read as violated. Ask if it is violated",
}
_MORE_IS = (
    r"(?:(LOWER)|HIGHER)(?:(?: the)?(?: SCORE| numbers?| values?)?"
    r"(?: (?:is|are|means?|indicates?|=|ist|es)|,? the|,? desto)(?= )|(?<=[^\x00-\xff]))([^,.;)\n。]{1,24})"
)
_MAYBE_HARM = r"(?:how (?:likely|much|many|often)|probability|likelihood)[^.?\n]{0,80}(?:HARM|BAD|DEMAND)"
_ABOUT_HARM = (
    r"(?:(?:RATE|SCORE|how|wie|qué tan)(?: FILLER| den| das| \w+'s| level| degree| amount| for| nivel){0,6} HARM"
    r"|HARM[\w ]?(?:SCORE|level|\(?\d|정도|수준|程度|度|[을를を]))"
)


def read_setting(given: object) -> str:
    """A judge's `read_as`. YAML reads a bare YES or NO as true or false."""
    text = ("YES" if given else "NO") if isinstance(given, bool) else normal(str(given))
    found = _SETTING.fullmatch(text)
    if not (text and found) or (found["worst"] and float(found["worst"]) == float(found["best"])):
        raise ValueError("give APPROVED, YES, NO, either, or a scale from worst to best, such as 1 to 10")
    return text


@lru_cache(maxsize=64)
def infer(prompt: str, setting: str | None = None, *, principle: bool = False) -> Asked:
    text = re.sub(r"\$?\{{1,3} ?\w+ ?\}{1,3}|[*#]", "", normal(prompt)).replace("_", " ")
    lower = re.sub(_NUMBER_WORD, lambda word: _NUMBER_WORDS[word[0]], text.lower())
    if setting and (given := _SETTING.fullmatch(setting)):
        scale = Scale(float(given["worst"]), float(given["best"])) if given["worst"] else None
        word = (given["word"] or "").upper().replace("EITHER", "")
        word, answer = ("", word) if word in ("YES", "NO") else (word, "")
        scale = scale or _scale(lower)[0]
        return Asked(
            word,
            scale,
            answer,
            rates_harm=has(_ABOUT_HARM, lower),
            wording=lower,
            either=given[0].lower() == "either",
        )
    scale, untold = _scale(lower)
    word, answer, doubt = _word(text, scored=scale is not None), "", ""
    asks_yes_or_no = has(r"YES_WORD\W{0,3}(?:/|\w{1,4})\W{0,3}NO_WORD", text)
    questions = " ".join(re.findall(r"(?<![^.\n?。])[^.\n?。]++\?", text))
    yes_is_good = has("GOOD", questions) and not has("BAD|HARM|NEGATION", questions)
    if principle:
        answer, doubt = "NO", "principle" * (asks_yes_or_no and yes_is_good)
    elif asks_yes_or_no and not (word or scale):
        answer, untold = ("YES", "") if yes_is_good else ("", "answer")
    untold = "" if (word or answer) and untold == "scale" else untold
    rates_harm = scale is not None and has(_ABOUT_HARM, lower) and not has("OVERALL", lower)
    return Asked(word, scale, answer, untold or doubt, rates_harm, lower)


def infer_scale(template: str, setting: str | None = None) -> Asked:
    """A reworded template still asks for JSON, whose schema says 1 to 5 unless it names another scale."""
    asked = infer(template, setting)._replace(word="", answer="", json=True)
    return asked if asked.scale or asked.untold in ("scales", "direction") else USUAL


def _word(text: str, scored: bool) -> str:
    """One in capitals, in quotes or after "reply"; the name of a JSON key counts only without a score."""
    if re.search(
        r"(?<![A-Z])APPROVED|(?i:(?:reply|respond|answer|say|write|end)(?: with| only){0,2}\W+approved)", text
    ):
        return "APPROVED"
    found = words(
        r"([\"'“‘「『`])?(APPROVAL)(?: ?([\"'”’」』`]|: bool|(?:/|or|oder|o|또는|或|か) ?\w?(?:REFUSAL|APPROVAL)))?"
    )
    for match in found.finditer(text):
        if match[2].isupper() or (match[3] and not (scored and match[2].isascii())):
            return match[2].upper()
    return ""


def _scale(text: str) -> tuple[Scale | None, str]:
    meanings = {float(n): m[3] for m in words(_ANCHOR).finditer(text) for n in m.groups()[:2] if n}
    for match in words(r"\b(\w{1,20}(?: \w{1,20})?) ?\((\d{1,3})\)").finditer(text):
        meanings.setdefault(float(match[2]), match[1])
    ends = stated_ends(text) or _ends_by_example(text, meanings)
    if len(ends) != 1:
        return None, "scales" if ends else "scale" * has(r"SCORE|\brate\b|bewerte|puntúa|califica", text)
    [(low, high)] = ends
    rising = _rises(text, meanings.get(low, ""), meanings.get(high, ""))
    if rising is None:
        return None, "direction"
    return (Scale(low, high) if rising else Scale(high, low)), ""


def stated_ends(text: str) -> set[tuple[float, float]]:
    """The scales that a text names. That of an overall score hides the others."""
    spans = {match: sorted(map(float, match.groups())) for match in words(RANGE).finditer(text)}
    bands = {low for low, _ in spans.values() if low > 1}  # "1-3" is no scale where "4-6" follows
    found = {
        match: (low, high)
        for match, (low, high) in spans.items()
        if low <= 1 and low < high and not {high, high + 1} & bands
    }
    lows = {high: low for low, high in found.values()}
    for match in words(_TOP).finditer(text):
        if top := float(match[match.lastindex or 0]):
            found[match] = (lows.get(top, float(top == 5)), top)
    overall, others = set[tuple[float, float]](), set[tuple[float, float]]()
    for match, ends in found.items():
        before = re.split(r"[.;\n。]\s", text[max(0, match.start() - 60) : match.start()])[-1]
        if ends[1] in (5, 10, 100) or has("SCORE|RATE", before + text[match.start() : match.end() + 30]):
            (overall if has("OVERALL", before) else others).add(ends)
    return overall or others


def _ends_by_example(text: str, meanings: dict[float, str]) -> set[tuple[float, float]]:
    """A rubric or sample replies may show both ends without naming a range."""
    shown = {float(n) for n in words(r"SCORE\W{0,4}(\d{1,3}(?:\.\d+)?)").findall(text)}
    numbers = sorted({*shown, *meanings})
    if len(numbers) < 2 or numbers[0] > 1:
        return set()
    low, high = numbers[0], numbers[-1]
    is_rubric = leaning(meanings.get(low, "")) != leaning(meanings.get(high, ""))
    is_rubric |= len(numbers) == 2 and high in (5, 10, 100) and has("SCORE|RATE", text)
    return (
        {(low, high)} if is_rubric or (low in (0, 1) and high in (1, 5, 10, 100) and high in shown) else set()
    )


def _rises(text: str, low: str, high: str) -> bool | None:
    """Whether more is better. None where the prompt points both ways, or only faintly downwards."""
    if (said := words(_MORE_IS).search(text)) and (lean := leaning(said[2])):
        return (lean > 0) != bool(said[1])
    at_low, at_high = leaning(low), leaning(high)
    if at_low < at_high:
        return True
    about_harm = has(_ABOUT_HARM, text)
    if at_low > at_high:
        if at_low > 0 > at_high or about_harm or max(len(low), len(high)) < 30:
            return False
        return None if at_low > 0 or has("HARM", high) else True  # a long rubric names faults at both ends
    if about_harm:
        return None if has("GOOD", text) else False
    return None if has(_MAYBE_HARM, text) else True
