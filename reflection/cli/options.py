"""Flags that several commands share."""

import json
from typing import Annotated, Any

from typer import Argument, Option

RunId = Annotated[str, Argument(metavar="ID", help="A run's id, or its start.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
RecipeName = Annotated[str | None, Option(help="A preset's or saved recipe's name, or a YAML file.")]
ApiKey = Annotated[str | None, Option(help="Its key. OPENAI_API_KEY keeps it out of your shell's history.")]


def split(names: str | None) -> list[str] | None:
    return [name.strip() for name in names.split(",")] if names else None


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
