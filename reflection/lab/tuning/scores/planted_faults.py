"""The share of planted faults that a recipe's critics catch. Code makes these labels, not a person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reflection.lab.statistics import Interval
from reflection.lab.tuning.labels.planting import KINDS, plant
from reflection.lab.tuning.labels.rows import Outcomes, Sample, left_out
from reflection.lab.tuning.scores.agreement import ENOUGH, answer_dict, interval_dict, percent, rate

BY_CODE = (
    "Code planted these faults and no person checked them: now and then a change leaves an answer acceptable."
)


@dataclass(frozen=True)
class Planted:
    original: Sample
    broken: dict[str, Sample]  # by kind, without those that can't be planted in it


def plant_all(answers: Sequence[Sample]) -> list[Planted]:
    return [
        Planted(s, {kind: replace(s, answer=text) for kind in KINDS if (text := plant(s.answer, kind))})
        for s in dict.fromkeys(answers)
    ]


def samples(planted: Sequence[Planted]) -> list[Sample]:
    return [sample for item in planted for sample in (item.original, *item.broken.values())]


@dataclass(frozen=True)
class Share:
    """How many of some answers the critics failed."""

    failed: int
    total: int

    @classmethod
    def of(cls, answers: Iterable[Sample], outcomes: Outcomes) -> "Share":
        decided = [outcomes[s] for s in answers if s in outcomes and outcomes[s].decided]
        return cls(sum(not outcome.passed for outcome in decided), len(decided))

    @property
    def rate(self) -> Interval | None:
        return rate(self.failed, self.total)

    def to_dict(self) -> dict[str, Any]:
        return {"count": self.failed, "of": self.total, "rate": interval_dict(self.rate)}


@dataclass(frozen=True)
class Kind:
    name: str
    caught: Share
    caught_alone: Share  # where the untouched answer passed, so that the fault made the difference
    skipped: int
    missed: list[tuple[Sample, Sample]]  # the untouched answer, and the broken one that passed


@dataclass(frozen=True)
class Catch:
    kinds: list[Kind]
    false_alarms: Share
    alarmed: list[Sample]
    left_out: dict[str, int]

    @property
    def sentence(self) -> str:
        caught, total = (
            sum(getattr(kind.caught, name) for kind in self.kinds) for name in ("failed", "total")
        )
        if not (total and self.false_alarms.total):
            return "Too few answers got a score to say what is caught."
        alarms = self.false_alarms
        return (
            f"Catches {caught:,} of {total:,} planted faults, "
            f"and fails {alarms.failed:,} of {alarms.total:,} untouched answers."
        )

    @property
    def caution(self) -> str:
        count = self.false_alarms.total
        return (
            f"Too few answers to tell: it takes {ENOUGH}, and {count} got a score." if count < ENOUGH else ""
        )

    def lines(self) -> list[str]:
        rows = [(KINDS[kind.name][0], kind.caught, kind.skipped) for kind in self.kinds]
        return [
            f"{title:32}{percent(share.rate):20}{share.failed} of {share.total}"
            + (f", {skipped} skipped" if skipped else "")
            for title, share, skipped in [*rows, ("False alarms", self.false_alarms, 0)]
        ]


def catch(planted: Sequence[Planted], outcomes: Outcomes) -> Catch:
    passed = {sample for sample, outcome in outcomes.items() if outcome.passed}
    kinds = []
    for name in KINDS:
        pairs = [(item.original, item.broken[name]) for item in planted if name in item.broken]
        kinds.append(
            Kind(
                name,
                Share.of((broken for _, broken in pairs), outcomes),
                Share.of((broken for original, broken in pairs if original in passed), outcomes),
                len(planted) - len(pairs),
                [pair for pair in pairs if pair[1] in passed],
            )
        )
    originals = [item.original for item in planted]
    alarmed = [s for s in originals if s in outcomes and outcomes[s].standing == "fails"]
    return Catch(kinds, Share.of(originals, outcomes), alarmed, left_out(outcomes.values()))


def as_dict(found: Catch, outcomes: Outcomes) -> dict[str, Any]:
    return {
        "sentence": found.sentence,
        "enough": not found.caution,
        "labelled_by": "code",
        "kinds": [
            {
                "name": kind.name,
                "caught": kind.caught.to_dict(),
                "caught_where_untouched_passed": kind.caught_alone.to_dict(),
                "skipped": kind.skipped,
                "missed": [answer_dict(broken, outcomes[broken]) for _, broken in kind.missed],
            }
            for kind in found.kinds
        ],
        "false_alarms": found.false_alarms.to_dict(),
        **found.left_out,
    }
