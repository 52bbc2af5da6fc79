"""What a recipe may reach when somebody other than an admin wrote it."""

from collections.abc import Iterator

from reflection.errors import BadInput
from reflection.models import builtin, defaults, endpoints
from reflection.recipes.critic_settings import Judge, ModelChoice, Point
from reflection.recipes.recipe import Recipe


def require_known_models(recipe: Recipe) -> None:
    """Refuse an address, a file or a download that no admin has set up."""
    known = {endpoint.name for endpoint in endpoints.available().values()}
    usual = defaults.complete(Recipe(writer=ModelChoice(endpoint=endpoints.BUILT_IN)), app=True)
    sources = {builtin.DEFAULT_SOURCE, usual.writer.model, usual.critic.model}
    for choice in _models(defaults.complete(recipe, app=True)):
        endpoint = endpoints.find(choice.endpoint or endpoints.BUILT_IN)
        if endpoint.name not in known:
            raise BadInput(
                "Only an admin may give an endpoint as an address; name one from the Models page instead."
            )
        if endpoint.name == endpoints.BUILT_IN and choice.model not in sources:
            raise BadInput("Only an admin may load another built-in model; leave the model's name empty.")


def _models(recipe: Recipe) -> Iterator[ModelChoice]:
    yield from (recipe.writer, recipe.critic)
    for critic in recipe.critics:
        if isinstance(critic, Judge):
            listed = [item for _, value in critic if isinstance(value, tuple) for item in value]
            for own in (None, *(item.model for item in listed if isinstance(item, Point))):
                yield defaults.judge_model(recipe, critic.model, own)
