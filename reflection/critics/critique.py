"""One call for all aspects, or the user's own prompt."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Self

from reflection.core.events import Planned
from reflection.core.settings import About
from reflection.critics.aspects import Aspects
from reflection.critics.judging import planning
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import MAX_NAME_CHARS, Criteria, Criterion, named
from reflection.critics.judging.setup import Setup
from reflection.critics.methods import invention
from reflection.critics.methods.method import OVERALL

_USUAL = named("accuracy", "completeness", "logic", "clarity")


class Critique(Aspects):
    label = "One critic"
    help = "Rates accuracy, completeness, logic and clarity, or follows your own prompt."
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

    def plans(self, setup: Setup) -> bool:
        return setup.profile.plans and self.takes_extras and self.method(setup) == "yes_no"

    def criteria(self, setup: Setup) -> Sequence[Criterion]:
        usual = super().criteria(setup)
        return _as_planned(usual, setup.plan, setup) if setup.plan and self.plans(setup) else usual

    def templates_in_use(self, setup: Setup) -> list[str]:
        planned = ["request_kind", "request_parts", "quoting", "quote", "offer", "result", "rework"]
        return super().templates_in_use(setup) + (planned if self.plans(self.own_setup(setup)) else [])

    async def critique(self, case: Case) -> None:
        with case.or_unscored(*(criterion.name for criterion in self.criteria(case.setup))):
            if self.plans(case.setup):
                case = replace(case, setup=replace(case.setup, plan=await planning.plan(case)))
            elif case.setup.polish and not self.prompt:
                await invention.judge_figures(case)
            await super().critique(case)

    def without(self, names: Collection[str], setup: Setup) -> Self | None:
        left = super().without(names, setup)
        if left and any(one.name in names for one in left.all_aspects(self.own_setup(setup))):
            return left.model_copy(update={"extra_aspects": False})
        return left


def _as_planned(usual: Sequence[Criterion], plan: Planned, setup: Setup) -> list[Criterion]:
    """Accuracy is tested in the way that suits the request. Its parts and requirements are added."""
    criteria = []
    for one in usual:
        if one.built_in != "accuracy":
            criteria.append(one)
        elif plan.request == "writing":
            criteria.append(Criterion(name=invention.NOTHING_INVENTED).planned("invention"))
        else:
            has_one_result = plan.request == "calculation" and not plan.parts and setup.profile.answer_first
            criteria.append(one.planned("agreement") if has_one_result else one)
    added = [Criterion(name="parts").planned("quoting")] if plan.parts else []
    added += [
        Criterion(name=need[:MAX_NAME_CHARS], text=need).planned(advisory=True) for need in plan.requirements
    ]
    return criteria + [one for one in added if one.id not in {other.id for other in criteria}]
