"""Experiments become jobs, and their blind labels become label sets."""

import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "012"
down_revision = "011"
_VALUES = {"good": 1, "bad": -1, "a": 1, "b": -1, "tie": 0, "skip": None}
_SAME = ("id", "created_at", "origin", "name", "state", "error", "owner", "lease_until", "stop_requested")


def upgrade() -> None:
    for experiment in _read("experiments"):
        rows = {row.number: row for row in _read("experiment_rows", experiment_id=experiment.id)}
        cells: dict[int, list[sa.Row[Any]]] = defaultdict(list)
        for cell in _read("experiment_cells", experiment_id=experiment.id):
            cells[cell.number].append(cell)
        _add_job(experiment, rows, cells)
        _add_labels(experiment, rows, cells)
    for table in ("experiment_labels", "experiment_cells", "experiment_rows", "experiments"):
        op.drop_table(table)
    op.execute("DELETE FROM jobs WHERE kind = 'trial'")  # their replies and verdicts stay on record


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _read(name: str, **equal: str) -> list[sa.Row[Any]]:
    table = _table(name)
    return list(op.get_bind().execute(table.select().filter_by(**equal).order_by(*table.primary_key)))


def _add_job(experiment: Any, rows: dict[int, Any], cells: dict[int, list[Any]]) -> None:
    steps = {
        f"cells {number}": json.dumps(
            [{**json.loads(cell.result), "answer": json.loads(cell.answer)} for cell in cells[number]]
        )
        for number, row in rows.items()
        if row.state in ("done", "failed")
    }
    spent = {name: getattr(experiment, name) for name in ("tokens", "cost", "seconds")}
    job = {
        "kind": "experiment",
        "step_count": len(rows),
        "steps_done": len(steps),
        "progress": json.dumps(spent),
    }
    op.bulk_insert(_table("jobs"), [job | {name: getattr(experiment, name) for name in _SAME}])
    texts = {"": experiment.plan, "rows": f"[{', '.join(row.data for row in rows.values())}]", **steps}
    op.bulk_insert(
        _table("job_texts"), [{"job_id": experiment.id, "step": s, "data": texts[s]} for s in texts]
    )


def _add_labels(experiment: Any, rows: dict[int, Any], cells: dict[int, list[Any]]) -> None:
    votes: dict[tuple[str, ...], dict[str, list[Any]]] = defaultdict(dict)
    for label in _read("experiment_labels", experiment_id=experiment.id):
        answers = {cell.digest: json.loads(cell.answer).strip() for cell in cells[label.number]}
        if all(key in answers for key in (label.digest, label.other) if key):
            shown = (
                _task(rows[label.number].data),
                *(answers[key] for key in (label.digest, label.other) if key),
            )
            votes[shown][label.reviewer] = [label.reviewer, _VALUES[label.choice], label.created_at]
    labelled: list[dict[str, Any]] = []
    for number, ((task, *shown_answers), given) in enumerate(votes.items()):
        lead = sum(value or 0 for _, value, _ in given.values())
        for place, answer in enumerate(shown_answers):
            row = {
                "sample": {"question": task, "answer": answer},
                "good": (lead > 0) == (place == 0) if lead else None,
                "pair": number if len(shown_answers) == 2 else None,
                "votes": [] if place else list(given.values()),
            }
            labelled.append({"set_id": experiment.id, "number": len(labelled), "data": json.dumps(row)})
    if labelled:
        name = f"Blind labels: {experiment.name[:60]} ({experiment.id})"
        entry = {"id": experiment.id, "name": name, "source": "experiment", "sides": "{}", "tuned_at": 0}
        op.bulk_insert(_table("label_sets"), [entry | {"changed_at": experiment.created_at}])
        op.bulk_insert(_table("label_rows"), labelled)


def _task(data: str) -> str:
    row = json.loads(data)
    before = f"The conversation so far:\n{row['history']}\n\nUser: " if row.get("history") else ""
    return f"{before}{row['question']}" + (f"\n\nContext:\n{row['context']}" if row.get("context") else "")
