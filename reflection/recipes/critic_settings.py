"""The settings of each critic, as they stand in a recipe."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic import model_serializer as serializer
from pydantic import model_validator as validator

from reflection.checks import describe_check, parse_check, validate_check
from reflection.recipes import prompts

MAX_ASPECTS = 30
MAX_NAME_CHARS = 200
OVERALL = "overall"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


def _no_credentials(endpoint: str) -> str:
    if "://" in endpoint and any(sign in endpoint for sign in "@?"):
        raise ValueError("an address may hold no password or query; give the key as api_key")
    return endpoint


class ModelChoice(Settings):
    """What is left out comes from the defaults when a run starts."""

    endpoint: Annotated[str, AfterValidator(_no_credentials)] | None = None
    model: str | None = Field(None, min_length=1)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)

    @validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    def over(self, base: "ModelChoice") -> "ModelChoice":
        """This choice with its gaps filled from `base`. A model's name does not carry to another endpoint."""
        if self.endpoint not in (None, base.endpoint):
            base = ModelChoice(temperature=base.temperature)
        return base.model_copy(update=self.model_dump(exclude_none=True))


class Point(Settings):
    """An aspect, a persona or a principle: a name, and what it asks for."""

    name: str = Field(min_length=1, max_length=MAX_NAME_CHARS)
    text: str = ""
    model: ModelChoice | None = None


def _read_points(given: Any) -> Any:
    if isinstance(given, Mapping):
        given = [
            {"name": name, **(text if isinstance(text, Mapping) else {"text": text or ""})}
            for name, text in given.items()
        ]
    if not isinstance(given, list | tuple):
        return given
    groups = (group for kind, group in prompts.points().items() if kind != "questions")
    known = {name: text for group in groups for name, text in group.items()}
    return [{"name": item, "text": known.get(item, "")} if isinstance(item, str) else item for item in given]


def _distinct(points: tuple[Point, ...]) -> tuple[Point, ...]:
    if not 1 <= len(points) <= MAX_ASPECTS:
        raise ValueError(f"give 1 to {MAX_ASPECTS} of them")
    _refuse_repeats([point.name.casefold() for point in points])
    return points


def _refuse_repeats(names: list[str]) -> None:
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"“{repeated}” is given twice; keep one")


def _shows_the_draft(prompt: str) -> str:
    if "{response}" not in prompt:
        raise ValueError("a judge's prompt needs {response} where the draft goes")
    return prompt


Points = Annotated[tuple[Point, ...], BeforeValidator(_read_points), AfterValidator(_distinct)]
JudgePrompt = Annotated[str, AfterValidator(_shows_the_draft)]


def _default_points(group: str) -> Any:
    return Field(
        default_factory=lambda: tuple(Point(name=n, text=t) for n, t in prompts.points()[group].items())
    )


class Critic(Settings):
    help: ClassVar[str]
    blocking: ClassVar[bool] = False

    name: str
    observe: bool = False

    def aspect_names(self) -> list[str]:
        """The verdicts to expect on each draft."""
        raise NotImplementedError

    def mark(self, recipe_mark: float) -> float:
        return recipe_mark


class Judge(Critic):
    """A critic that asks a model."""

    pass_mark: float | None = Field(None, ge=0, le=100)
    model: ModelChoice | None = None
    prompt: JudgePrompt | None = None

    def mark(self, recipe_mark: float) -> float:
        return recipe_mark if self.pass_mark is None else self.pass_mark


class Critique(Judge):
    help = "One judge rates accuracy, completeness, logic and clarity, or follows your own prompt."
    name: Literal["critique"] = "critique"
    aspects: Points = _default_points("critique")

    def aspect_names(self) -> list[str]:
        return [OVERALL] if self.prompt else [aspect.name for aspect in self.aspects]


class Aspects(Judge):
    help = "One call for each aspect, so that one weakness can't hide behind the rest."
    name: Literal["aspects"] = "aspects"
    aspects: Points = _default_points("aspects")

    def aspect_names(self) -> list[str]:
        return [aspect.name for aspect in self.aspects]


class Ensemble(Judge):
    help = "A panel of personas judges apart; their views are then merged into one list of fixes."
    name: Literal["ensemble"] = "ensemble"
    personas: Points = _default_points("personas")
    size: int | None = Field(None, ge=1)
    synthesis_prompt: str | None = None

    @validator(mode="after")
    def _enough_personas(self) -> Self:
        if self.size and self.size > len(self.personas):
            raise ValueError(f"size is {self.size} but there are {len(self.personas)} personas; add some")
        if self.synthesis_prompt and "{critique}" not in self.synthesis_prompt:
            raise ValueError("a synthesis prompt needs {critique} where the panel's findings go")
        return self

    def aspect_names(self) -> list[str]:
        return [persona.name for persona in self.personas[: self.size]]


class Constitution(Judge):
    help = "Each principle must be kept. One violation blocks the draft, whatever it scores."
    blocking = True
    name: Literal["constitution"] = "constitution"
    principles: Points = _default_points("principles")

    def aspect_names(self) -> list[str]:
        return [principle.name for principle in self.principles]

    def mark(self, recipe_mark: float) -> float:
        return super().mark(75)


class Check(Settings):
    """One rule that code measures. A Python callable is stored by its name alone."""

    kind: str
    value: Any
    function: Callable[[str], object] | None = None

    @serializer
    def _as_written(self) -> dict[str, Any]:
        return {self.kind: self.value}

    def describe(self) -> str:
        return str(self.value) if self.kind == "python" else describe_check(self.kind, self.value)


