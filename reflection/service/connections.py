"""Setting up endpoints, and trying them."""

from concurrent.futures import Future
from itertools import chain, count

from reflection.core.events import Call
from reflection.critics.checklist import derive
from reflection.errors import BadInput, ModelError
from reflection.models import client, endpoints, transport
from reflection.models.choice import ModelChoice
from reflection.models.client import Exchange
from reflection.models.endpoints import PROVIDERS, Endpoint
from reflection.models.failures import Fault
from reflection.models.request import Live, Request
from reflection.recipes.recipe import Recipe
from reflection.service import permissions
from reflection.service.jobs import engine
from reflection.service.runs.tasks import clean_text

_GREETING = Request([{"role": "user", "content": "Say hello in five words or fewer."}])
_PATIENCE = 5


def model_names(endpoint: Endpoint) -> list[str]:
    try:
        return engine.call(transport.list_models(client.find_access(endpoint.name, {}).target))
    except Fault as fault:
        # Some endpoints have no list, or take another kind of key for it.
        hint = (
            "" if fault.kind == "unreachable" else " If it only won't list its models, type a model's name."
        )
        raise ModelError(f"{fault.sentence.rstrip('.')}.{hint}", setup=True) from None


def connect(
    provider: str, *, name: str = "", base_url: str = "", key: str = "", model: str = "", headers: str = ""
) -> Endpoint:
    """Try an endpoint with one small real call; if it answers, save it and make it the one in use."""
    preset = PROVIDERS.get(provider, endpoints.Provider(""))
    url = endpoints.clean_url(base_url or preset.base_url)
    known = endpoints.available()
    name = name.strip() or _name_for(url, provider, known)
    before = known.get(name)
    if name in (endpoints.BUILT_IN, endpoints.ENVIRONMENT):
        raise BadInput(f"The name “{name}” is taken; give the endpoint another.")
    if before and before.base_url != url:
        raise BadInput(
            f"“{name}” is the endpoint at {before.base_url}; give another name, or remove that one."
        )
    # A provider's key from the environment goes to that provider's own address alone.
    azure = provider == "Azure OpenAI" and url.split("/")[2].endswith(".azure.com")
    variable = preset.key_variable if url == preset.base_url or azure else None
    endpoint = before or Endpoint(name=name, **preset._replace(base_url=url, key_variable=variable)._asdict())
    key, extra = endpoints.clean_key(key), endpoints.read_headers(headers)
    access = client.access_to(endpoint, key, extra)
    # A new key for a known endpoint leaves its model as it was.
    choice = ModelChoice(model=model.strip() or endpoint.model)
    greeted = engine.call(Exchange(choice, _GREETING, Live(), access).complete(_PATIENCE))
    endpoint = endpoint.model_copy(update={"model": greeted.model})
    endpoints.save(endpoint, key, extra)
    endpoints.choose(name)
    return endpoint


def _name_for(url: str, provider: str, known: dict[str, Endpoint]) -> str:
    """The name that this address is saved under, or else one that no other has."""
    saved = (name for name, one in known.items() if one.base_url == url and name != endpoints.ENVIRONMENT)
    address = url.partition("://")[2]
    wishes = [provider] * (provider in PROVIDERS) + [address.partition("/")[0], address]
    free = (name for name in chain(wishes, (f"{address} {n}" for n in count(2))) if name not in known)
    return next(chain(saved, free))


def derive_checklist(question: str, recipe: Recipe, rights: permissions.Permissions) -> tuple[str, ...]:
    """The checklist that a run would derive, for a person to edit first."""
    recipe = permissions.complete(recipe, rights)
    question = clean_text(question, "question")
    return engine.call(
        derive(question, recipe.setup, lambda ask: Exchange(recipe.critic, ask, Live()).complete())
    )


def start_test(endpoint: Endpoint, live: Live) -> Future[Call]:
    """One small real call. `live` shows its progress, a download's included."""
    choice = Recipe(writer=ModelChoice(endpoint=endpoint.name)).completed(chosen_first=True).writer

    async def greet() -> Call:
        exchange = Exchange(choice, _GREETING, live)
        try:
            return await exchange.complete(_PATIENCE)
        except ModelError as error:
            return exchange.record(str(error))

    return engine.spawn(greet())
