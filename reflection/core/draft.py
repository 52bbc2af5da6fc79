"""A draft with its verdicts, and the rules that score and rank it."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

from reflection.core.events import Commented, Compared
from reflection.core.verdict import Finding, Verdict

Confidence = Literal["high", "medium", "low"]
REVIEWER, SENT_BACK = "reviewer", "sent back"
POLISH = "polish"  # stands as the critic of suggestions and comparisons
LOOP = "loop"  # only in stored runs, where it rules out a draft
SUGGESTING = Verdict(critic=POLISH, aspect="could be better", observe=True)


@dataclass
class Draft:
    iteration: int
    text: str
    given: bool = False
    revises: int | None = None
    inherited: bool = False
    patched: bool = False
    borrowed: bool = False
    polishes: bool = False
    verdicts: list[Verdict] = field(default_factory=list)
    synthesis: str | None = None
    critiqued: bool = False
    suggestions: tuple[Finding, ...] | None = None  # for polishing it
    comparison: Compared | None = None  # with the draft that it polishes
    commented: Commented | None = None

    @property
    def counted(self) -> list[Verdict]:
        """The verdicts that affect anything."""
        return [verdict for verdict in self.verdicts if not verdict.observe]

    @property
    def failing(self) -> list[Verdict]:
        return [verdict for verdict in self.counted if verdict.score is not None and not verdict.passed]

    @property
    def unscored(self) -> list[Verdict]:
        return [verdict for verdict in self.counted if verdict.score is None]

    @property
    def passed(self) -> bool:
        return self.critiqued and bool(self.counted) and all(verdict.passed for verdict in self.counted)

    @property
    def lost(self) -> bool:
        """A polished draft has to win its place."""
        return self.polishes and not self.commented and not (self.comparison and self.comparison.won)

    @property
    def score(self) -> float | None:
        critics = [
            v for v in self.verdicts if (v.advisory or not v.observe) and v.critic not in (REVIEWER, LOOP)
        ]
        graded = [verdict for verdict in critics if not verdict.blocking] or critics
        means = [mean for mean in _critic_means(graded).values() if mean is not None]
        return fmean(means) if means else None

    @property
    def rank(self) -> tuple[float, ...]:
        """Higher is better."""
        blocking = [v for v in self.counted if v.blocking and v.critic not in (REVIEWER, LOOP)]
        unmet = sum(verdict.source != "code" and not verdict.passed for verdict in blocking)
        checks = [v.score for v in blocking if v.source == "code" and v.score is not None]
        score = self.score
        return (
            self.passed and not self.lost,
            self.iteration if self.polishes and not self.lost else 0,
            not self.lost,
            not any(v.critic == LOOP or (v.critic, v.aspect) == (REVIEWER, SENT_BACK) for v in self.verdicts),
            -unmet,
            fmean(checks) if checks else -1,
            -len(self.unscored),
            0 if self.passed else min((v.score for v in self.failing if v.score is not None), default=100),
            -1 if score is None else score,
        )

    @property
    def standing(self) -> tuple[float, ...]:
        """For telling two answers apart. A score ends at 100, and a yes/no critic's odds go on."""
        odds = [verdict.odds for verdict in self.counted if verdict.odds is not None]
        return (*self.rank, fmean(odds) if odds else 0)

    @property
    def doubts(self) -> list[str]:
        """Why confidence in this draft is low, whatever it scores."""
        doubts = [
            f"“{verdict.aspect}” is not met ({verdict.shown or verdict.status})"
            if verdict.blocking
            else f"{verdict.aspect} scored {verdict.score:.0f}"
            for verdict in self.counted
            if (verdict.blocking and not verdict.passed) or (verdict.score is not None and verdict.score < 50)
        ]
        silent = [critic for critic, mean in _critic_means(self.counted).items() if mean is None]
        return doubts + [f"the {critic} critic gave no score" for critic in silent]

    @property
    def unchecked(self) -> list[Finding]:
        """What nobody vouches for, and so keeps confidence from being high."""
        return [passed_over for verdict in self.counted for passed_over in verdict.unchecked]

    @property
    def confidence(self) -> Confidence:
        score = self.score
        if score is None or score < 50 or self.doubts:
            return "low"
        return "high" if score > 80 and self.passed and not self.unchecked else "medium"

    @property
    def advice(self) -> list[tuple[Verdict, Finding]]:
        """What the writer of the next draft hears of this one."""
        suggested = [(SUGGESTING, one) for one in self.suggestions or ()]
        if self.commented:
            return [
                pair for pair in self.open_findings + suggested if pair[1] not in self.commented.dismissed
            ]
        return suggested if self.passed else self.open_findings

    @property
    def open_findings(self) -> list[tuple[Verdict, Finding]]:
        """What stands between this draft and a pass. A failing verdict with no findings gives its reason."""
        return [
            (verdict, finding)
            for verdict in self.failing
            for finding in verdict.findings
            or [Finding(problem=verdict.reason or f"Its {verdict.aspect} scored only {verdict.shown}.")]
        ]

    def to_dict(self) -> dict[str, Any]:
        verdicts = [
            {
                "critic": verdict.critic,
                "aspect": verdict.aspect,
                "status": verdict.status,
                **verdict.model_dump(
                    mode="json",
                    include={"score", "passed", "reason", "findings", "unchecked", "observe", "source"},
                ),
            }
            for verdict in self.verdicts
        ]
        return {
            "iteration": self.iteration,
            "text": self.text,
            "score": self.score,
            "passed": self.passed,
            "verdicts": verdicts,
            **(
                {"suggestions": [one.model_dump(mode="json") for one in self.suggestions]}
                if self.suggestions
                else {}
            ),
            **(
                {"comparison": self.comparison.model_dump(include={"against", "won", "why"})}
                if self.comparison
                else {}
            ),
        }


def _critic_means(verdicts: list[Verdict]) -> dict[str, float | None]:
    scores: dict[str, list[float]] = {verdict.critic: [] for verdict in verdicts}
    for verdict in verdicts:
        if verdict.score is not None:
            scores[verdict.critic].append(verdict.score)
    return {critic: fmean(found) if found else None for critic, found in scores.items()}
