"""A recipe: every setting of a run."""

import difflib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationError,
    model_serializer,
    model_validator,
)

from reflection.core import prompts
from reflection.core.prompts import DRAFT
from reflection.core.settings import About, Settings, described
from reflection.critics import registry
from reflection.critics.critic import Critic, ModelCritic
from reflection.critics.judging.setup import Setup
from reflection.errors import BadInput
from reflection.models import defaults
from reflection.models.choice import ModelChoice
from reflection.models.profiles import OVERRIDES, Style, profile_for
from reflection.recipes import yaml_text
from reflection.recipes.shorthand import SHORTHAND, expand_shorthand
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
    known = prompts.templates()
    for name, text in templates.items():
        if name not in known:
            raise ValueError(f"there is no template “{name}”; choose from {', '.join(known)}")
        if not text.strip():
            raise ValueError(f"the {name} template is empty; leave it out to use the default")
        if known[name].needs_draft and not prompts.holds(text, "response"):
            raise ValueError(f"the {name} template needs {{response}} where the draft goes")
    return templates


def split_label(label: str) -> tuple[str, int | None]:
    """The name and the version in `support@3`."""
    found = re.fullmatch(r"(.+)@([0-9]{1,9})", label)
    return (found[1], int(found[2])) if found else (label, None)


class ToolRef(Settings):
    """A built-in tool's name, or a function of the user's own, which is stored by its name alone."""

    name: str
    own: bool = False
    function: Callable[..., object] | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_given(cls, given: Any) -> Any:
        if not isinstance(given, cls) and callable(given := getattr(given, "function", given)):
            return {"name": getattr(given, "__name__", "function"), "own": True, "function": given}
        return {"name": given} if isinstance(given, str) else given

    @model_serializer
    def _as_written(self) -> str | dict[str, Any]:
        return {"name": self.name, "own": True} if self.own else self.name


class Budget(Settings):
    tokens: Annotated[int | None, About("Token budget", step=1000)] = Field(None, gt=0)
    cost: Annotated[float | None, About("Cost budget, $", step=0.01)] = Field(None, gt=0)
    seconds: Annotated[float | None, About("Time budget, s", step=10)] = Field(None, gt=0)


_NOT_JUDGING = About(judging=False)


