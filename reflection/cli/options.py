"""Flags that several commands share."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from reflection.text.encoding import printable

RunId = Annotated[str, Argument(metavar="ID", help="A run's id, or its start.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
RecipeName = Annotated[str | None, Option(help="A preset's or saved recipe's name, or a YAML file.")]
ApiKey = Annotated[str | None, Option(help="Its key. OPENAI_API_KEY keeps it out of your shell's history.")]
Column = Annotated[str | None, Option(metavar="NAME", help="Where the header leaves it open.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The file's, if the detected one is wrong.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook to read.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N rows.")]
GoodLabel = Annotated[list[str] | None, Option(metavar="VALUE", help="A label that means good, if unclear.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Write every answer and its result here.")]


def split(names: str | None) -> list[str] | None:
    return [name.strip() for name in names.split(",")] if names else None


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def tell(*lines: str | None) -> None:
    """On stderr, so that stdout holds the result alone. Empty lines are left out."""
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr, flush=True)
