"""How well a recipe's critics agree with labels."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from reflection.core.draft import Draft
from reflection.core.verdict import Verdict
from reflection.lab.statistics import Interval, wilson
from reflection.lab.tuning import measures
from reflection.lab.tuning.labels.rows import Labelled, Labels, Outcome, Outcomes, Pair, Sample, left_out
from reflection.lab.tuning.measures import Decision, Scored

ENOUGH = 10  # of each class


class Confusion(NamedTuple):
    good_passed: int
    good_failed: int
    bad_passed: int
    bad_failed: int


@dataclass(frozen=True)
class Pairs:
    """Each answer is judged alone, and the two are ranked as the loop ranks drafts."""

    right: int
    wrong: list[Pair]
    tied: list[Pair]

    @property
    def accuracy(self) -> Interval | None:
        return rate(self.right, self.right + len(self.wrong))

    @property
    def tie_rate(self) -> Interval | None:
        return rate(len(self.tied), self.right + len(self.wrong) + len(self.tied))


@dataclass(frozen=True)
class Fit:
    """Both accuracies are balanced ones. The fitted mark's is from rows that it was not fitted on."""

    mark: float
    held_out: Interval
    current: Interval
    gain: Interval


@dataclass(frozen=True)
class Agreement:
    confusion: Confusion
    kappa: Interval | None
    pairs: Pairs | None
    fit: Fit | None
    disagreements: list[Labelled]
    left_out: dict[str, int]
    skipped: int

    @property
    def good(self) -> int:
        return self.confusion.good_passed + self.confusion.good_failed

    @property
    def bad(self) -> int:
        return self.confusion.bad_passed + self.confusion.bad_failed

    @property
    def enough(self) -> bool:
        return min(self.good, self.bad) >= ENOUGH

    @property
    def accuracy(self) -> Interval | None:
        return rate(self.confusion.good_passed + self.confusion.bad_failed, self.good + self.bad)

    @property
    def false_pass(self) -> Interval | None:
        return rate(self.confusion.bad_passed, self.bad)

    @property
    def false_fail(self) -> Interval | None:
        return rate(self.confusion.good_failed, self.good)

    @property
    def sentence(self) -> str:
        if not (self.good or self.bad):
            return "No answer got a score, so there is nothing to compare with the labels."
        if not self.kappa:
            have, lack = ("good", "bad") if self.good else ("bad", "good")
            return f"Only {have} answers were scored, so agreement can't be told; add {lack} ones."
        if not self.enough:
            return f"Too few labels to tell: {self.good} good and {self.bad} bad, where it takes {ENOUGH} of each."
        figure = f"kappa {span(self.kappa, 2)}"
        if self.kappa.low <= 0:
            return f"{'Worse' if self.kappa.high < 0 else 'Not clearly better'} than chance: {figure}."
        how = "well" if self.kappa.low >= 0.6 else "in part"
        passes = f"It passes {self.confusion.bad_passed:,} of {self.bad:,} bad answers."
        return f"Agrees {how} with the labels: {figure}. {passes}"

    @property
    def mark_sentence(self) -> str:
        if not (fit := self.fit):
            if self.enough:
                return "No verdict here follows a pass mark, so there is none to fit."
            return f"A pass mark can be fitted from {ENOUGH} good and {ENOUGH} bad answers."
        figures = (
            f"On rows that it was not fitted on, its balanced accuracy is {percent(fit.held_out)}, "
            f"against {percent(fit.current)} as the recipe stands"
        )
        verdict = "a clear gain" if fit.gain.low > 0 else "no clear gain"
        return f"A pass mark of {fit.mark:g} fits best. {figures}: {verdict}."

    def figures(self) -> list[tuple[str, str, str]]:
        """Each is a name, a value with its interval, and what it counts."""
        matrix, pairs = self.confusion, self.pairs
        agreed = matrix.good_passed + matrix.bad_failed
        found = [
            ("Agreement", percent(self.accuracy), f"{agreed:,} of {self.good + self.bad:,} answers"),
            ("False passes", percent(self.false_pass), f"{matrix.bad_passed:,} of {self.bad:,} bad answers"),
            (
                "False fails",
                percent(self.false_fail),
                f"{matrix.good_failed:,} of {self.good:,} good answers",
            ),
            ("Cohen's kappa", span(self.kappa, 2) if self.kappa else "–", "0 is chance, 1 is perfect"),
        ]
        if pairs:
            ranked, ties = pairs.right + len(pairs.wrong), len(pairs.tied)
            found += [
                (
                    "Pair accuracy",
                    percent(pairs.accuracy),
                    f"{pairs.right:,} of {ranked:,} pairs with no tie",
                ),
                ("Ties", percent(pairs.tie_rate), f"{ties:,} of {ranked + ties:,} pairs"),
            ]
        return found

    def lines(self) -> list[str]:
        return [
            *(f"{name:15}{value:24}{counts}" for name, value, counts in self.figures()),
            self.mark_sentence,
        ]


def rate(count: int, total: int) -> Interval | None:
    return wilson(count, total) if total else None


def span(interval: Interval, digits: int = 0, unit: str = "") -> str:
    mean, low, high = (f"{value:z.{digits}f}" for value in interval)
    return f"{mean}{unit} ({low} to {high})"


def percent(interval: Interval | None) -> str:
    return span(interval, unit="%") if interval else "–"


