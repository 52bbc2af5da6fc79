"""Going on from a finished run, which always makes a new, linked one."""

from reflection.critic_settings import Ensemble, Judge, Point
from reflection.recipe import Recipe
from reflection.run import Run
from reflection.service.advance import require_resumable
from reflection.service.background import launch
from reflection.service.start import new_run

_HARSH = Point(
    name="harsh reviewer",
    text="You give 5 only to an answer that nobody could improve. Find this one's weakest part and say how to fix it.",
)


def can_go_on(run: Run) -> bool:
    return not (run.recipe.holds_functions or run.started.own_key)


def critique_harder(run: Run) -> str:
    """Judge the answer again, with a harsh reviewer added and only full marks passing."""
    require_resumable(run)
    recipe = _harder(run.recipe)
    return launch(
        new_run(
            run.question, recipe, draft=run.output, messages=run.started.messages, parent=run.id, app=True
        )
    )


def _harder(recipe: Recipe) -> Recipe:
    critics = {
        critic.name: critic.model_copy(update={"pass_mark": None}) if isinstance(critic, Judge) else critic
        for critic in recipe.critics
    }
    panel = critics.get("ensemble")
    others = (
        [p for p in panel.personas[: panel.size] if p.name != _HARSH.name]
        if isinstance(panel, Ensemble)
        else []
    )
    critics["ensemble"] = (panel or Ensemble()).model_copy(
        update={"personas": (*others, _HARSH), "size": None, "observe": False}
    )
    return recipe.replace(
        critics=list(critics.values()), pass_mark=100, max_iterations=max(3, recipe.max_iterations)
    )
