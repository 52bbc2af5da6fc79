"""The share of planted faults that a recipe's critics catch. Code makes these labels, not a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reflection.lab.statistics import as_dict
from reflection.lab.tuning.labels.planting import KINDS
from reflection.lab.tuning.labels.rows import Labelled, Outcomes
from reflection.lab.tuning.scores.agreement import ENOUGH, Share, decided
from reflection.lab.tuning.scores.export import answer_dict

BY_CODE = (
    "Code planted these faults and no person checked them: now and then a change leaves an answer acceptable. "
    "A fault counts only where the untouched answer passed."
)


@dataclass(frozen=True)
class Catch:
    rows: Sequence[Labelled]  # each untouched answer, followed by its broken copies
    outcomes: Outcomes

    def tried(self, kind: str) -> list[Labelled]:
        """Where the untouched answer passed, so that only the fault can fail it."""
        found, untouched = [], None
        for row in self.rows:
            if not row.fault:
                untouched = self.outcomes.get(row.sample)
            elif row.fault == kind and untouched and untouched.passed:
                found.append(row)
        return decided(found, self.outcomes)

    def caught(self, kind: str) -> Share:
        return self._failed(KINDS[kind][0], self.tried(kind), "caught")

    @property
    def false_alarms(self) -> Share:
        untouched = decided([row for row in self.rows if not row.fault], self.outcomes)
        return self._failed("False alarms", untouched, "untouched answers")

    def _failed(self, name: str, rows: Sequence[Labelled], of: str) -> Share:
        return Share(name, sum(not self.outcomes[row.sample].passed for row in rows), len(rows), of)

    @property
    def sentence(self) -> str:
        kinds, alarms = list(map(self.caught, KINDS)), self.false_alarms
        few = f" Too few answers to tell: it takes {ENOUGH} with a score." if alarms.total < ENOUGH else ""
        return (
            f"Catches {sum(kind.count for kind in kinds):,} of {sum(kind.total for kind in kinds):,} planted faults, "
            f"and fails {alarms.count:,} of {alarms.total:,} untouched answers.{few}"
        )

    def lines(self) -> list[tuple[str, str, str]]:
        return [figure.line for figure in (*map(self.caught, KINDS), self.false_alarms)]

    def to_dict(self) -> dict[str, Any]:
        faults, outcomes = [row.fault for row in self.rows], self.outcomes
        kinds = [
            {
                "name": kind,
                **dict.fromkeys(("caught", "caught_where_untouched_passed"), _share(self.caught(kind))),
                "skipped": faults.count("") - faults.count(kind),
                "missed": [
                    answer_dict(row.sample, outcomes[row.sample])
                    for row in self.tried(kind)
                    if outcomes[row.sample].passed
                ],
            }
            for kind in KINDS
        ]
        return {
            "sentence": self.sentence,
            "enough": self.false_alarms.total >= ENOUGH,
            "labelled_by": "code",
            "kinds": kinds,
            "false_alarms": _share(self.false_alarms),
        }


def _share(figure: Share) -> dict[str, Any]:
    return {"count": figure.count, "of": figure.total, "rate": as_dict(figure.rate)}
