"""Taking a run out as a file, and bringing one in."""

from typing import Literal

from sqlalchemy.exc import IntegrityError

from reflection.errors import BadInput
from reflection.render.report import html_report, markdown_report
from reflection.runs import archive
from reflection.runs.run import Run
from reflection.service.permissions import PROGRAM, Permissions, require_allowed
from reflection.store import runs
from reflection.store.database import database

Format = Literal["html", "md", "json"]


def export_run(run: Run, form: Format) -> str:
    return {"html": html_report.page, "md": markdown_report.document, "json": archive.to_json}[form](run)


def import_run(run: Run, rights: Permissions = PROGRAM) -> tuple[Run, bool]:
    """The stored run, and whether it is new here. Nothing resumes an unfinished one until a person asks."""
    require_allowed(run.recipe, rights)  # once it is stored, anybody can go on from it
    db = database()
    try:
        runs.create(db, run, "import", owner=None)
    except IntegrityError:
        return _same_or_later(runs.load(db, run.id), run), False
    return run, True


def _same_or_later(stored: Run, given: Run) -> Run:
    ours, theirs = ([event.model_dump(mode="json") for event in run.events] for run in (stored, given))
    if ours[: len(theirs)] != theirs:
        which = "An earlier state of this run" if theirs[: len(ours)] == ours else "A different run"
        raise BadInput(
            f"{which} is stored under the id {stored.id}; delete that one first to import this file."
        )
    return stored
