"""The endpoint and the model of a role that names none."""

from collections.abc import Sequence
from typing import get_args

from reflection.models import builtin, endpoints, prices
from reflection.models.choice import ModelChoice

BUILT_IN_MAX_TOKENS = 1024
_NOT_FOR_CHAT = ("embed", "whisper", "tts", "rerank", "moderation", "dall-e", "image", "audio", "live")


def complete(writer: ModelChoice, critic: ModelChoice, chosen_first: bool) -> tuple[ModelChoice, ModelChoice]:
    default = writer.endpoint or endpoints.default_name(chosen_first=chosen_first)
    writer = with_model(writer.over(ModelChoice(endpoint=default, temperature=0.7)), chosen_first)
    same = critic.endpoint in (None, writer.endpoint)
    second = (
        endpoints.setting("REFLECTION_CRITIC_MODEL")
        if same and _follows_environment(writer, chosen_first)
        else None
    )
    critic = critic.over(ModelChoice(endpoint=writer.endpoint, model=second or writer.model, temperature=0))
    return writer, with_model(critic, chosen_first)


def with_model(choice: ModelChoice, chosen_first: bool) -> ModelChoice:
    assert choice.endpoint
    endpoint = endpoints.find(choice.endpoint)
    follows = not choice.model and _follows_environment(choice, chosen_first)
    named = endpoints.setting("REFLECTION_MODEL") if follows else None
    model = choice.model or ((endpoint.model or named) if chosen_first else (named or endpoint.model))
    if endpoint.name == endpoints.BUILT_IN:
        limit = choice.max_tokens or BUILT_IN_MAX_TOKENS
        return choice.model_copy(update={"model": model or builtin.DEFAULT_SOURCE, "max_tokens": limit})
    if not model and endpoint.base_url == endpoints.OPENAI_URL:
        model = guesses([])[0]
    return choice.model_copy(update={"model": model})


def _follows_environment(choice: ModelChoice, chosen_first: bool) -> bool:
    """Model names in the environment are meant for its endpoint, not for another that was picked by name."""
    if choice.endpoint and "://" in choice.endpoint:
        return True
    if endpoints.ENVIRONMENT in endpoints.available():
        return choice.endpoint == endpoints.ENVIRONMENT
    return choice.endpoint == (endpoints.BUILT_IN if chosen_first else endpoints.default_name())


def guesses(listed: Sequence[str]) -> list[str]:
    """The models to try when nobody named one: the openai package's small ones, newest first, then by list price."""
    from openai.types import ChatModel

    known = [str(name) for name in get_args(ChatModel)]
    small = [name for name in known if name.endswith(("-luna", "-mini"))] or known
    offered = [name for name in small for name in (name, f"openai/{name}") if name in listed]
    chat = [name for name in listed if not any(word in name.lower() for word in _NOT_FOR_CHAT)]
    return offered or sorted(chat, key=prices.output_price) or list(listed) or small[:1]
