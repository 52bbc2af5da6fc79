"""What a recipe tells its critics."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from reflection.core import prompts
from reflection.core.events import Planned
from reflection.core.task import Message, say
from reflection.models import defaults
from reflection.models.choice import ModelChoice
from reflection.models.profiles import Profile, profile_for


@dataclass(frozen=True)
class Setup:
    default_model: ModelChoice
    pass_mark: float
    templates: Mapping[str, str]  # the recipe's own wording
    overrides: Mapping[str, bool]  # of the profile
    tool_turns: int
    polish: bool = False
    writer_prompt: str = ""  # what it says is given, and not invented
    plan: Planned | None = None
    own_model: ModelChoice | None = None  # a critic's or a criterion's, over the default

    def on(self, own: ModelChoice | None) -> "Setup":
        return replace(self, own_model=own.over(self.own_model or self.default_model)) if own else self

    @cached_property
    def model(self) -> ModelChoice:
        """Raises if it names an endpoint that is not set up."""
        own = self.own_model or self.default_model
        return own if own.model or own == self.default_model else defaults.with_model(own, chosen_first=True)

    @cached_property
    def profile(self) -> Profile:
        profile = profile_for(self.own_model or self.default_model, self.overrides)
        if not self.rewords("yes_no"):
            return profile
        # These two put questions in other templates, so the recipe's wording would go unused.
        unused = {"answer_first": "answer_first", "narrow_questions": "examples"}
        return profile.model_copy(update={unused[key]: False for key in unused if key not in self.overrides})

    def rewords(self, *names: str) -> bool:
        return not prompts.reworded(self.templates).isdisjoint(names)

    def template(self, name: str) -> str:
        return prompts.wording(name, self.templates, self.profile.style.brief)

    def primed(self, system: str, turn: Callable[..., str]) -> list[Message]:
        """A system message and its examples. They are the same for every draft, so a model reads them once."""
        messages = [say("system", self.template(system))]
        for *given, reply in prompts.templates()[system].examples:
            messages += [say("user", turn(*given)), say("assistant", reply)]
        return messages

    def method(self, *rubric_templates: str) -> str:
        """The profile's, unless the recipe has reworded a template that only the rubric uses."""
        is_reworded = "yes_no" not in self.overrides and self.rewords(*rubric_templates)
        return "rubric" if is_reworded else self.profile.method

    def threshold(self, criterion_id: str, *templates: str) -> float | None:
        """None unless one was fitted for this model, asked through these very templates."""
        has_other_wording = any(self.template(name) != prompts.wording(name, {}, True) for name in templates)
        return None if has_other_wording else profile_for(self.model).thresholds.get(criterion_id)
