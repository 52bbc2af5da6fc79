"""A file of questions goes through one recipe into the review queue, and comes back with its answers."""

import itertools
import json
import time
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from reflection.core.events import Resumed
from reflection.core.task import Task
from reflection.errors import BadInput, NotFound
from reflection.lab import datasets
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service.permissions import MEMBER, Permissions
from reflection.service.review import decision_record, links
from reflection.service.runs.start import new_run
from reflection.service.runs.tasks import MAX_KEY_CHARS, MAX_METADATA_KEYS, clean_text, read_task
from reflection.store import reviews, runs, uploads
from reflection.store.database import database
from reflection.store.uploads import Progress as Progress
from reflection.store.uploads import Upload as Upload
from reflection.store.uploads import UploadRow
from reflection.tables import Columns, Table, usage
from reflection.text.phrases import quoted

MAX_ROWS = 10_000
_METADATA_CELL_CHARS = 200
_ADDED = ("final_answer", "decision", "reviewer", "note", "decided_at", "confidence", "problem", "run_id")


def start(
    table: Table,
    name: str,
    recipe: Recipe,
    *,
    question: str,
    draft: str | None = None,
    context: str | None = None,
    history: str | None = None,
    judge_only: bool = False,
    rights: Permissions = MEMBER,
) -> Upload:
    """`question`, `draft`, `context` and `history` name columns. With `judge_only`, existing answers are not revised."""
    if len(table.rows) > MAX_ROWS:
        raise BadInput(f"The file has {len(table.rows):,} rows and the limit is {MAX_ROWS:,}; split it.")
    for column in (question, draft, context, history):
        if column is not None and column not in table.columns:
            raise BadInput(f"The file has no column “{column}”; pick one of its own.")
    recipe = recipe.replace(review="all", max_iterations=1 if judge_only else None)
    printable = "".join(filter(str.isprintable, name))[:200]
    upload = Upload(
        uuid4().hex[:12], time.time(), printable, recipe.name, list(table.columns), len(table.rows)
    )
    rows, started = [], []
    for number, cells in enumerate(table.rows, 1):
        try:
            task = _task(cells, Columns(question, context=context, history=history, draft=draft))
        except BadInput as error:
            rows.append(UploadRow(number, cells, None, str(error)))
            continue
        started.append(new_run(task, recipe, batch=upload.id, rights=rights))
        rows.append(UploadRow(number, cells, started[-1].id, None))
    if not started:
        raise BadInput(f"No row has a usable question in the column “{question}”; pick another column.")
    uploads.create(database(), upload, rows, started)
    return upload


def describe(table: Table, columns: Columns) -> usage.ColumnUse:
    columns = Columns(columns.question, context=columns.context, history=columns.history, draft=columns.draft)
    used = usage.roles_of(columns, "question", "history", "draft", "context")
    kept = list(dict.fromkeys(name for row in table.rows for name in _metadata(row, columns)))
    roles, remarks = usage.describe(table, used, [columns.question], kept)
    if not columns.draft:
        roles += " No column holds answers, so the model writes them."
    if kept:
        roles += f" Each run's metadata comes from {quoted(kept)}."
    return usage.ColumnUse(f"{roles} The export keeps every column.", remarks)


def _metadata(cells: dict[str, str], columns: Columns) -> dict[str, str]:
    """The row's other short cells."""
    others = (
        (name, cell)
        for name, cell in cells.items()
        if name
        and name not in vars(columns).values()
        and 0 < len(json.dumps(cell, ensure_ascii=False)) - 2 <= _METADATA_CELL_CHARS
    )
    return dict(itertools.islice(others, MAX_METADATA_KEYS))


def _task(cells: dict[str, str], columns: Columns) -> Task:
    if not (asked := datasets.asked(cells, columns)).question.strip():
        raise BadInput("The question is empty.")
    given = cells.get(columns.draft, "") if columns.draft else ""
    return read_task(
        replace(asked, context=None).task,
        draft=clean_text(given, "answer") if given.strip() else None,
        context=asked.context,
        metadata={name[:MAX_KEY_CHARS]: cell for name, cell in _metadata(cells, columns).items()},
    )


def export(upload_id: str) -> Table:
    """Every row as it came, in its place, with the review's columns after its own."""
    db = database()
    upload, rows = uploads.load(db, upload_id), uploads.rows(db, upload_id)
    names = {name: _unused(name, upload.columns) for name in _ADDED}
    found = runs.load_many(db, [row.run_id for row in rows if row.run_id])
    results = {run.id: _result(links.latest(run)) for run in found}
    exported = []
    for row in rows:
        missing = {"decision": "not run", "problem": row.problem or "Its run was deleted."}
        result = results.get(row.run_id or "", missing)
        cells = {column: row.cells.get(column, "") for column in upload.columns}
        exported.append(cells | {column: result.get(name, "") for name, column in names.items()})
    return Table([*upload.columns, *names.values()], exported)


def _result(run: Run) -> dict[str, str]:
    result = {
        "final_answer": run.final_answer or "",
        "decision": "running" if run.state == "running" else "waiting" if run.drafts else "failed",
        "confidence": run.confidence or "",
        "problem": run.error or "",
        "run_id": run.id,
    }
    if review := run.review:
        result |= {
            "decision": "sent back" if review.sent_to else review.decision,
            "reviewer": review.reviewer,
            "note": run.review_note,
            "decided_at": decision_record.timestamp(review.at),
        }
    return result


def _unused(name: str, columns: list[str]) -> str:
    taken = {column.casefold() for column in columns}
    return next(new for n in itertools.count(1) if (new := f"{name}_{n}" if n > 1 else name) not in taken)


def try_failed_again(upload_id: str) -> None:
    """Reopen the undecided runs that ended in an error; the app takes them up as it did at first."""
    db = database()
    failed = uploads.run_ids(db, upload_id, stop_reason="error", state="awaiting_review")
    for run in runs.load_many(db, failed):
        if run.error and not run.review:
            position = len(run.events)
            run.apply(Resumed(attempt=len(run.all(Resumed)) + 1))
            runs.append_unchanged(db, runs.Change.of(run, position))


def source(run: Run) -> tuple[Upload, UploadRow] | None:
    """The file and the row that a run came from."""
    db = database()
    if not run.started.batch:
        return None
    run_id: str | None = run.id
    row, visited = None, set()
    while run_id and run_id not in visited and (row := uploads.row_of(db, run_id)) is None:
        visited.add(run_id)
        run_id = reviews.sender(db, run_id)
    try:
        return (uploads.load(db, run.started.batch), row) if row else None
    except NotFound:
        return None


def newest(limit: int, offset: int = 0) -> list[Upload]:
    return uploads.newest(database(), limit, offset)


def newest_and(upload_id: str | None, limit: int) -> list[Upload]:
    """With this one too, however old, unless it was deleted."""
    found = newest(limit)
    with suppress(NotFound):
        if upload_id and all(upload.id != upload_id for upload in found):
            found.append(uploads.load(database(), upload_id))
    return found


def count() -> int:
    return uploads.count(database())


def progress(upload_id: str) -> Progress:
    return uploads.progress(database(), upload_id)


def left_out(upload_id: str) -> list[UploadRow]:
    return uploads.left_out(database(), upload_id)
