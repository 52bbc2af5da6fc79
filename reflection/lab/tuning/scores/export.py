"""Agreement as JSON and as CSV."""

from collections.abc import Sequence
from typing import Any

from reflection.lab.statistics import as_dict
from reflection.lab.tuning.labels.rows import Labelled, Outcome, Outcomes, Sample
from reflection.lab.tuning.scores.agreement import Agreement, Share, decided
from reflection.tables import spreadsheets

_COLUMNS = ("question", "response", "label", "reason", "critic", "agrees", "score", "findings")


def answer_dict(sample: Sample, outcome: Outcome) -> dict[str, Any]:
    judged = outcome.draft.to_dict() if outcome.draft else {}
    kept = {name: judged.get(name) for name in ("score", "passed", "verdicts")}
    return {"question": sample.task, "answer": sample.answer, **kept}


def to_dict(found: Agreement, rows: Sequence[Labelled], outcomes: Outcomes) -> dict[str, Any]:
    score, pairs, fit = found.score, found.pairs, found.fit
    wrong = (row for row in decided(rows, outcomes) if row.good != outcomes[row.sample].passed)
    return {
        "sentence": found.sentence,
        "enough": found.enough,
        "confusion": {
            "good_passed": score.good - score.false_fails,
            "good_failed": score.false_fails,
            "bad_passed": score.false_passes,
            "bad_failed": score.bad - score.false_passes,
        },
        **_rates(score.figures(), "accuracy", "false_pass", "false_fail"),
        "kappa": as_dict(found.kappa),
        "pairs": pairs and {**pairs._asdict(), **_rates(pairs.figures(), "accuracy", "tie_rate")},
        "pass_mark": fit
        and {"best": fit.pass_mark, **{n: as_dict(getattr(fit, n)) for n in fit._fields[1:]}},
        "disagreements": [
            {"label": row.label, "reason": row.reason, **answer_dict(row.sample, outcomes[row.sample])}
            for row in sorted(dict.fromkeys(wrong), key=lambda row: bool(row.good))
        ],
    }


def _rates(figures: list[Share], *keys: str) -> dict[str, Any]:
    return {key: as_dict(figure.rate) for key, figure in zip(keys, figures, strict=True)}


def to_csv(rows: Sequence[Labelled], outcomes: Outcomes) -> bytes:
    lines = []
    for row in rows:
        outcome = outcomes.get(row.sample, Outcome(problem="Not judged."))
        findings = outcome.draft.open_findings if outcome.draft else []
        said = "\n".join(f"{verdict.aspect}: {finding.as_line(quote=True)}" for verdict, finding in findings)
        agrees = ("yes" if outcome.passed == row.good else "no") if outcome.decided else ""
        given = (row.sample.task, row.sample.answer, row.label, row.reason)
        judged = (outcome.status, agrees, outcome.score, outcome.problem or said)
        lines.append(dict(zip(_COLUMNS, (*given, *judged), strict=True)))
    return spreadsheets.to_csv(_COLUMNS, lines)
