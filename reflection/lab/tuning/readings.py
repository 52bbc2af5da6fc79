"""What trials show without labels: whose revisions pass, and how steady a judge is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from reflection.lab.statistics import Interval, wilson
from reflection.lab.tuning.labels.rows import Outcome
from reflection.service.review.review_labels import VerdictRating


def decisions(rows: Iterable[Sequence[Outcome]]) -> Counter[tuple[bool, ...]]:
    """How many drafts have each pattern of passes, among those that every version decided."""
    return Counter(tuple(o.passed for o in row) for row in rows if all(o.decided for o in row))


def passing(decided: Counter[tuple[bool, ...]], place: int) -> int:
    return sum(count for passes, count in decided.items() if passes[place])


def ratings_by_critic(marks: Iterable[VerdictRating]) -> list[tuple[str, int, int]]:
    """Each critic and aspect with its verdicts marked right and wrong, the most wrong first."""
    counts = Counter((judge_of(mark), mark.right) for mark in marks)
    judges = dict.fromkeys(judge for judge, _ in counts)
    return sorted(((j, counts[j, True], counts[j, False]) for j in judges), key=lambda row: -row[2])


def judge_of(mark: VerdictRating) -> str:
    return f"{mark.verdict.critic} · {mark.verdict.aspect}"


def spread(repeats: Sequence[Outcome]) -> tuple[bool, float]:
    """Whether the decision ever flipped, and the range of the scores."""
    decided = [outcome for outcome in repeats if outcome.decided]
    scores = [outcome.score or 0 for outcome in decided] or [0]
    return len({outcome.passed for outcome in decided}) > 1, max(scores) - min(scores)


@dataclass(frozen=True)
class Stability:
    drafts: int  # those with at least two decisions
    steady: int
    mean_range: float

    @property
    def share(self) -> Interval:
        return wilson(self.steady, self.drafts)


def stability(rows: Sequence[Sequence[Outcome]]) -> Stability:
    spreads = [spread(row) for row in rows if sum(outcome.decided for outcome in row) > 1]
    ranges = [size for _, size in spreads] or [0]
    return Stability(len(spreads), sum(not flipped for flipped, _ in spreads), fmean(ranges))
