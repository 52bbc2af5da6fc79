"""The commands that advance a run: `ask` and `resume`."""

import json
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli.recipe_flags import RecipeFlags
from reflection.errors import BadInput
from reflection.text.encoding import decode, printable, read_file

if TYPE_CHECKING:
    from reflection.runs.run import Run
    from reflection.service.runs.advance import Watcher


def ask(
    question: Annotated[
        str | None, Argument(help="The question, or - to read it from standard input.")
    ] = None,
    *,
    recipe: flags.RecipeName = None,
    changes: RecipeFlags,
    draft: Annotated[str | None, Option(metavar="TEXT", help="Start from this text.")] = None,
    messages: Annotated[
        Path | None, Option(metavar="FILE", help="Chat messages as JSON, before any question.")
    ] = None,
    context: Annotated[
        list[str] | None, Option(metavar="TEXT", help="For the writer and the critics; repeatable.")
    ] = None,
    metadata: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Or a JSON object; repeatable.")
    ] = None,
    schema: Annotated[Path | None, Option(metavar="FILE", help="The answer is JSON of this schema.")] = None,
    store: Annotated[bool, Option(help="Keep the run, so that it appears in the app.")] = True,
    as_json: flags.AsJson = False,
) -> None:
    """Answer a question, showing each draft, critique and diff as it comes."""
    from reflection.service.runs.start import execute, new_run
    from reflection.service.runs.tasks import read_task

    settings, keys = changes.over(recipe)
    question = decode(sys.stdin.buffer.read(), "Standard input").text if question == "-" else question
    shape, facts = schema and _json_file(schema), _pairs(metadata or [])
    task = read_task(_asked(question, messages), draft=draft, context=context, metadata=facts, schema=shape)
    run = new_run(task, settings, own_key=bool(keys), store=store)
    _follow(lambda watch: execute(run, "cli" if store else None, keys, watch), as_json)


def _asked(question: str | None, file: Path | None) -> object:
    if file is None:
        if question is None:
            raise BadInput("Give a question, or --messages FILE.")
        return question
    given = _json_file(file)
    if not isinstance(listed := given.get("messages") if isinstance(given, dict) else given, list):
        raise BadInput(f"{file} holds no list of messages; give each a role and a content.")
    return listed if question is None else [*listed, {"role": "user", "content": question}]


def _json_file(file: Path) -> Any:
    from reflection.recipes.recipe import MAX_FILE_BYTES

    return _json(read_file(file, MAX_FILE_BYTES), str(file))


def _json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not valid JSON ({error}); correct it.") from None


def _pairs(given: list[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for text in given:
        if text.lstrip().startswith("{"):
            found |= _json(text, "--metadata")
        elif "=" in text:
            found |= dict([text.split("=", 1)])
        else:
            raise BadInput("Give --metadata as KEY=VALUE, such as ticket=T-7.")
    return found


def resume(run_id: flags.RunId, api_key: flags.ApiKey = None, as_json: flags.AsJson = False) -> None:
    """Finish a run that was interrupted, or that ended in an error."""
    from reflection.service.runs import advance
    from reflection.service.runs.history import get_run
    from reflection.service.runs.start import keys_for

    run = get_run(run_id)
    _follow(lambda watch: advance.resume(run.id, keys_for(run.recipe, api_key), watch), as_json)


def _follow(work: "Callable[[Watcher], Coroutine[Any, Any, Run]]", as_json: bool) -> None:
    """Progress goes to stderr, and the answer or the JSON to stdout."""
    from reflection.render.terminal import Trace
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
