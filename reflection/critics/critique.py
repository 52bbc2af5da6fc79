"""One call for all aspects, or the user's own prompt."""

from collections.abc import Collection
from typing import Annotated, Self

from reflection.core.settings import About
from reflection.critics.aspects import Aspects
from reflection.critics.judging.criteria import Criteria, Criterion, named
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import OVERALL

_USUAL = named("accuracy", "completeness", "logic", "clarity")


class Critique(Aspects):
    help = "One critic rates accuracy, completeness, logic and clarity, or follows your own prompt."
    strategy = ("One critic", "Is it right, complete and clear?")
    place = 1
    placeholders = ()
    one_call = True

    name: str = "critique"
    aspects: Annotated[Criteria, About("Aspects", wording=True)] = _USUAL
    # Whether to add the profile's extra criteria. By default they go with the four usual aspects.
    extra_aspects: bool | None = None

    @property
    def names_own_aspects(self) -> bool:
        return bool(self.prompt)

    @property
    def takes_extras(self) -> bool:
        has_usual = {one.id for one in _USUAL} <= {one.id for one in self.aspects}
        return has_usual if self.extra_aspects is None else self.extra_aspects

    def all_aspects(self, setup: Setup) -> tuple[Criterion, ...]:
        if self.prompt:
            return (Criterion(name=OVERALL),)
        extras = setup.profile.extra_criteria if self.takes_extras else ()
        own = {one.id for one in self.aspects}
        return self.aspects + named(*(name for name in extras if name not in own))

    def without(self, names: Collection[str], setup: Setup) -> Self | None:
        left = super().without(names, setup)
        if left and any(one.name in names for one in left.all_aspects(self.own_setup(setup))):
            return left.model_copy(update={"extra_aspects": False})
        return left
