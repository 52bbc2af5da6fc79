"""When a run stops, and why."""

from reflection.core.events import Called, StopReason
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.runs.run import Run


def decide(run: Run) -> StopReason | None:
    """The reason to stop after the latest critique, or None to write another draft."""
    if not run.drafts:
        return None
    *earlier, last = run.drafts
    if last.commented and last.advice and last.iteration < MAX_ITERATIONS:
        return None  # a person asked for it
    if run.passed:
        return None if may_polish(run) and last.suggestions else "approved"
    if not last.failing:
        return "critic_failed"
    if last.iteration >= run.recipe.max_iterations:
        return "max_iterations"
    if last.inherited:
        return None  # its run had stopped there
    if any(draft.text.strip() == last.text.strip() for draft in earlier):
        return "no_change"
    first_of_the_best = max(run.contenders(), key=lambda draft: draft.rank)
    if run.recipe.patience and last.iteration - first_of_the_best.iteration >= run.recipe.patience:
        return "plateau"
    return "budget" if spent_budget(run) else None


def may_polish(run: Run) -> bool:
    """Whether the latest draft, should it pass, is one to improve on."""
    last, recipe = run.drafts[-1], run.recipe
    return (
        recipe.polish and not last.lost and last.iteration < recipe.max_iterations and not spent_budget(run)
    )


def spent_budget(run: Run) -> str | None:
    """The name of the budget that is used up."""
    budget = run.recipe.budget
    known_cost = sum(event.call.cost or 0 for event in run.all(Called) if not event.inherited)
    limits = {
        "token": (budget.tokens, run.usage.tokens),
        "cost": (budget.cost, known_cost),
        "time": (budget.seconds, run.seconds),
    }
    return next((name for name, (limit, spent) in limits.items() if limit and spent >= limit), None)
