"""How a command reads a table, and says what it made of it."""

import sys
from collections.abc import Callable, Mapping, Sized
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Option

from reflection.errors import BadInput

if TYPE_CHECKING:
    from reflection.lab.tuning.labels.rows import Labels
    from reflection.tables import Columns, Table
    from reflection.tables.usage import ColumnUse

T = TypeVar("T", bound=Sized)
Column = Annotated[str | None, Option(metavar="NAME", help="Where the header leaves it open.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The file's, if the detected one is wrong.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook to read.")]
GoodLabel = Annotated[
    list[str] | None, Option(metavar="VALUE", help="A label that means good, where the labels don't say.")
]


def read(
    file: Path,
    encoding: str | None,
    sheet: str | None,
    named: Mapping[str, str | None],
    rows: "Callable[[Table, Columns, str], T]",
    describe: "Callable[[Table, Columns], ColumnUse]",
    limit: int | None,
) -> T:
    """`named` has each role that the command has a flag for. The caller applies the limit."""
    from reflection import tables
    from reflection.lab import datasets
    from reflection.render.terminal import printable

    table = tables.read_path(file, encoding=encoding, sheet=sheet)
    columns = datasets.named_columns(table, file.name, **named)
    found = rows(table, columns, file.name)
    roles, remarks = describe(table, columns)
    lines = [f"{file.name}, read as {table.encoding or 'a workbook'}. {roles}", *remarks]
    if len(table.sheets) > 1 and sheet is None:
        lines.append("Choose another sheet with --sheet NAME.")
    if limit and limit < len(found):
        lines.append(f"Not used: all but the first {limit:,} of {len(found):,} rows.")
    print(printable("\n".join(lines)), file=sys.stderr, flush=True)
    return found


def read_labels(
    file: Path,
    encoding: str | None,
    sheet: str | None,
    named: Mapping[str, str | None],
    good: list[str] | None,
    limit: int | None = None,
) -> "Labels":
    from reflection.lab.tuning.labels import label_files
    from reflection.render.terminal import printable

    rows = partial(label_files.read_labels, good=good or ())
    labels = read(file, encoding, sheet, named, rows, label_files.describe, limit)
    for side, question, answer in label_files.examples(labels.rows):
        print(printable(f"{side}, such as “{answer}” for “{question}”"), file=sys.stderr)
    return labels.first(limit)


def refuse_to_overwrite(csv: Path | None, *inputs: Path | str | None) -> None:
    """Checked before any call, so that neither an input nor the results are lost."""
    if csv is None:
        return
    if csv.is_dir() or not csv.parent.is_dir():
        raise BadInput(f"{csv} can't be written; give --csv a file in a folder that exists.")
    for path in map(Path, filter(None, inputs)):
        with suppress(OSError):
            if csv.samefile(path):
                raise BadInput(f"--csv would overwrite {path}, which is an input; name another file.")
