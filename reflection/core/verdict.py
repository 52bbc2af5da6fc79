"""What a critic says about one aspect of a draft."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

Source = Literal["code", "evidence", "opinion", "person"]
ClaimStatus = Literal["supported", "contradicted", "not covered"]


class Data(BaseModel):
    """Plain immutable data."""

    model_config = ConfigDict(frozen=True)


class Passage(Data):
    """A short stretch of one of the user's documents."""

    file: str
    number: int  # from 1, within its file
    page: int | None = None
    text: str

    @property
    def citation(self) -> str:
        return f"{self.file}, {f'page {self.page}, ' if self.page else ''}passage {self.number}"


def numbered(passages: Iterable[Passage], cite: bool) -> str:
    lines = (f"[{n}] {f'({p.citation}) ' if cite else ''}{p.text}" for n, p in enumerate(passages, 1))
    return "\n\n".join(lines)


class StoredFile(Data):
    """A file that a run uses, known by its content, so that a later upload can't change the run."""

    name: str
    digest: str


class Claim(Data):
    quote: str
    status: ClaimStatus
    passage: Passage | None = None


class Finding(Data):
    quote: str = ""
    problem: str = ""
    fix: str = ""
    passage: Passage | None = None

    def as_line(self, *, quote: bool) -> str:
        """The finding as a model is told it."""
        where = f'"{self.quote}": ' if quote and self.quote else ""
        return where + " Fix: ".join(part for part in (self.problem, self.fix) if part)


class Reading(Data):
    """A judgement before a pass mark is applied. With no score it is unscored, and `reason` says why."""

    score: float | None = None  # 0..100
    shown: str = ""  # the score on the scale that was asked: "4/5", "not approved", "5 of 8 words"
    reason: str = ""
    findings: tuple[Finding, ...] = ()
    claims: tuple[Claim, ...] = ()
    unchecked: tuple[Finding, ...] = ()  # what code passed over, each with its quote and the cause
    read_as: str = ""  # how the reply was understood: "the word APPROVED", "a refusal"
    odds: float | None = None  # the critic's log odds for the draft, before any threshold
    reference: str = ""  # a right answer, to show the writer
    refused: bool = False  # the critic withheld its approval, which no pass mark makes up for

    def passes(self, mark: float) -> bool:
        return self.score is not None and self.score >= mark and not self.refused


class Verdict(Reading):
    critic: str
    aspect: str
    passed: bool = False
    mark: float = 75
    source: Source = "opinion"
    blocking: bool = False
    observe: bool = False
    advisory: bool = False  # it observes, but counts in the score
    fault: Literal["call", "setup", "interrupted"] | None = None

    @property
    def status(self) -> Literal["scored", "unscored"]:
        return "unscored" if self.score is None else "scored"
