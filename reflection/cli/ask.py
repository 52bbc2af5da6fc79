"""The commands that advance a run: `ask` and `resume`."""

import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli.recipe_flags import RecipeFlags

if TYPE_CHECKING:
    from reflection.core.run import Run
    from reflection.service.runs.advance import Watcher


def ask(
    question: Annotated[str, Argument(help="The question, or - to read it from standard input.")],
    *,
    recipe: flags.RecipeName = None,
    changes: RecipeFlags,
    draft: Annotated[str | None, Option(metavar="TEXT", help="Start from this text.")] = None,
    store: Annotated[bool, Option(help="Keep the run, so that it appears in the app.")] = True,
    as_json: flags.AsJson = False,
) -> None:
    """Answer a question, showing each draft, critique and diff as it comes."""
    from reflection.service.runs.start import execute, new_run
    from reflection.text.encoding import decode

    settings, keys = changes.over(recipe)
    question = decode(sys.stdin.buffer.read(), "Standard input").text if question == "-" else question
    run = new_run(question, settings, draft=draft, own_key=bool(keys), store=store)
    _follow(lambda watch: execute(run, "cli" if store else None, keys, watch), as_json)


def resume(run_id: flags.RunId, api_key: flags.ApiKey = None, as_json: flags.AsJson = False) -> None:
    """Finish a run that was interrupted, or that ended in an error."""
    from reflection.service.runs import advance
    from reflection.service.runs.history import get_run
    from reflection.service.runs.start import keys_for

    run = get_run(run_id)
    _follow(lambda watch: advance.resume(run.id, keys_for(run.recipe, api_key), watch), as_json)


def _follow(work: "Callable[[Watcher], Coroutine[Any, Any, Run]]", as_json: bool) -> None:
    """Progress goes to stderr, and the answer or the JSON to stdout."""
    from reflection.render.terminal import Trace, printable
    from reflection.service.jobs import engine

    run = None
    with Trace(stderr=True, steps=not as_json) as trace, suppress(KeyboardInterrupt):
        run = engine.call(work(trace.follow))
    if not (run := run or trace.run):
        raise Exit(130)
    trace.outcome(run)
    if as_json:
        flags.print_json(run.to_dict())
    elif run.output is not None:
        print(printable(run.output) if sys.stdout.isatty() else run.output)
    raise Exit(1 if run.stop_reason == "error" else 0)
