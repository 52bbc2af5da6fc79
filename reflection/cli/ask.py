"""The commands that advance a run: `ask` and `resume`."""

import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from reflection.cli import options as flags

if TYPE_CHECKING:
    from reflection.core.run import Run
    from reflection.service.runs.advance import Watcher


def ask(
    question: Annotated[str, Argument(help="The question, or - to read it from standard input.")],
    recipe: flags.RecipeName = None,
    critics: flags.Critics = None,
    check: flags.Checks = None,
    docs: flags.Docs = None,
    tools: flags.Tools = None,
    max_iterations: flags.MaxIterations = None,
    revise: flags.Revise = None,
    base_url: flags.BaseUrl = None,
    api_key: flags.ApiKey = None,
    model: flags.Model = None,
    critic_model: flags.CriticModel = None,
    critique_prompt: flags.CritiquePrompt = None,
    refine_prompt: flags.RefinePrompt = None,
    writer_prompt: flags.WriterPrompt = None,
    draft: Annotated[str | None, Option(metavar="TEXT", help="Start from this text.")] = None,
    store: Annotated[bool, Option(help="Keep the run, so that it appears in the app.")] = True,
    as_json: flags.AsJson = False,
) -> None:
    """Answer a question, showing each draft, critique and diff as it comes."""
    from reflection.checks import parse_check
    from reflection.service.runs.start import execute, new_run, recipe_from_arguments
    from reflection.text.encoding import decode

    settings, keys = recipe_from_arguments(
        recipe,
        base_url,
        api_key,
        critics=critics,
        checks=[dict([parse_check(flag)]) for flag in check or ()],
        docs=docs or None,
        tools=flags.split(tools),
        max_iterations=max_iterations,
        revise=revise,
        model=model,
        critic_model=critic_model,
        **flags.prompt_files(
            critique_prompt=critique_prompt, refine_prompt=refine_prompt, writer_prompt=writer_prompt
        ),
    )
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