def agreement(labels: Labels, outcomes: Outcomes, mark: float) -> Agreement:
    drafts = {sample: o.draft for sample, o in outcomes.items() if o.decided and o.draft}
    rows = [row for row in labels.rows if row.sample in drafts]
    decisions = decisions_on(rows, outcomes)
    counts = Counter((row.good, row.passed) for row in decisions)
    enough = min(sum(row.good is good for row in rows) for good in (True, False)) >= ENOUGH
    disagreements = (row for row in rows if row.good != drafts[row.sample].passed)
    return Agreement(
        confusion=Confusion(*(counts[good, passed] for good in (True, False) for passed in (True, False))),
        kappa=measures.kappa(decisions),
        pairs=_pairs(labels, drafts) if labels.pairs else None,
        fit=_fit(rows, drafts, decisions, mark) if enough else None,
        disagreements=sorted(dict.fromkeys(disagreements), key=lambda row: bool(row.good)),
        left_out=left_out(outcomes[row.sample] for row in labels.rows if row.sample in outcomes),
        skipped=labels.skipped,
    )


def decisions_on(rows: Iterable[Labelled], outcomes: Outcomes) -> list[Decision]:
    return [Decision(row.sample.task, bool(row.good), outcomes[row.sample].passed) for row in rows]


def _pairs(labels: Labels, drafts: Mapping[Sample, Draft]) -> Pairs:
    ranked = [
        (pair, drafts[pair.better].standing, drafts[pair.worse].standing)
        for pair in labels.pairs
        if set(pair) <= drafts.keys()
    ]
    return Pairs(
        sum(better > worse for _, better, worse in ranked),
        [pair for pair, better, worse in ranked if better < worse],
        [pair for pair, better, worse in ranked if better == worse],
    )


def _fit(
    rows: list[Labelled], drafts: Mapping[Sample, Draft], now: list[Decision], mark: float
) -> Fit | None:
    if not any(_follows_mark(verdict) for draft in drafts.values() for verdict in draft.counted):
        return None
    scored = [Scored(row.sample.task, bool(row.good), _clears(drafts[row.sample])) for row in rows]
    fitted = measures.held_out(scored, mark)
    after, before = measures.balanced_accuracy(fitted), measures.balanced_accuracy(now)
    gain = measures.gain(now, fitted)
    assert after and before and gain
    return Fit(measures.best_mark(scored, mark), after, before, gain)


def _follows_mark(verdict: Verdict) -> bool:
    return not verdict.blocking and verdict.source != "code" and verdict.critic != "rules"


def _clears(draft: Draft) -> float:
    return min(
        (v.score or 0) if _follows_mark(v) and not v.refused else inf if v.passed else -inf
        for v in draft.counted
    )


def interval_dict(interval: Interval | None) -> dict[str, float] | None:
    return {"value": interval.mean, "low": interval.low, "high": interval.high} if interval else None


def answer_dict(sample: Sample, outcome: Outcome) -> dict[str, Any]:
    judged = outcome.draft.to_dict() if outcome.draft else {}
    kept = {name: judged.get(name) for name in ("score", "passed", "verdicts")}
    return {"question": sample.task, "answer": sample.answer, **kept}


def as_dict(found: Agreement, outcomes: Outcomes) -> dict[str, Any]:
    pairs, fit = found.pairs, found.fit
    rates = ("accuracy", "false_pass", "false_fail", "kappa")
    return {
        "sentence": found.sentence,
        "enough": found.enough,
        "confusion": found.confusion._asdict(),
        **{name: interval_dict(getattr(found, name)) for name in rates},
        "pairs": pairs
        and {
            "right": pairs.right,
            "wrong": len(pairs.wrong),
            "ties": len(pairs.tied),
            "accuracy": interval_dict(pairs.accuracy),
            "tie_rate": interval_dict(pairs.tie_rate),
        },
        "pass_mark": fit
        and {
            "best": fit.mark,
            **{n: interval_dict(getattr(fit, n)) for n in ("held_out", "current", "gain")},
        },
        **found.left_out,
        "skipped": found.skipped,
        "disagreements": [
            {
                "label": "good" if row.good else "bad",
                "reason": row.reason,
                **answer_dict(row.sample, outcomes[row.sample]),
            }
            for row in found.disagreements
        ],
    }


def shortfall(found: Agreement, labelled: int, least: float) -> str | None:
    """Why a gate at this agreement is not passed. An answer with no decision disagrees, so that an outage can't pass."""
    agreed = found.confusion.good_passed + found.confusion.bad_failed
    if 100 * agreed >= least * labelled:
        return None
    return f"The critic agrees with {agreed:,} of {labelled:,} labels, which is under {least:g}%."


CSV_COLUMNS = ("question", "response", "label", "reason", "critic", "agrees", "score", "findings")


def csv_rows(labels: Labels, outcomes: Outcomes) -> Iterable[dict[str, Any]]:
    for row in labels.rows:
        outcome = outcomes.get(row.sample, Outcome(problem="Not judged."))
        findings = outcome.draft.open_findings if outcome.draft else []
        said = "\n".join(f"{verdict.aspect}: {finding.as_line(quote=True)}" for verdict, finding in findings)
        agrees = ("yes" if outcome.passed == row.good else "no") if outcome.decided else ""
        label = "good" if row.good else "bad"
        cells = (
            row.sample.task,
            row.sample.answer,
            label,
            row.reason,
            outcome.standing,
            agrees,
            outcome.score,
        )
        yield dict(zip(CSV_COLUMNS, (*cells, outcome.problem or said), strict=True))
