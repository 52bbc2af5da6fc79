"""Going on from a finished run, which always makes a new, linked one."""

from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.runs.run import Run
from reflection.service.permissions import MEMBER, Permissions, require_allowed
from reflection.service.recipes import named_recipe
from reflection.service.runs.background import launch
from reflection.service.runs.fork import fork


def can_go_on(run: Run) -> bool:
    return not (run.holds_functions or run.started.own_key)


def can_have_more(run: Run) -> bool:
    return bool(run.stop_reason and run.drafts) and not run.passed and can_go_on(run)


def more_iterations(run: Run, more: int, rights: Permissions = MEMBER) -> str:
    """Go on after the last draft; where that would pass the limit, start anew from the best."""
    if not (run.stop_reason and run.best) or run.passed:
        raise BadInput("Only a finished run whose drafts did not pass can go on; fork this one instead.")
    fits = len(run.drafts) + more <= MAX_ITERATIONS
    return _launch(fork(run, len(run.drafts) if fits else run.best, more=more), rights)


def critique_text(run: Run, iteration: int) -> str:
    """A draft's open findings, for a person to edit."""
    findings = run.drafts[iteration - 1].open_findings
    return "\n".join(dict.fromkeys(finding.as_line(quote=True) for _, finding in findings))


def start_fork(
    run: Run,
    iteration: int,
    *,
    recipe: str | None,
    text: str,
    critique: str,
    more: int,
    rights: Permissions = MEMBER,
) -> str:
    """Fork from a form: a draft or critique that comes back as it was offered is not an edit."""
    draft = run.drafts[iteration - 1]
    new_text = None if _same(text, draft.text) else text
    new_critique = None if _same(critique, critique_text(run, iteration)) else critique
    if new_critique is not None and not new_critique.strip():
        raise BadInput("The critique is empty; write what should change, or leave it as it was.")
    if new_critique and not more:
        raise BadInput("An edited critique needs a draft that answers it; allow at least one more.")
    judged = draft.critiqued and not draft.unscored
    if judged and (recipe, new_text, new_critique) == (None, None, None) and (draft.passed or not more):
        raise BadInput("This fork would have nothing to do; change the recipe, the draft or the critique.")
    chosen = named_recipe(recipe) if recipe else None
    return _launch(
        fork(run, iteration, recipe=chosen, text=new_text, critique=new_critique, more=more, rights=rights),
        rights,
    )


def _same(typed: str, offered: str) -> bool:
    return typed.strip().splitlines() == offered.strip().splitlines()  # a browser changes line endings


def _launch(run: Run, rights: Permissions) -> str:
    require_allowed(run.recipe, rights)
    for model in (run.recipe.writer, run.recipe.critic):
        if model.endpoint:
            endpoints.find(model.endpoint)  # that of an old or imported run may be gone
    return launch(run)
