"""The command line. Commands import what they need when they run, so that help is instant."""

import io
import sys

import typer

from reflection.cli import ask, experiments, history, serve, tuning, worker
from reflection.errors import BadInput, ReflectionError

app = typer.Typer(
    help="A model drafts an answer, critics judge it, the model revises, and you have the last word.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (serve.ui, ask.ask, history.runs, history.show, ask.resume, history.review):
    app.command()(command)
app.command()(history.export)
app.command("import")(history.import_)
for lab_command in (experiments.dataset, experiments.experiment, experiments.experiments):
    app.command()(lab_command)
app.command()(tuning.agreement)
app.command()(tuning.faults)
app.command()(worker.worker)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="reflection")
    except ReflectionError as error:
        from reflection.render.terminal import printable

        print(printable(str(error)), file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
