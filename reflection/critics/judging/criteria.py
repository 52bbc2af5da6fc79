"""A criterion: an aspect, a persona, a principle, a requirement or a house rule."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PrivateAttr, model_serializer

from reflection.core.settings import Settings, refuse_repeats
from reflection.models.choice import ModelChoice
from reflection.text.words import words

MAX_CRITERIA = 30
MAX_NAME_CHARS = 200


def _yes_or_no(given: Any) -> Any:
    """YAML reads a bare yes as true."""
    if isinstance(given, bool):
        return "yes" if given else "no"
    return given.lower() if isinstance(given, str) else given


class Criterion(Settings):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    name: str = Field(min_length=1, max_length=MAX_NAME_CHARS)
    text: str = ""  # what it asks for
    model: ModelChoice | None = None
    question: str = ""  # a yes/no question, put in just these words
    fails_on: Annotated[Literal["yes", "no"], BeforeValidator(_yes_or_no)] = "no"
    fix: str = ""  # what the writer is told if it fails
    reply_only: bool = False  # the critic is not shown the request, which can mislead a small one
    # By model: the log odds at which its `question` passes a draft. Other models pass it at even odds.
    thresholds: dict[str, float] = Field(default_factory=dict, alias="marks")

    # Only a plan sets these, so a recipe can't.
    _method: str = PrivateAttr("")
    _advisory: bool = PrivateAttr(False)

    @model_serializer(mode="wrap")
    def _as_written(self, dump: Any) -> dict[str, Any]:
        usual = ("question", "fails_on", "fix", "reply_only", "marks") if self.question else ("text", "model")
        unset = {key for key, field in Criterion.model_fields.items() if getattr(self, key) == field.default}
        return {
            key: value for key, value in dump(self).items() if key in usual or (value and key not in unset)
        }

    @property
    def method(self) -> str:
        """Its own, whatever the profile says."""
        return self._method or ("yes_no" if self.question else "")

    @property
    def advisory(self) -> bool:
        """It counts in the score, and fails no draft."""
        return self._advisory

    def planned(self, method: str = "", *, advisory: bool = False) -> "Criterion":
        copy = self.model_copy()
        copy._method, copy._advisory = method, advisory
        return copy

    @property
    def id(self) -> str:
        return self.name.casefold()

    @property
    def spelled_out(self) -> str:
        return f"{self.name}: {self.text}" if self.text else self.name

    @property
    def built_in(self) -> str | None:
        """The id of the built-in question for it. New words leave it with none; new punctuation does not."""
        entry = library().get(self.id)
        if entry is None or words(entry["text"].casefold()) != words(self.text.casefold()):
            return None
        return str(entry.get("asked_as", self.id))


@cache
def library() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))


def named(*names: str) -> tuple[Criterion, ...]:
    """With their built-in text, where they have one."""
    return tuple(Criterion(name=name, text=library().get(name, {}).get("text", "")) for name in names)


def _read(given: Any) -> Any:
    if isinstance(given, Mapping):
        return [
            {"name": name, **(text if isinstance(text, Mapping) else {"text": text or ""})}
            for name, text in given.items()
        ]
    if not isinstance(given, list | tuple):
        return given
    return [
        {"name": one, "text": library().get(one, {}).get("text", "")} if isinstance(one, str) else one
        for one in given
    ]


def _distinct(criteria: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
    if not 1 <= len(criteria) <= MAX_CRITERIA:
        raise ValueError(f"give 1 to {MAX_CRITERIA} of them")
    refuse_repeats([criterion.id for criterion in criteria])
    return criteria


Criteria = Annotated[tuple[Criterion, ...], BeforeValidator(_read), AfterValidator(_distinct)]
