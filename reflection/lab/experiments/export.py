"""Results as JSON, as text and as CSV."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from reflection.lab.datasets import Row
from reflection.lab.experiments import blind_labels, findings
from reflection.lab.experiments.cells import Cell
from reflection.lab.experiments.results import ArmResult, Comparison, Results
from reflection.lab.experiments.runner import plan_of
from reflection.render import story
from reflection.store import experiment_rows
from reflection.store.database import database
from reflection.store.experiments import Experiment
from reflection.tables import spreadsheets

_COLUMNS = "row question expected arm answer status grade label drafts tokens cost seconds run error"


def overview(experiment: Experiment) -> dict[str, Any]:
    names = ("id", "name", "state", "error", "created_at", "rows_done", "tokens", "cost")
    return {**{name: getattr(experiment, name) for name in names}, "rows": experiment.row_count}


def to_dict(results: Results) -> dict[str, Any]:
    return {
        **overview(results.experiment),
        "headline": findings.headline(results),
        "warnings": [doubt.text for doubt in findings.doubts(results)],
        "details": findings.details(results),
        "grade": results.plan.grade,
        "grade_seen_by_loop": results.plan.grade == "checks",
        "cautions": findings.cautions(results.plan),
        "arms": [_arm(result) for result in results.shown],
        "comparisons": [_comparison(comparison) for comparison in results.comparisons if comparison.rows],
    }


def _arm(result: ArmResult) -> dict[str, Any]:
    mean, low, high = result.quality or (None, None, None)
    return {
        "name": result.arm.name,
        "mean": mean,
        "low": low,
        "high": high,
        "tokens": result.spend.tokens,
        "fixed": result.fixed,
        "broken": result.broken,
        **{status: result.statuses[status] for status in ("graded", "failed", "unscored")},
        "unread_verdicts": result.unread,
        "calls": result.spend.calls,
        "cost": result.spend.cost,
        "seconds": result.spend.seconds,
        "by_iteration": result.curve,
        "enough_drafts": result.enough_drafts,
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "arm": comparison.arm.name,
        "against": comparison.against.name,
        **comparison.difference._asdict(),
        **{name: getattr(comparison, name) for name in ("rows", "wins", "losses", "p")},
        "clear": bool(comparison.direction),
    }


def to_text(results: Results) -> str:
    width = max(len(result.arm.name) for result in results.shown)
    table = [f"{'arm':{width}}  {'mean (95%)':17} fixed broken failed unscored     tokens  cost"]
    for result in results.shown:
        quality = "{:.0f} ({:.0f} to {:.0f})".format(*result.quality) if result.quality else "–"
        counts = f"{result.fixed:5} {result.broken:6} {result.statuses['failed']:6} {result.statuses['unscored']:8}"
        spend = f"{result.spend.tokens:10,}  {story.cost(result.spend.cost)}"
        table.append(f"{result.arm.name:{width}}  {quality:17} {counts} {spend}")
    state = f"{findings.state_name(results.experiment)} · {findings.progress_note(results.experiment)}"
    notes = [findings.grade_note(results.plan), *findings.cautions(results.plan), state]
    return "\n".join([findings.headline(results), *findings.details(results), "", *table, "", *notes])


def to_csv(experiment: Experiment) -> bytes:
    """One line for each row and arm."""
    return spreadsheets.to_csv(_COLUMNS.split(), _lines(experiment))


def _lines(experiment: Experiment) -> Iterator[dict[str, object]]:
    db, plan, labelled = database(), plan_of(experiment), blind_labels.grades(experiment.id)
    arms, finished = plan.arms, experiment_rows.finished(db, experiment.id, answers=True)
    while chunk := list(islice(finished, 200)):
        data = experiment_rows.data(db, experiment.id, [cells[0].number for cells in chunk])
        for stored in (cells[place] for cells in chunk for place in plan.shown):
            cell, label = Cell.decode(stored.result), labelled(stored)
            row = Row(**json.loads(data[stored.number]))
            yield {
                "question": row.question,
                "expected": row.wanted,
                "row": stored.number,
                "arm": arms[stored.arm].name,
                "answer": stored.answer,
                "status": cell.status,
                "grade": cell.grade,
                "label": None if label is None else "good" if label else "bad",
                "drafts": len(cell.curve) or None,
                "tokens": cell.spend.tokens,
                "cost": cell.spend.cost,
                "seconds": round(cell.spend.seconds, 2),
                "run": cell.run_id,
                "error": cell.error,
            }
