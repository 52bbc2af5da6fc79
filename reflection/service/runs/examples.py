"""Ready questions, and real runs of them that were recorded on the built-in model."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from reflection.errors import NotFound
from reflection.recipes.recipe import Recipe
from reflection.render import story
from reflection.render.report import html_report
from reflection.runs.archive import from_archive
from reflection.runs.run import Run
from reflection.text.phrases import shorten

_FOLDER = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    place: int
    title: str
    about: str
    question: str
    recipe: Recipe
    recording_path: Path
    draft: str | None = None
    compare: bool = False  # each critic runs on its own


@dataclass(frozen=True)
class Recording:
    """Kept exactly as it was stored. A comparison has several runs."""

    example: Example
    runs: tuple[Run, ...]
    tries: int

    @property
    def label(self) -> str:
        given = " We planted this mistake." * bool(self.example.draft)
        return story.recording(self.runs[0].recipe, self.tries) + given

    def to_html(self) -> str:
        notice = f"{self.label} {self.example.about}"
        if self.example.compare:
            return html_report.comparison(self.runs, notice)
        return html_report.page(self.runs[0], notice)


@cache
def examples() -> dict[str, Example]:
    found = []
    for path in _FOLDER.glob("*/example.yaml"):
        given = yaml.safe_load(path.read_text(encoding="utf-8"))
        name = path.parent.name.lstrip("0123456789-")  # stored recipes name files in the numbered folders
        given["recipe"] = Recipe(name=name, **given["recipe"])
        found.append(Example(name=name, recording_path=path.with_name("recording.json"), **given))
    return {example.name: example for example in sorted(found, key=lambda example: example.place)}


def recorded() -> list[Example]:
    return [example for example in examples().values() if example.recording_path.exists()]


@cache
def recording(name: str) -> Recording:
    example = next((example for example in recorded() if example.name == name), None)
    if example is None:
        raise NotFound(f"There is no recording “{shorten(name, 40)}”.")
    given = json.loads(example.recording_path.read_text(encoding="utf-8"))
    return Recording(example, tuple(map(from_archive, given["runs"])), given["tries"])
