"""Who asks for a run, and which models and files they may use."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import AliasChoices, Field

from reflection.critics.critic import ModelCritic
from reflection.errors import BadInput
from reflection.models import builtin, endpoints
from reflection.models.choice import ModelChoice
from reflection.recipes.recipe import Recipe


class Permissions(NamedTuple):
    chosen_first: bool  # the endpoint chosen on the Models page beats the environment's
    any_file: bool  # may name files on this machine, and not only collections
    any_model: bool  # may name an address, weights or a download that no admin has set up


StoredPermissions = Annotated[Permissions, Field(validation_alias=AliasChoices("rights", "asker"))]
PROGRAM = Permissions(chosen_first=False, any_file=True, any_model=True)  # the library and the command line
ADMIN = Permissions(chosen_first=True, any_file=False, any_model=True)
MEMBER = Permissions(chosen_first=True, any_file=False, any_model=False)


def complete(recipe: Recipe, rights: Permissions) -> Recipe:
    """The recipe as it would run with these rights, with its defaults filled in. Raises if it may not."""
    recipe = recipe.completed(chosen_first=rights.chosen_first)
    if not rights.any_model:
        _require_known_models(recipe)
    return recipe


def require_allowed(recipe: Recipe, rights: Permissions) -> None:
    """For a recipe that is only stored: an admin's may name an endpoint that is not here yet."""
    if not rights.any_model:
        complete(recipe, rights)


def _require_known_models(recipe: Recipe) -> None:
    known = {endpoint.name for endpoint in endpoints.available().values()}
    usual = complete(Recipe(writer=ModelChoice(endpoint=endpoints.BUILT_IN)), ADMIN)
    sources = {*builtin.OFFERED, usual.writer.model, usual.critic.model}
    for choice in _models(recipe):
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
        if isinstance(critic, ModelCritic):
            yield critic.own_setup(recipe.setup).model
            yield from critic.models(recipe.setup)
