"""A rough idea of what a run will take, before it starts."""

from dataclasses import dataclass

from reflection.critics.critic import ModelCritic
from reflection.critics.critique import Critique
from reflection.critics.ensemble import Ensemble
from reflection.critics.rules import Rules
from reflection.critics.tools import Tools
from reflection.models import endpoints, prices
from reflection.recipes.recipe import Recipe

_YES_NO_QUESTION = 25
# Tokens a second. The built-in model's are for two cores.
_BUILT_IN_READS, _BUILT_IN_WRITES, _ENDPOINT_WRITES = 29, 16, 70


@dataclass(frozen=True)
class Estimate:
    """For a run that uses all its drafts."""

    calls: int
    tokens: int
    seconds: float
    cost: float | None


def estimate(question: str, recipe: Recipe) -> Estimate:
    """`recipe` has its defaults filled in."""
    setup, style = recipe.setup, recipe.setup.profile.style
    draft, verdict, instructions = (
        recipe.writer_style.draft_tokens,
        style.verdict_tokens,
        style.instruction_tokens,
    )
    asked = prices.estimate_tokens(question)
    replies: list[int] = []
    reads: list[int] = []
    for critic in recipe.critics:
        if isinstance(critic, ModelCritic):
            count = len(critic.aspect_names(setup)) + isinstance(critic, Ensemble)
            if (
                (critic.method(critic.own_setup(setup)) == "yes_no" or isinstance(critic, Rules))
                and not critic.prompt
                and not isinstance(critic, Tools)
            ):
                replies += [verdict if isinstance(critic, Ensemble) else 1] * count
                reads += [asked + draft + count * _YES_NO_QUESTION]  # what the calls share is read once
            else:
                calls = 1 if isinstance(critic, Critique) else count
                replies += [verdict * count // calls] * calls
                reads += [asked + draft + instructions] * calls
    drafts, first = recipe.max_iterations, any(critic.answers_first(setup) for critic in recipe.critics)
    work = [
        (recipe.writer, drafts, asked + draft, draft, draft),
        (recipe.critic, drafts, sum(reads), sum(replies), max(replies, default=0)),
        *[(recipe.critic, 1, asked, draft, draft)] * first,
    ]
    seconds, costs = 0.0, []
    for choice, times, read, written, longest in work:
        endpoint = endpoints.find(choice.endpoint or endpoints.BUILT_IN)
        built_in = endpoint.name == endpoints.BUILT_IN
        seconds += times * (
            read / _BUILT_IN_READS + written / _BUILT_IN_WRITES
            if built_in
            else 1 + longest / _ENDPOINT_WRITES
        )
        costs.append(prices.cost(endpoint, choice.model or "", times * read, times * written))
    return Estimate(
        calls=drafts * (1 + len(replies)) + first,
        tokens=sum(times * (read + written) for _, times, read, written, _ in work),
        seconds=seconds,
        cost=None if None in costs else sum(cost or 0 for cost in costs),
    )
