"""Flags that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

RunId = Annotated[str, Argument(metavar="ID", help="A run's id, or its start.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
RecipeName = Annotated[str | None, Option(help="A preset's or saved recipe's name, or a YAML file.")]
Critics = Annotated[
    str | None,
    Option(
        metavar="A,B", help="critique, aspects, ensemble, constitution, checks, checklist, grounding, tools."
    ),
]
MaxIterations = Annotated[int | None, Option(help="The most drafts to write, 1 to 10.")]
Revise = Annotated[
    str | None, Option(metavar="edit|redraft", help="Whether the writer sees its draft again.")
]
BaseUrl = Annotated[str | None, Option(help="The address of an OpenAI-compatible endpoint.")]
ApiKey = Annotated[str | None, Option(help="Its key. OPENAI_API_KEY keeps it out of your shell's history.")]
Model = Annotated[str | None, Option(help="The writer's model.")]
CriticModel = Annotated[str | None, Option(help="The critics' model; by default the writer's.")]
CritiquePrompt = Annotated[
    Path | None, Option(metavar="FILE", help="Your own judge's prompt, with {response}.")
]
RefinePrompt = Annotated[
    Path | None, Option(metavar="FILE", help="Your own revision prompt, with {critique}.")
]
WriterPrompt = Annotated[Path | None, Option(metavar="FILE", help="Your own writer's prompt.")]
Checks = Annotated[
    list[str] | None, Option("--check", metavar="KIND=VALUE", help="Such as max_words=60; repeatable.")
]
Docs = Annotated[
    list[str] | None, Option(metavar="PATH", help="A file, a folder or a collection; repeatable.")
]
Tools = Annotated[str | None, Option(metavar="A,B", help="documents, sql, web, python.")]


def split(names: str | None) -> list[str] | None:
    return [name.strip() for name in names.split(",")] if names else None


def prompt_files(**paths: Path | None) -> dict[str, str]:
    from reflection.recipes.recipe import MAX_FILE_BYTES
    from reflection.text.encoding import read_file

    return {name: read_file(path, MAX_FILE_BYTES) for name, path in paths.items() if path}


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
