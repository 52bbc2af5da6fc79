"""What the settings of all critics share. Each critic declares its own in its file in critics/."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic import model_validator as validator

from reflection.recipes import prompts
from reflection.recipes.about import About
from reflection.recipes.asked import USUAL, Asked, infer, infer_scale, read_setting
from reflection.recipes.prompts import DRAFT, Template
from reflection.recipes.style import Style

if TYPE_CHECKING:
    from reflection.recipes.recipe import Recipe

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

    def capped(self, tokens: int, style: Style) -> "ModelChoice":
        """Only a small model is capped: another may reason before it answers."""
        return self.model_copy(update={"max_tokens": tokens}) if style.bounded else self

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
    known = {name: text for group in prompts.points().values() for name, text in group.items()}
    return [{"name": item, "text": known.get(item, "")} if isinstance(item, str) else item for item in given]


def _distinct(points: tuple[Point, ...]) -> tuple[Point, ...]:
    if not 1 <= len(points) <= MAX_ASPECTS:
        raise ValueError(f"give 1 to {MAX_ASPECTS} of them")
    refuse_repeats([point.name.casefold() for point in points])
    return points


def refuse_repeats(names: list[str]) -> None:
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"“{repeated}” is given twice; keep one")


def _shows_the_draft(prompt: str) -> str:
    if not prompts.holds(prompt, "response"):
        raise ValueError("a judge's prompt needs {response} where the draft goes")
    return prompt


Points = Annotated[tuple[Point, ...], BeforeValidator(_read_points), AfterValidator(_distinct)]
JudgePrompt = Annotated[str, AfterValidator(_shows_the_draft)]


def points_of(group: str) -> tuple[Point, ...]:
    return tuple(Point(name=name, text=text) for name, text in prompts.points()[group].items())


def default_points(group: str) -> Any:
    return Field(default_factory=lambda: points_of(group))


class Critic(Settings):
    """A subclass in a file of reflection/critics/ is a critic: runs, forms and the Prompts page find it."""

    help: ClassVar[str]
    strategy: ClassVar[tuple[str, str] | None] = (
        None  # a plain name and one line, if it is offered on its own
    )
    place: ClassVar[int] = 99  # in lists
    blocking: ClassVar[bool] = False
    asks_for_input: ClassVar[bool] = False  # so its settings open when it is picked
    needs_documents: ClassVar[bool] = False
    templates: ClassVar[tuple[Template, ...]] = ()

    name: str
    observe: Annotated[bool, About("Only observe: chart its scores, but let them decide nothing")] = False

    @classmethod
    def plain_name(cls) -> str:
        return cls.strategy[0] if cls.strategy else str(cls.model_fields["name"].default).capitalize()

    async def critique(self, case: Any) -> None:
        """Record a verdict for each aspect on the `Case`."""
        raise NotImplementedError

    def aspect_names(self) -> list[str]:
        """The verdicts to expect on each draft."""
        return [self.name]

    def aspects_in(self, recipe: "Recipe") -> list[str]:
        """The same, with any that the recipe's settings add."""
        return self.aspect_names()

    def answers_first(self, recipe: "Recipe") -> bool:
        return False

    def mark(self, recipe_mark: float) -> float:
        return recipe_mark

    def templates_in_use(self, recipe: "Recipe") -> list[str]:
        return []

    @property
    def listed_aspects(self) -> tuple[str, ...] | None:
        """For a critic whose aspects are derived from the question: those given in their place."""
        return None

    @property
    def guide(self) -> str:
        """What the user tells this critic beside the default wording."""
        return ""

    @property
    def uses_tools(self) -> bool:
        return False

    @property
    def holds_functions(self) -> bool:
        return False


class Judge(Critic):
    """A critic that asks a model."""

    placeholders: ClassVar[tuple[str, ...]] = ()  # of a user's own prompt, beside the question and the draft
    can_answer_first: ClassVar[bool] = False

    pass_mark: Annotated[
        float | None,
        About(
            "Pass mark",
            "From 0 to 100. A judge's 4 of 5 is 75. Left empty, it is the recipe's, or 75 for principles.",
            "the default",
            step=25,
        ),
    ] = Field(None, ge=0, le=100)
    model: ModelChoice | None = None
    prompt: Annotated[JudgePrompt | None, About("prompt", takes=DRAFT, needs=DRAFT)] = None
    read_as: Annotated[str, BeforeValidator(read_setting)] | None = None  # by default, as its wording says

    def asked(self, recipe: "Recipe", **values: str) -> Asked:
        """How this judge's replies are read."""
        if self.prompt:
            return self.asked_by(prompts.fill(self.prompt, **values))
        scoring = {template.name for template in (*prompts.FOR_JUDGES, *self.templates) if template.scores}
        own = [
            recipe.templates[name]
            for name in self.templates_in_use(recipe)
            if name in scoring & {*recipe.templates}
        ]
        return infer_scale("\n".join(own), self.read_as) if own else USUAL

    def asked_by(self, prompt: str) -> Asked:
        return infer(prompt, self.read_as, principle="principle" in self.placeholders)

    def mark(self, recipe_mark: float) -> float:
        return recipe_mark if self.pass_mark is None else self.pass_mark

    def templates_in_use(self, recipe: "Recipe") -> list[str]:
        scoring = ["judge", *(template.name for template in self.templates if template.use == "scoring")]
        first = self.answers_first(recipe)
        narrow = ["narrow_judge", "yes_no_narrow"] * (self.can_answer_first and bool(recipe.narrow_questions))
        yes_no = ["yes_no", *["yes_no_beside"] * first, *narrow, "yes_no_why", "yes_no_fault"]
        return [
            "ask_again",
            *["own_answer"] * first,
            *(() if self.prompt else yes_no if recipe.yes_no else scoring),
        ]

    def answers_first(self, recipe: "Recipe") -> bool:
        return self.can_answer_first and bool(recipe.answer_first) and not self.prompt
