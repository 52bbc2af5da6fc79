"""The commands on stored runs: `runs`, `show` and `review`."""

import getpass
from datetime import UTC, datetime
from typing import Annotated

from typer import Option

from reflection.cli import options as flags
from reflection.errors import BadInput


def runs(
    limit: Annotated[int | None, Option(min=1, help="Only this many of the newest.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """List the runs, newest first."""
    from reflection.render.terminal import printable
    from reflection.service.history import get_run, list_runs

    summaries = list_runs(limit)
    if as_json:
        flags.print_json([get_run(summary.id).to_dict() for summary in summaries])
        return
    if not summaries:
        print('No runs yet. Start one: reflection ask "Why is the sky blue?"')
    for run in summaries:
        when = datetime.fromtimestamp(run.created_at, UTC).astimezone()
        question = printable(" ".join(run.question.split()))[:60]
        print(
            f"{run.id}  {when:%Y-%m-%d %H:%M}  {run.decision or run.state:<15}  {run.stop_reason or '':<14}  {question}"
        )


def show(run_id: flags.RunId, as_json: flags.AsJson = False) -> None:
    """Show a run's drafts, critiques and diffs."""
    from reflection.render.terminal import Trace
    from reflection.service.history import get_run

    run = get_run(run_id)
    if as_json:
        flags.print_json(run.to_dict())
    else:
        Trace().replay(run)


def review(
    run_id: flags.RunId,
    approve: Annotated[bool, Option("--approve", help="The answer may be used.")] = False,
    reject: Annotated[bool, Option("--reject", help="The answer may not be used.")] = False,
    override: Annotated[str | None, Option(metavar="TEXT", help="Use this answer instead.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    as_json: flags.AsJson = False,
) -> None:
    """Approve, reject or override a run's answer."""
    from reflection.events import Decision
    from reflection.service import review as service

    if approve + reject + (override is not None) != 1:
        raise BadInput("Give exactly one of --approve, --reject and --override TEXT.")
    decision: Decision = "approved" if approve else "rejected" if reject else "overridden"
    run = service.review(run_id, decision, text=override, note=note, reviewer=_user())
    if as_json:
        flags.print_json(run.to_dict())
    else:
        print(f"Run {run.id} is {decision}.")


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""
