"""The base of all settings, and what each says of itself. Forms, flags and forks read that from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


@dataclass(frozen=True, eq=False)
class About:
    label: str = ""  # with none, the setting has no box in a form
    help: str = ""
    empty: str = ""  # what it means to leave it empty
    choices: Mapping[Any, str] = field(default_factory=dict)
    step: float | None = None
    takes: tuple[str, ...] = ()  # it is a prompt, with these placeholders
    needs: tuple[str, ...] = ()  # those of them that it should have
    flag: str = ""  # it is a flag of the commands, whose value is called this
    wording: bool = False  # it is what a critic is told, and so stands in front on the Prompts page
    judging: bool = True  # a verdict may change with it, so a fork that changes it judges again
    shown_if: tuple[str, Any] | None = None  # another setting, and the value with which this one matters


def described(model: type[BaseModel]) -> dict[str, About]:
    return {
        name: next((item for item in setting.metadata if isinstance(item, About)), About())
        for name, setting in model.model_fields.items()
    }


def refuse_repeats(names: list[str]) -> None:
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"“{repeated}” is given twice; keep one")
