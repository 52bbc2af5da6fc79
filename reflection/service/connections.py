"""Setting up endpoints, and trying them."""

from concurrent.futures import Future

from reflection.core.events import Call
from reflection.core.journal import Live
from reflection.critics.checklist import derive
from reflection.errors import BadInput, ModelError
from reflection.models import client, defaults, endpoints
from reflection.models.endpoints import PROVIDERS, Endpoint
from reflection.recipes.critic_settings import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.service import permissions
from reflection.service.jobs import engine
from reflection.service.runs.start import clean_text


def model_names(endpoint: Endpoint, key: str | None = None) -> list[str]:
    return engine.call(client.list_models(endpoint, key))


def connect(provider: str, *, name: str = "", base_url: str = "", key: str = "", model: str = "") -> Endpoint:
    """Check an endpoint, save it, and make it the one in use. With a model named, it need not list its models."""
    preset = PROVIDERS.get(provider)
    url = endpoints.clean_url(base_url or (preset.base_url if preset else ""))
    name = name.strip() or provider
    if name in (endpoints.BUILT_IN, endpoints.ENVIRONMENT):
        raise BadInput(f"The name “{name}” is taken; give the endpoint another.")
    # A provider's key from the environment goes to that provider's own address alone.
    azure = provider == "Azure OpenAI" and url.split("/")[2].endswith(".azure.com")
    variable = preset.key_variable if preset and (url == preset.base_url or azure) else None
    before = endpoints.available().get(name)
    endpoint = (
        before
        if before and before.base_url == url
        else Endpoint(name=name, base_url=url, key_variable=variable)
    )
    key = endpoints.clean_key(key)
    if not model.strip():
        listed = model_names(endpoint, key)
        if not listed:
            raise ModelError(f"{name} lists no models; load one there, or type a model's name.")
        model = defaults.first_chat_model(listed)
    endpoint = endpoint.model_copy(update={"model": model.strip()})
    endpoints.save(endpoint, key)
    endpoints.choose(name)
    return endpoint


def derive_checklist(question: str, recipe: Recipe, asker: permissions.Asker) -> tuple[str, ...]:
    """The checklist that a run would derive, for a person to edit first."""
    recipe = permissions.complete(recipe, asker)

    async def ask(request: client.Request) -> Call:
        exchange = client.Exchange(recipe.critic, request, Live())
        await exchange.complete()
        return exchange.record()

    return engine.call(derive(clean_text(question, "question"), recipe, ask))


def start_test(endpoint: Endpoint, live: Live) -> Future[Call]:
    """One small real call. `live` shows its progress, a download's included."""
    choice = defaults.complete(Recipe(writer=ModelChoice(endpoint=endpoint.name)), chosen_first=True).writer

    async def greet() -> Call:
        request = client.Request([{"role": "user", "content": "Say hello in five words or fewer."}])
        exchange = client.Exchange(choice, request, live)
        try:
            await exchange.complete(patience=5)
        except ModelError as error:
            return exchange.record(str(error))
        return exchange.record()

    return engine.spawn(greet())
