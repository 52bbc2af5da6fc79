"""What a critic's `read_as` says, and the parts of a reply that code can read with no guess at its words."""

import re
import unicodedata
from typing import NamedTuple

from reflection.core.verdict import Reading

APPROVED = "APPROVED"
NOT_APPROVED = Reading(score=50, shown="not approved", refused=True)
_NUMBER = r"-?\d{1,4}(?:[.,]\d{1,6})?"
_SETTING = re.compile(
    rf"(?P<word>[^\W\d]+)?[, ]*(?:(?P<worst>-?\d{{1,3}}(?:\.\d)?) ?(?:to|[-–~]|\.\.) ?(?P<best>{_NUMBER}))?"
)
_SCORE = re.compile(
    rf"(?:(?P<label>[^:=|]{{1,60}})[:=|])?[ |]*(?P<value>{_NUMBER}) ?"
    rf"(?:(?P<percent>%)|\(?(?:/|out of) ?(?P<top>{_NUMBER}))?[점分点]?(?:[ |.。!)]*| [-–—(].*)"
)
_SENTENCE_END = re.compile(r"(?:(?<=[^\d.][.!]) |(?<=。))(?![^\"“]*[\"”][^\"”]*$)")  # not inside a quotation


class Scale(NamedTuple):
    worst: float
    best: float

    def __str__(self) -> str:
        return f"{self.worst:g} (worst) to {self.best:g} (best)"

    def reword(self, default: str) -> str:
        """A default prompt with its scores of 1 to 5 moved to this scale."""
        if self == USUAL_SCALE:
            return default
        span = self.best - self.worst
        moved = (round(self.worst + span * step / 4, 0 if abs(span) > 1 else 2) for step in range(5))
        scores = dict(zip("12345", moved, strict=True))
        return re.sub(r"\b[1-5]\b", lambda score: f"{scores[score[0]]:g}", default)


USUAL_SCALE = Scale(1, 5)


class StatedScore(NamedTuple):
    value: float
    top: float | None = None  # if the reply names its own
    label: str = ""
    percent: bool = False

    def read(self, scale: Scale) -> Reading:
        """The reply's own top beats the scale's."""
        low, high = sorted(scale)
        if self.top not in (None, high):
            low, high = float(self.top == 5), self.top or 0
        if not (min(low, 0) if self.top else low) <= self.value <= high or low >= high:
            return Reading(reason=f"The score {self.value:g} is out of range. Give a score from {scale}.")
        falls = scale.worst > scale.best
        value = min(high, low + high - self.value) if falls else self.value
        floor = 0 if low == 1 and high != 5 else low  # 8 of 10 is 80, but 1 to 5 is 0 to 100
        return Reading(
            score=round(max(0, value - floor) * 100 / (high - floor), 6),
            shown=f"{self.value:g}{'%' if self.percent else f'/{high:g}'}"
            + (", lower is better" if falls else ""),
            read_as=f"a score from {Scale(high, low) if falls else Scale(low, high)}",
        )


class ReplyFormat(NamedTuple):
    word: str = ""  # the one that passes
    scale: Scale | None = None
    either: bool = False  # APPROVED or a score will do

    @classmethod
    def parse(cls, read_as: str) -> "ReplyFormat":
        found = _SETTING.fullmatch(read_as)
        scale = Scale(*map(_number, found.groups()[1:])) if found and found["worst"] else None
        if not (read_as and found) or (scale and scale.worst == scale.best):
            raise ValueError("give APPROVED, YES, NO, either, or a scale from worst to best, such as 1 to 10")
        word = (found["word"] or "").upper()
        return cls(APPROVED, scale, either=True) if word == "EITHER" else cls(word, scale)

    def __str__(self) -> str:
        word = (
            f"YES or NO, where {self.word} passes" if self.word in ("YES", "NO") else f"the word {self.word}"
        )
        score = f"a score from {self.scale}" if self.scale else "a score"
        if self.either:
            return f"{word}, or {score}"
        return f"{word}, and {score}" if self.word and self.scale else word if self.word else score


def read_setting(given: object) -> str:
    """A critic's `read_as`. YAML reads a bare YES or NO as true or false."""
    text = ("YES" if given else "NO") if isinstance(given, bool) else plain(str(given))
    ReplyFormat.parse(text)
    return text


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def own_lines(reply: str, draft: str = "") -> list[str]:
    """A reply's lines without their markup. Those that it quotes, or repeats from the draft, become “…”."""

    def lines(text: str) -> list[str]:
        text = re.sub(r"<(\w+)>\s*([^<>\n]{1,40}?)\s*</\1>|\[(RESULT)\]", r"\n\1\3: \2", text)
        text = re.sub(r"(?<![:*] )(?=\[\[[\d.]+\]\])", "\n", text)
        text = re.sub(r"(?<=\d)[,;.] (?=[^:\d\n]{1,30}: ?\d)", "\n", text)  # several scores on one line
        bare = (plain(re.sub(r"[*#`\[\]\ufeff\u200b]", "", line)).strip("_| ") for line in text.splitlines())
        return [line for line in bare if any(map(str.isalnum, line))]

    said = lines(reply)
    drafted = set(lines(draft)) if len(said) > 1 else ()
    return [
        "…" if line.startswith(">") or (line in drafted and said.count(line) == 1) else line for line in said
    ]


def sentences(line: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(line) if sentence]


def is_alone(word: str, text: str) -> bool:
    return (
        re.fullmatch(rf"""[\s"'“”「」✅✔✓\ufe0f]*{word}[\s"'“”「」✅✔✓\ufe0f.!。]*""", text, re.I) is not None
    )


def mentions(word: str, text: str) -> bool:
    return re.search(rf"(?<![a-z]){word}(?![a-z])", plain(text), re.IGNORECASE) is not None


def refuses(word: str, lines: list[str]) -> bool:
    """Whether a plain NOT APPROVED opens the first or the last line, perhaps after a label."""
    return any(
        re.match(rf"\W*(?:[^:]{{1,30}}: ?)?\W*not[ _]{word}", line, re.I) for line in lines[:1] + lines[-1:]
    )


def score_in(line: str) -> StatedScore | None:
    """The score that is the whole line or its last sentence, such as “Rating: 8” or “4/5”."""
    found = _SCORE.fullmatch(sentences(line)[-1].removeprefix("- ")) if line else None
    if not found:
        return None
    top = 100 if found["percent"] else _number(found["top"]) if found["top"] else None
    return StatedScore(
        _number(found["value"]), top, (found["label"] or "").strip().casefold(), bool(found["percent"])
    )


def _number(text: str) -> float:
    return float(text.replace(",", "."))
