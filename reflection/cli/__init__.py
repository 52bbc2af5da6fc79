"""The command line. Commands import what they need when they run, so that help is instant."""

import io
import sys
from collections.abc import Callable

import typer

from reflection.cli import ask, experiments, history, recipe_flags, serve, tuning
from reflection.errors import BadInput, ReflectionError
from reflection.text.encoding import printable

_COMMANDS: tuple[Callable[..., None], ...] = (
    serve.ui,
    ask.ask,
    history.runs,
    history.show,
    ask.resume,
    history.review,
    history.delete,
    history.export,
    history.import_,
    experiments.dataset,
    experiments.experiment,
    experiments.experiments,
    tuning.agreement,
    tuning.faults,
    tuning.tune,
    serve.worker,
)


def _app(called: str) -> typer.Typer:
    app = typer.Typer(
        help="A model drafts an answer, critics judge it, the model revises, and you have the last word.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in _COMMANDS:
        name = command.__name__.removesuffix("_")
        app.command(name)(recipe_flags.expanded(command, called=name == called))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _app(next((word for word in sys.argv[1:] if word != "--"), ""))(prog_name="reflection")
    except ReflectionError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
