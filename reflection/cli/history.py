"""The commands on stored runs: `runs`, `show`, `export`, `import`, `review` and `delete`."""

import json
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, confirm

from reflection.cli import options as flags
from reflection.errors import BadInput
from reflection.home import os_user
from reflection.text.encoding import printable, read_bytes
from reflection.text.phrases import excerpt


def runs(
    limit: Annotated[int | None, Option(min=1, help="Only this many of the newest.")] = None,
    search: Annotated[
        str, Option(metavar="WORDS", help="Only those with these in their texts or metadata.")
    ] = "",
    experiments: Annotated[bool, Option("--experiments", help="Include the runs of experiments.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """List the runs, newest first."""
    from reflection.service.runs.history import Filter, list_runs, whole_runs

    only = Filter(text=search, experiments=experiments)
    if as_json:
        _print_json_list(run.to_dict() for run in whole_runs(limit, only))
        return
    summaries = list_runs(limit, only=only)
    if not summaries:
        print(
            "No run matches." if search else 'No runs yet. Start one: reflection ask "Why is the sky blue?"'
        )
    for run in summaries:
        when = datetime.fromtimestamp(run.created_at, UTC).astimezone()
        question = printable(" ".join(run.question.split()))[:60]
        print(
            f"{run.id}  {when:%Y-%m-%d %H:%M}  {run.decision or run.state:<15}  {run.stop_reason or '':<14}  {question}"
        )


def _print_json_list(items: Iterable[Any]) -> None:
    empty = True
    for item in items:
        text = json.dumps(item, ensure_ascii=False, indent=2).replace("\n", "\n  ")
        print("[" if empty else ",", text, sep="\n  ", end="")
        empty = False
    print("[]" if empty else "\n]")


def show(run_id: flags.RunId, as_json: flags.AsJson = False) -> None:
    """Show a run's drafts, critiques and diffs."""
    from reflection.render.terminal import Trace
    from reflection.service.runs.history import for_caller, get_run

    if as_json:
        flags.print_json(for_caller(run_id).to_dict())
    else:
        Trace().replay(get_run(run_id))


def export(
    run_id: flags.RunId,
    form: Annotated[Literal["html", "md", "json"], Option("--format", help="JSON imports again.")] = "json",
) -> None:
    """Print a run as an HTML report, as Markdown or as JSON."""
    from reflection.service.runs.history import get_run
    from reflection.service.runs.transfer import export_run

    text = export_run(get_run(run_id), form)
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def import_(file: Annotated[Path, Argument(metavar="FILE", help="A run exported as JSON.")]) -> None:
    """Store a run that was exported as JSON."""
    from reflection.runs import archive
    from reflection.service.runs.transfer import import_run

    run, new = import_run(archive.from_json(read_bytes(file, archive.MAX_BYTES)))
    print(f"Run {run.id} is {'imported' if new else 'here already'}.")


def review(
    run_id: flags.RunId,
    approve: Annotated[bool, Option("--approve", help="The answer may be used.")] = False,
    reject: Annotated[bool, Option("--reject", help="The answer may not be used.")] = False,
    override: Annotated[str | None, Option(metavar="TEXT", help="Use this answer instead.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    as_json: flags.AsJson = False,
) -> None:
    """Approve, reject or override a run's answer."""
    from reflection.core.events import Decision
    from reflection.service.review import deciding as service

    if approve + reject + (override is not None) != 1:
        raise BadInput("Give exactly one of --approve, --reject and --override TEXT.")
    decision: Decision = "approved" if approve else "rejected" if reject else "overridden"
    run = service.review_for_caller(
        run_id, decision, text=override, note=note, reviewer=os_user(), replace=True
    )
    if as_json:
        flags.print_json(run.to_dict())
    else:
        kept = " The override stays its answer." if run.review and run.review.confirms else ""
        print(f"Run {run.id} is {decision}.{kept}")


def delete(
    run_id: flags.RunId, yes: Annotated[bool, Option("--yes", help="Don't ask first.")] = False
) -> None:
    """Delete a run for good, with its drafts, critiques and decisions."""
    from reflection.lab import deleting
    from reflection.service.runs import history

    if not (run := history.summary(history.full_id(run_id))):
        raise BadInput(f"Run {run_id} was deleted just now.")
    if not (yes or sys.stdin.isatty()):
        raise BadInput(f"Nobody is here to confirm this; to delete run {run.id}, add --yes.")
    if not yes:
        confirm(
            printable(f"Delete run {run.id} (“{excerpt(run.question, 60)}”) for good?"), abort=True, err=True
        )
    deleting.delete_run(run.id)
    forks = [fork.id for fork in history.forks_of(run)]
    print(f"Run {run.id} is deleted." + (f" Its forks stay: {', '.join(forks)}." if forks else ""))
