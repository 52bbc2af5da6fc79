"""A recipe: every setting of a run."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from reflection.errors import BadInput
from reflection.recipes import prompts
from reflection.recipes.critic_settings import (
    CRITICS,
    AnyCritic,
    Checks,
    Judge,
    ModelChoice,
    Settings,
    ToolRef,
    name_critics,
)
from reflection.text.encoding import decode, read_file

FORMAT = 1
MAX_ITERATIONS = 10
MAX_RECIPE_CHARS = 1_000_000
MAX_FILE_BYTES = 4 * MAX_RECIPE_CHARS


def _as_texts(given: Any) -> Any:
    listed = [given] if isinstance(given, str | Path) else given
    return (
        [str(item) if isinstance(item, Path) else item for item in listed]
        if isinstance(listed, list | tuple)
        else given
    )


def _usable(templates: dict[str, str]) -> dict[str, str]:
    for name, text in templates.items():
        if name not in prompts.TEMPLATES:
            raise ValueError(f"there is no template “{name}”; choose from {', '.join(prompts.TEMPLATES)}")
        if not text.strip():
            raise ValueError(f"the {name} template is empty; leave it out to use the default")
        if name in ("judge", "verify", "yes_no") and "{response}" not in text:
            raise ValueError(f"the {name} template needs {{response}} where the draft goes")
    return templates


def split_label(label: str) -> tuple[str, int | None]:
    """The name and the version in `support@3`."""
    found = re.fullmatch(r"(.+)@([0-9]{1,9})", label)
    return (found[1], int(found[2])) if found else (label, None)


class Budget(Settings):
    tokens: int | None = Field(None, gt=0)
    cost: float | None = Field(None, gt=0)
    seconds: float | None = Field(None, gt=0)


class Recipe(Settings):
    """Takes `reflect()`'s `model`, `critic_model`, `checks` and `critique_prompt` as shorthand too."""

    format: int = FORMAT
    name: str = Field("custom", min_length=1, max_length=100)
    version: int | None = Field(None, ge=1)  # set only while this is a saved version, unchanged
    description: str = ""
    critics: Annotated[
        tuple[Annotated[AnyCritic, Field(discriminator="name")], ...], BeforeValidator(name_critics)
    ] = Field(("critique",), validate_default=True)
    max_iterations: int = Field(3, ge=1, le=MAX_ITERATIONS, strict=True)
    pass_mark: float = Field(75, ge=0, le=100)
    revise: Literal["edit", "redraft"] | None = None
    patch: bool | None = None
    patience: int | None = Field(None, ge=1)
    budget: Budget = Budget()
    writer: ModelChoice = ModelChoice()
    critic: ModelChoice = ModelChoice()
    second_model: bool = False
    brief: bool | None = None
    yes_no: bool | None = None
    writer_prompt: str | None = None
    refine_prompt: str | None = None
    templates: Annotated[dict[str, str], AfterValidator(_usable)] = Field(default_factory=dict)
    docs: Annotated[tuple[str, ...], BeforeValidator(_as_texts)] = ()
    passages: int | None = Field(None, ge=1, le=20)
    writer_passages: bool = True
    tools: tuple[ToolRef, ...] = ()
    tool_turns: int = Field(4, ge=1, le=10)
    writer_tools: bool = False
    lessons: bool = False
    review: Literal["all", "doubtful", "sample"] = "doubtful"
    review_sample: float = Field(0.1, ge=0, le=1)  # the share of the other runs that `sample` adds

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**_expand_shorthand(settings))
        except ValidationError as error:
            raise BadInput(_explain(error)) from None
        except BadInput:
            raise
        except ValueError as error:
            raise BadInput(f"Bad recipe: {error}.") from None

    @model_validator(mode="after")
    def _can_decide(self) -> Self:
        if all(critic.observe for critic in self.critics):
            raise ValueError("it needs at least one critic that does more than observe; pick one")
        return self

    @property
    def holds_functions(self) -> bool:
        checks = (check for critic in self.critics if isinstance(critic, Checks) for check in critic.checks)
        return any(check.kind == "python" for check in checks) or any(tool.own for tool in self.tools)

    @property
    def label(self) -> str:
        return f"{split_label(self.name)[0]}@{self.version}" if self.version else self.name

    def template(self, name: str) -> str:
        """A default prompt, in this recipe's wording if it has its own."""
        return self.templates.get(name) or prompts.template(name, bool(self.brief))

    def replace(self, /, **changes: Any) -> "Recipe":
        """A copy with these settings changed. None changes nothing; a critic named again keeps its settings."""
        changes = {name: value for name, value in changes.items() if value is not None}
        if isinstance(names := changes.get("critics"), str | list | tuple):
            kept: dict[str, object] = {critic.name: critic for critic in self.critics}
            listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
            changes["critics"] = [kept.get(name, name) if isinstance(name, str) else name for name in listed]
        return self.edited(changes)

    def edited(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with exactly these settings. If any differs, it is no longer the saved version."""
        copy = Recipe(**{**dict(self), **changes})
        return copy if copy == self else copy.model_copy(update={"version": None})

    def to_yaml(self) -> str:
        settings = self.model_dump(mode="json", exclude_none=True, exclude={"version"})
        kept = {name: value for name, value in settings.items() if value not in ({}, [], "")}
        return yaml.dump(kept, Dumper=_ReadableDumper, sort_keys=False, allow_unicode=True, width=100)

    @classmethod
    def from_yaml(cls, text: str, name: str = "custom") -> "Recipe":
        if len(text) > MAX_RECIPE_CHARS:
            raise BadInput(f"A recipe may have {MAX_RECIPE_CHARS:,} characters at most; shorten it.")
        try:
            settings = yaml.safe_load(text)
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f" at line {mark.line + 1}" if mark else ""
            problem = getattr(error, "problem", None) or "unreadable text"
            raise BadInput(f"The recipe is not valid YAML{where} ({problem}); correct it.") from None
        if not isinstance(settings, dict):
            raise BadInput("A recipe is a YAML mapping of settings, such as “critics: [aspects]”.")
        # A file may have been edited, so it can't claim to be a saved version.
        given = {"name": name, **{str(key): value for key, value in settings.items()}, "version": None}
        if isinstance(given["name"], str):
            given["name"] = split_label(given["name"])[0]
        return cls(**given)

    @classmethod
    def load(cls, path: str | Path) -> "Recipe":
        return cls.from_yaml(read_file(Path(path), MAX_FILE_BYTES), Path(path).stem)

    @classmethod
    def from_upload(cls, data: bytes, name: str) -> "Recipe":
        return cls.from_yaml(decode(data, name).text, Path(name).stem)

    def save(self, path: str | Path) -> None:
        if self.holds_functions:
            raise BadInput(
                "A recipe with Python functions can't be saved; pass them as checks= or tools= instead."
            )
        Path(path).write_text(self.to_yaml(), encoding="utf-8")


def _expand_shorthand(settings: dict[str, Any]) -> dict[str, Any]:
    if isinstance(version := settings.get("format"), int) and version > FORMAT:
        raise BadInput(
            f"This recipe has format {version}, from a newer Reflection Studio; upgrade to use it."
        )
    for role, shorthand in (("writer", "model"), ("critic", "critic_model")):
        if (model := settings.pop(shorthand, None)) is not None:
            choice = settings.get(role)
            settings[role] = {
                **dict(choice if isinstance(choice, ModelChoice | Mapping) else {}),
                "model": model,
            }
    checks, prompt = settings.pop("checks", None), settings.pop("critique_prompt", None)
    if not checks and prompt is None:
        return settings
    critics = {critic["name"]: critic for critic in name_critics(settings.get("critics", ()))}
    if prompt is not None:
        judges = [name for name in critics if issubclass(CRITICS[name], Judge)]
        for name in judges if judges and "critique" not in judges else ["critique"]:
            critics.setdefault(name, {"name": name})["prompt"] = prompt
    if checks:
        critics.setdefault("checks", {"name": "checks"})["checks"] = checks
    return {**settings, "critics": list(critics.values())}


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"] if not isinstance(part, int)]
    if first["type"] == "extra_forbidden":
        known = [*Recipe.model_fields, "checks", "critique_prompt", "model", "critic_model"]
        near = difflib.get_close_matches(path[-1], known, n=1) if len(path) == 1 else []
        cure = f"did you mean “{near[0]}”?" if near else "remove it."
        return f"Bad recipe: there is no setting “{'.'.join(path)}”; {cure}"
    problem = first["msg"].removeprefix("Value error, ").rstrip(".")
    if problem.startswith("Input "):
        return f"Bad recipe: {'.'.join(path)} {problem.removeprefix('Input ')}."
    return f"Bad recipe{' at ' + '.'.join(path) if path else ''}: {problem[0].lower()}{problem[1:]}."


class _ReadableDumper(yaml.SafeDumper):
    """Writes prompts as blocks, so that they diff well."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_ReadableDumper.add_representer(str, _ReadableDumper.represent_text)
