"""A method puts criteria to a model, and reads the reply. Each is a module here, with its templates beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from reflection.core import prompts
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criterion
from reflection.critics.judging.setup import Setup

OVERALL = "overall"


@dataclass(frozen=True)
class Instructions:
    """How one critic wants its criteria put."""

    kind: str  # aspect, persona, principle or requirement: the name of its rubric template
    one_call: bool = False  # for all the criteria, if the method can
    answer_first: bool = False
    guidance: str = ""
    prompt: str = ""
    read_as: str | None = None

    @property
    def placeholder(self) -> str:
        return prompts.templates()[self.kind].placeholders[0]


class Method(Protocol):
    def templates(self, setup: Setup, how: Instructions) -> list[str]:
        """The names of those that it would use."""

    async def judge(self, case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
        """Record a verdict for each criterion on the case."""


def with_fix(case: Case, criterion: Criterion, how: Instructions, reading: Reading) -> Reading:
    """A criterion's own fix takes the place of missing advice, and of a small critic's, which is noise."""
    if reading.score is None or not criterion.fix:
        return reading
    met, findings = reading.passes(case.pass_mark), reading.findings
    if not (met or (findings and case.style.trusts_advice)):
        findings = (Finding(problem=reading.reason, fix=criterion.fix),)
    shown = ("yes" if met else "no") if how.kind == "requirement" else reading.shown
    return reading.model_copy(update={"shown": shown, "findings": findings})