def read_checks(given: Any) -> list[Check]:
    """Checks from a mapping, a `kind=value` text, a callable, or a list of those."""
    if isinstance(given, Check):
        return [given]
    if isinstance(given, list | tuple):
        return [check for item in given for check in read_checks(item)]
    if isinstance(given, str):
        given = dict([parse_check(given, files=False)])
    if isinstance(given, Mapping):
        return [_read_check(str(kind), value) for kind, value in given.items()]
    if callable(given):
        return [_read_check(getattr(given, "__name__", type(given).__name__).strip("<>"), given)]
    raise ValueError("a check is a mapping such as {'max_words': 60}, or a function of the draft")


def _read_check(kind: str, value: Any) -> Check:
    if callable(value):
        return Check(kind="python", value=kind, function=value)
    return Check(kind=kind, value=str(value) if kind == "python" else validate_check(kind, value))


class Checks(Critic):
    help = "Code, not a model: word limits, words to use or avoid, a pattern, valid JSON."
    blocking = True
    name: Literal["checks"] = "checks"
    checks: Annotated[tuple[Check, ...], BeforeValidator(read_checks)] = ()

    @validator(mode="after")
    def _something_to_check(self) -> Self:
        if not self.checks:
            raise ValueError("the checks critic has nothing to check; add one, such as max_words=60")
        return self

    def aspect_names(self) -> list[str]:
        kinds = [str(check.value) if check.kind == "python" else check.kind for check in self.checks]
        repeats = [kinds[:index].count(kind) for index, kind in enumerate(kinds)]
        return [f"{kind} #{count + 1}" if count else kind for kind, count in zip(kinds, repeats, strict=True)]

    def mark(self, recipe_mark: float) -> float:
        return 100


class Checklist(Judge):
    help = "Turns the question into yes/no requirements, once, and judges every draft on each."
    name: Literal["checklist"] = "checklist"
    items: tuple[Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)], ...] = Field(
        (), max_length=MAX_ASPECTS
    )

    @validator(mode="after")
    def _no_repeats(self) -> Self:
        _refuse_repeats(list(self.items))
        return self

    def aspect_names(self) -> list[str]:
        """Until the items are derived, one stands for them all."""
        return list(self.items) or [self.name]


class Grounding(Judge):
    help = "Checks each claim and figure against your documents, and cites the passage."
    name: Literal["grounding"] = "grounding"

    def aspect_names(self) -> list[str]:
        return ["figures", "claims"]


def _runnable(asserts: str) -> str:
    from reflection.tools.python.syntax import validate_asserts

    validate_asserts(asserts)
    return asserts


class Tools(Judge):
    help = "Verifies facts by search, SQL or Python, or runs the draft's code against your asserts."
    name: Literal["tools"] = "tools"
    asserts: Annotated[str, AfterValidator(_runnable)] | None = None
    facts: bool | None = None  # by default, only when there are no asserts

    @validator(mode="after")
    def _something_to_do(self) -> Self:
        if not self.aspect_names():
            raise ValueError("the tools critic has nothing to do; give asserts, or set facts to true")
        return self

    def aspect_names(self) -> list[str]:
        facts = not self.asserts if self.facts is None else self.facts
        return ["facts"] * facts + ["tests"] * bool(self.asserts)


class ToolRef(Settings):
    """A built-in tool's name, or a function of the user's own, which is stored by its name alone."""

    name: str
    own: bool = False
    function: Callable[..., object] | None = None

    @validator(mode="before")
    @classmethod
    def _as_given(cls, given: Any) -> Any:
        if callable(given):
            return {"name": getattr(given, "__name__", "function"), "own": True, "function": given}
        return {"name": given} if isinstance(given, str) else given

    @serializer
    def _as_written(self) -> str | dict[str, Any]:
        return {"name": self.name, "own": True} if self.own else self.name


AnyCritic = Critique | Aspects | Ensemble | Constitution | Checks | Checklist | Grounding | Tools
CRITICS: dict[str, type[AnyCritic]] = {kind.model_fields["name"].default: kind for kind in AnyCritic.__args__}


def name_critics(given: Any) -> list[dict[str, Any]]:
    """Each critic as a mapping with a `name`, from `aspects`, `{aspects: {...}}` or `{name: aspects, ...}`."""
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",") if name.strip()]
    if not isinstance(given, list | tuple):
        raise ValueError("critics must be a list of names or settings")
    named = [_name_critic(item) for item in given]
    _refuse_repeats([critic["name"] for critic in named])
    return named


def _name_critic(item: Any) -> dict[str, Any]:
    if isinstance(item, Critic):
        return dict(item)
    if isinstance(item, Mapping) and "name" not in item and len(item) == 1:
        [(name, inner)] = item.items()
        bare_checks = name == "checks" and not (isinstance(inner, Mapping) and "checks" in inner)
        is_settings = isinstance(inner, Mapping | None) and not bare_checks
        item = {"name": name, **((inner or {}) if is_settings else {name: inner})}
    critic = dict(item) if isinstance(item, Mapping) else {"name": item}
    if not isinstance(critic.get("name"), str) or critic["name"] not in CRITICS:
        raise ValueError(f"there is no critic “{critic.get('name')}”; choose from {', '.join(CRITICS)}")
    return critic
