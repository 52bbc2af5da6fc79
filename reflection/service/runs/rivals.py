"""Comparing strategies on one first draft.

A comparison is a run and its rivals. That run writes the draft, gives the comparison its id, and holds the decision.
"""

from collections.abc import Sequence

from reflection.errors import BadInput
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service.permissions import MEMBER, Permissions
from reflection.service.review import deciding
from reflection.service.runs import background, history, retry
from reflection.service.runs.advance import require_resumable
from reflection.service.runs.history import Pulse
from reflection.service.runs.start import new_run

MOST = 4


def apart(recipe: Recipe, caps: Sequence[int] = ()) -> list[Recipe]:
    """One recipe for each critic. All else is shared, so each writer sees the same."""
    return [
        recipe.replace(critics=[critic], max_iterations=cap)
        for critic, cap in zip(
            recipe.critics, caps or [recipe.max_iterations] * len(recipe.critics), strict=True
        )
    ]


def start(
    question: str, recipes: Sequence[Recipe], draft: str | None = None, rights: Permissions = MEMBER
) -> str:
    if not 2 <= len(recipes) <= MOST:
        raise BadInput(f"Pick 2 to {MOST} strategies to compare.")
    lead = new_run(question, recipes[0], draft=draft, rights=rights)
    others = [_rival(lead, recipe, rights) for recipe in recipes[1:]]  # all are checked before any starts
    for run in (lead, *others):
        background.launch(run)
    return lead.id


def add(run: Run, recipe: Recipe, rights: Permissions = MEMBER) -> str:
    """Try another strategy on a run's first draft. Gives the comparison's id."""
    require_resumable(run)
    lead, *others = (member for member, _ in watch(comparison_id(run)))
    if 1 + len(others) >= MOST:
        raise BadInput(f"This comparison has {MOST} strategies already; delete one of its runs first.")
    background.launch(_rival(lead, recipe, rights))
    return lead.id


def try_again(members: Sequence[Run], rights: Permissions = MEMBER) -> str:
    """Resume those that failed. With another model now in use, all start anew on it. Gives the comparison's id."""
    lead = members[0]
    if not any(map(retry.replacement, members)):
        for run in members:
            background.try_again(run)
        return lead.id
    draft = lead.drafts[0].text if lead.drafts else lead.started.draft
    return start(lead.question, [retry.freed(run.recipe) for run in members], draft, rights)


def comparison_id(run: Run) -> str:
    parent = history.parent_of(run) if run.started.rival else None
    return parent.id if parent else run.id


def watch(given_id: str) -> list[tuple[Run, Pulse]]:
    lead = history.watch(history.full_id(given_id))
    children = (history.watch(child.id) for child in reversed(history.forks_of(lead[0])))
    return [lead, *(child for child in children if child[0].started.rival)]


def pick(lead: Run, text: str, note: str, reviewer: str = "") -> None:
    """Make this text the final answer. `lead` is as the person saw it."""
    deciding.review(
        lead.id,
        "approved" if text == lead.answer else "overridden",
        text=text,
        note=note,
        reviewer=reviewer,
        seen=len(lead.decisions),
    )


def _rival(lead: Run, recipe: Recipe, rights: Permissions) -> Run:
    return new_run(lead.started.again(), recipe, parent=lead.id, rival=True, rights=rights)