class Recipe(Settings):
    """Takes `reflect()`'s `model`, `critic_model`, `checks` and `critique_prompt` as shorthand too."""

    format: Annotated[int, _NOT_JUDGING] = FORMAT
    name: Annotated[str, _NOT_JUDGING] = Field("custom", min_length=1, max_length=100)
    version: Annotated[int | None, _NOT_JUDGING] = Field(None, ge=1)  # set only on a saved version, unchanged
    description: Annotated[str, _NOT_JUDGING] = ""
    critics: Annotated[
        tuple[SerializeAsAny[Critic], ...],
        BeforeValidator(registry.read_critics),
        About("Critics", flag="A,B"),
    ] = Field(("critique",), validate_default=True)
    max_iterations: Annotated[
        int, About("Max iterations", "The most drafts to write, 1 to 10.", flag="N", judging=False)
    ] = Field(3, ge=1, le=MAX_ITERATIONS, strict=True)
    polish: Annotated[
        bool,
        About(
            "Polish a passing draft",
            "Ask what would make it better, revise it, and keep the revision only if it clearly wins.",
            flag="ON",
            judging=False,
        ),
    ] = False
    pass_mark: Annotated[float, About("Pass mark of the recipe", step=25)] = Field(75, ge=0, le=100)
    revise: Annotated[
        Literal["edit", "redraft"] | None,
        About(help="Edit the best draft, or redraft from the findings.", flag="edit|redraft", judging=False),
    ] = None
    patch: Annotated[bool | None, _NOT_JUDGING] = None
    patience: Annotated[
        int | None, About("Patience", "Stop after this many drafts with no gain.", "off", judging=False)
    ] = Field(None, ge=1)
    budget: Annotated[Budget, About("Budget", judging=False)] = Budget()
    writer: Annotated[ModelChoice, About("Writer", empty="the one in use", judging=False)] = ModelChoice()
    critic: Annotated[ModelChoice, About("Critic", empty="the writer's")] = ModelChoice()
    second_model: Annotated[bool, _NOT_JUDGING] = False
    brief: bool | None = None
    yes_no: bool | None = None
    answer_first: bool | None = None
    narrow_questions: bool | None = None
    writer_prompt: Annotated[
        str | None,
        About(
            "Writer prompt",
            "Your own writer's prompt. Without {question}, it is the system message.",
            takes=("question",),
            flag="FILE",
            judging=False,
        ),
    ] = None
    refine_prompt: Annotated[
        str | None,
        About(
            "Refine prompt",
            "Your own revision prompt, with {critique}.",
            takes=(*DRAFT, "critique"),
            needs=("critique",),
            flag="FILE",
            judging=False,
        ),
    ] = None
    templates: Annotated[dict[str, str], AfterValidator(_usable)] = Field(default_factory=dict)
    docs: Annotated[
        tuple[str, ...],
        BeforeValidator(_as_texts),
        About("Documents and data", "A file, a folder or a collection; repeatable.", flag="PATH"),
    ] = ()
    passages: int | None = Field(None, ge=1, le=20)
    writer_passages: Annotated[
        bool, About("Give the writer the passages that match the question", judging=False)
    ] = True
    tools: Annotated[
        tuple[ToolRef, ...], About("Tools (with none picked, all that are set up)", flag="A,B")
    ] = ()
    tool_turns: int = Field(4, ge=1, le=10)
    writer_tools: Annotated[bool, About("Let the writer use tools", judging=False)] = False
    lessons: Annotated[bool, About("Learn lessons across runs", judging=False)] = False
    review: Annotated[
        Literal["all", "doubtful", "sample"],
        About(
            "Runs that wait for a person",
            "A doubtful run needs help or did not pass. The sample is drawn at random from the rest.",
            choices={
                "doubtful": "Doubtful ones",
                "sample": "Those and a sample",
                "all": "All",
            },
            judging=False,
        ),
    ] = "doubtful"
    review_sample: Annotated[
        float, About("Share, 0 to 1", step=0.05, judging=False, shown_if=("review", "sample"))
    ] = Field(0.1, ge=0, le=1)

    def __init__(self, /, **settings: Any) -> None:
        if isinstance(version := settings.get("format"), int) and version > FORMAT:
            raise BadInput(
                f"This recipe has format {version}, from a newer Reflection Studio; upgrade to use it."
            )
        try:
            super().__init__(**expand_shorthand(settings))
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
        return any(critic.holds_functions for critic in self.critics) or any(tool.own for tool in self.tools)

    @property
    def label(self) -> str:
        return f"{split_label(self.name)[0]}@{self.version}" if self.version else self.name

    def completed(self, *, chosen_first: bool = False) -> "Recipe":
        """With what it leaves to the defaults filled in, so that a run records all of it."""
        writer, critic = defaults.complete(self.writer, self.critic, chosen_first)
        revise = self.revise or ("redraft" if self.refine_prompt else "edit")
        revise = "edit" if prompts.holds(self.refine_prompt, "response") else revise
        return self.model_copy(update={"writer": writer, "critic": critic, "revise": revise})

    @property
    def overrides(self) -> dict[str, bool]:
        return {key: getattr(self, key) for key in OVERRIDES if getattr(self, key) is not None}

    @property
    def writer_style(self) -> Style:
        return profile_for(self.writer, self.overrides).style

    @property
    def patches(self) -> bool:
        """A profile's patching does not set aside a way of revising that the recipe asks for."""
        is_usual = self.revise != "redraft" and not self.refine_prompt
        return is_usual and profile_for(self.writer).patch if self.patch is None else self.patch

    @property
    def lead_critic(self) -> Critic:
        """The one whose model polishes."""
        deciding = [critic for critic in self.critics if not critic.observe]
        return next((critic for critic in deciding if isinstance(critic, ModelCritic)), deciding[0])

    @property
    def setup(self) -> Setup:
        polish = self.polish and self.max_iterations > 1
        return Setup(
            self.critic,
            self.pass_mark,
            self.templates,
            self.overrides,
            self.tool_turns,
            polish,
            self.writer_prompt or "",
        )

    def template(self, name: str) -> str:
        """A default prompt, in this recipe's wording if it has its own."""
        return prompts.wording(name, self.templates, self.is_brief(name))

    def is_brief(self, template: str) -> bool:
        is_writers = prompts.templates()[template].use == "writing"
        return (self.writer_style if is_writers else self.setup.profile.style).brief

    @property
    def judging(self) -> dict[str, Any]:
        """The settings that a verdict may depend on."""
        settings = {name: getattr(self, name) for name, about in described(Recipe).items() if about.judging}
        own = {
            name: text for name, text in self.templates.items() if prompts.templates()[name].use != "writing"
        }
        return {**settings, "templates": own}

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
        return yaml_text.dump(kept)

    @classmethod
    def from_yaml(cls, text: str, name: str = "custom") -> "Recipe":
        if len(text) > MAX_RECIPE_CHARS:
            raise BadInput(f"A recipe may have {MAX_RECIPE_CHARS:,} characters at most; shorten it.")
        settings = yaml_text.load(text)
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


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"] if not isinstance(part, int)]
    if first["type"] == "extra_forbidden":
        known = [*Recipe.model_fields, *SHORTHAND]
        near = difflib.get_close_matches(path[-1], known, n=1) if len(path) == 1 else []
        cure = f"did you mean “{near[0]}”?" if near else "remove it."
        return f"Bad recipe: there is no setting “{'.'.join(path)}”; {cure}"
    problem = first["msg"].removeprefix("Value error, ").rstrip(".")
    if problem.startswith("Input "):
        return f"Bad recipe: {'.'.join(path)} {problem.removeprefix('Input ')}."
    return f"Bad recipe{' at ' + '.'.join(path) if path else ''}: {problem[0].lower()}{problem[1:]}."
