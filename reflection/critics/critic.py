"""What all critics share. A subclass in a file of this folder is a critic: runs, forms and flags find it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field

from reflection.core import prompts
from reflection.core.prompts import DRAFT
from reflection.core.settings import About, Settings
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.criteria import Criterion, library
from reflection.critics.judging.reply_format import read_setting
from reflection.critics.judging.setup import Setup
from reflection.critics.methods import agreement, invention, own_prompt, questions, quoting, rubric, yes_no
from reflection.critics.methods.method import Instructions, Method
from reflection.models.choice import ModelChoice

METHODS: dict[str, Method] = {"rubric": rubric, "yes_no": yes_no, "own_prompt": own_prompt}
# No profile names these. A plan picks one for a single criterion.
_PLANNED = {"quoting": quoting.judge, "agreement": agreement.judge, "invention": invention.judge}


class Critic(Settings):
    help: ClassVar[str]
    label: ClassVar[str] = ""  # its name on a page
    place: ClassVar[int] = 99  # in lists
    blocking: ClassVar[bool] = False
    asks_for_input: ClassVar[bool] = False  # so its settings open when it is picked
    needs_documents: ClassVar[bool] = False

    name: str
    observe: Annotated[bool, About("Only observe: chart its scores, but let them decide nothing")] = False

    @classmethod
    def plain_name(cls) -> str:
        return cls.label or str(cls.model_fields["name"].default).capitalize()

    async def critique(self, case: Case) -> None:
        """Record a verdict for each aspect on the case."""
        raise NotImplementedError

    def aspect_names(self, setup: Setup) -> list[str]:
        """The verdicts to expect on each draft."""
        raise NotImplementedError

    def own_setup(self, recipe_setup: Setup) -> Setup:
        return recipe_setup

    def pass_mark_in(self, setup: Setup) -> float:
        return setup.pass_mark

    def answers_first(self, setup: Setup) -> bool:
        return False

    def is_small(self, setup: Setup) -> bool:
        """Whether only small models give its verdicts."""
        return False

    def templates_in_use(self, setup: Setup) -> list[str]:
        return []

    @property
    def listed_aspects(self) -> tuple[str, ...] | None:
        """For a critic whose aspects are derived from the question: those given in their place."""
        return None

    @property
    def names_own_aspects(self) -> bool:
        """Whether its verdicts may come under other names than those expected."""
        return False

    @property
    def uses_tools(self) -> bool:
        return False

    @property
    def holds_functions(self) -> bool:
        return False


def _shows_the_draft(prompt: str) -> str:
    if not prompts.holds(prompt, "response"):
        raise ValueError("a critic's prompt needs {response} where the draft goes")
    return prompt


class ModelCritic(Critic):
    """A critic that asks a model: its criteria, put by a method."""

    kind: ClassVar[str] = "aspect"  # of its criteria
    placeholders: ClassVar[tuple[str, ...]] = ()  # of a user's own prompt, beside the question and the draft
    usual_pass_mark: ClassVar[float | None] = None  # in place of the recipe's
    can_answer_first: ClassVar[bool] = False
    one_call: ClassVar[bool] = False

    pass_mark: Annotated[
        float | None,
        About(
            "Pass mark",
            "From 0 to 100. A critic's 4 of 5 is 75. Left empty, it is the recipe's, or 75 for principles.",
            "the default",
            step=25,
        ),
    ] = Field(None, ge=0, le=100)
    model: ModelChoice | None = None
    prompt: Annotated[
        Annotated[str, AfterValidator(_shows_the_draft)] | None, About("prompt", takes=DRAFT, needs=DRAFT)
    ] = None
    read_as: Annotated[str, BeforeValidator(read_setting)] | None = None

    def criteria(self, setup: Setup) -> Sequence[Criterion]:
        return ()

    def method(self, setup: Setup) -> str:
        return (
            "own_prompt" if self.prompt else setup.method(*rubric.templates(setup, self.instructions(setup)))
        )

    def instructions(self, setup: Setup) -> Instructions:
        answer_first = self.can_answer_first and setup.profile.answer_first and not self.prompt
        return Instructions(
            self.kind, self.one_call, answer_first, prompt=self.prompt or "", read_as=self.read_as
        )

    async def critique(self, case: Case) -> None:
        await self.judge(case, self.criteria(case.setup))

    async def judge(self, case: Case, criteria: Sequence[Criterion]) -> None:
        """Each criterion goes to its own model, if it has one, by that model's method."""

        async def put(group: list[Criterion], setup: Setup, method: str) -> None:
            judge = _PLANNED.get(method) or METHODS[method or self.method(setup)].judge
            with case.or_unscored(*(criterion.name for criterion in group)):
                await judge(replace(case, setup=setup), group, self.instructions(setup))

        by_model = defaultdict(list)
        for criterion in criteria:
            by_model[criterion.model, "" if self.prompt else criterion.method].append(criterion)
        await together(
            put(group, case.setup.on(model), method) for (model, method), group in by_model.items()
        )

    def models(self, recipe_setup: Setup) -> list[ModelChoice]:
        """Raises if one names an endpoint that is not set up."""
        setup = self.own_setup(recipe_setup)
        return [setup.on(criterion.model).model for criterion in self.criteria(setup)] or [setup.model]

    def is_small(self, setup: Setup) -> bool:
        setup = self.own_setup(setup)
        profiles = [setup.on(criterion.model).profile for criterion in self.criteria(setup)] or [
            setup.profile
        ]
        return not any(profile.trusted for profile in profiles)

    def without_threshold(self, recipe_setup: Setup) -> list[str]:
        """The built-in criteria that this model has a threshold for, and that lost it by an edit."""
        setup = self.own_setup(recipe_setup)
        return [
            one.name
            for one in self.criteria(setup)
            if (one.method or self.method(setup)) == "yes_no"
            and library().get(one.id, {}).get("asked_as", one.id) in setup.profile.thresholds
            and questions.threshold_for(one, setup, self.instructions(setup)) is None
        ]

    def aspect_names(self, setup: Setup) -> list[str]:
        return [criterion.name for criterion in self.criteria(self.own_setup(setup))]

    def own_setup(self, recipe_setup: Setup) -> Setup:
        return recipe_setup.on(self.model)

    def pass_mark_in(self, setup: Setup) -> float:
        return next(
            mark for mark in (self.pass_mark, self.usual_pass_mark, setup.pass_mark) if mark is not None
        )

    def answers_first(self, setup: Setup) -> bool:
        return self.instructions(self.own_setup(setup)).answer_first

    def templates_in_use(self, setup: Setup) -> list[str]:
        setup = self.own_setup(setup)
        how = self.instructions(setup)
        optional = {"own_answer": how.answer_first, "guidance": how.guidance}
        return [
            "ask_again",
            *filter(optional.get, optional),
            *METHODS[self.method(setup)].templates(setup, how),
        ]
