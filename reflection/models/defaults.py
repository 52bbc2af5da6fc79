"""Filling in what a recipe leaves to the defaults, so that a run records all of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from reflection.models import builtin, endpoints
from reflection.recipes import prompts
from reflection.recipes.critic_settings import ModelChoice
from reflection.recipes.recipe import Recipe

BUILT_IN_MAX_TOKENS = 1024
_NOT_FOR_CHAT = ("embed", "whisper", "tts", "rerank", "moderation", "dall-e")


class _Roles(NamedTuple):
    writes: bool
    judges: bool


def _asks_as_tuned(recipe: Recipe, built_in: _Roles) -> bool:
    return built_in.judges and not recipe.rewords("scoring") and "yes_no" not in recipe.templates


# When each is on by default. None may set aside a way of revising, or a wording, that the recipe asks for.
SMALL_MODEL_SWITCHES: dict[str, Callable[[Recipe, _Roles], bool]] = {
    "brief": lambda recipe, built_in: any(built_in),
    "patch": lambda recipe, built_in: built_in.writes and not (recipe.revise or recipe.refine_prompt),
    "yes_no": lambda recipe, built_in: built_in.judges and not recipe.rewords("scoring"),
    "answer_first": _asks_as_tuned,
    "narrow_questions": _asks_as_tuned,
}


def complete(recipe: Recipe, *, chosen_first: bool = False) -> Recipe:
    default = endpoints.default_name(chosen_first=chosen_first)
    writer = _with_model(recipe.writer.over(ModelChoice(endpoint=default, temperature=0.7)), chosen_first)
    same = recipe.critic.endpoint in (None, writer.endpoint)
    second = (
        endpoints.setting("REFLECTION_CRITIC_MODEL")
        if same and _follows_environment(writer, chosen_first)
        else None
    )
    critic = recipe.critic.over(
        ModelChoice(endpoint=writer.endpoint, model=second or writer.model, temperature=0)
    )
    critic = _with_model(critic, chosen_first)
    revise = recipe.revise or ("redraft" if recipe.refine_prompt else "edit")
    built_in = _Roles(writer.endpoint == endpoints.BUILT_IN, critic.endpoint == endpoints.BUILT_IN)
    switches = {name: is_on(recipe, built_in) for name, is_on in SMALL_MODEL_SWITCHES.items()}
    return recipe.model_copy(
        update={
            "writer": writer,
            "critic": critic,
            "revise": "edit" if prompts.holds(recipe.refine_prompt, "response") else revise,
            **{name: default for name, default in switches.items() if getattr(recipe, name) is None},
        }
    )


def judge_model(recipe: Recipe, *choices: ModelChoice | None) -> ModelChoice:
    """The recipe's critic model under a critic's own choice, under a persona's."""
    model = recipe.critic
    for choice in choices:
        model = choice.over(model) if choice else model
    return model if model.model or model == recipe.critic else _with_model(model, chosen_first=True)


def _with_model(choice: ModelChoice, chosen_first: bool) -> ModelChoice:
    assert choice.endpoint
    endpoint = endpoints.find(choice.endpoint)
    named = endpoints.setting("REFLECTION_MODEL") if _follows_environment(choice, chosen_first) else None
    model = choice.model or ((endpoint.model or named) if chosen_first else (named or endpoint.model))
    if endpoint.name == endpoints.BUILT_IN:
        limit = choice.max_tokens or BUILT_IN_MAX_TOKENS
        return choice.model_copy(update={"model": model or builtin.DEFAULT_SOURCE, "max_tokens": limit})
    if not model and endpoint.base_url == endpoints.OPENAI_URL:
        model = first_chat_model([])
    return choice.model_copy(update={"model": model})


def _follows_environment(choice: ModelChoice, chosen_first: bool) -> bool:
    """Model names in the environment are meant for its endpoint, not for another that was picked by name."""
    if choice.endpoint and "://" in choice.endpoint:
        return True
    if endpoints.ENVIRONMENT in endpoints.available():
        return choice.endpoint == endpoints.ENVIRONMENT
    return choice.endpoint == (endpoints.BUILT_IN if chosen_first else endpoints.default_name())


def first_chat_model(listed: Sequence[str]) -> str:
    """The model to use when nobody named one: the openai package's newest small one, else the first listed."""
    from openai.types import ChatModel

    known = [str(name) for name in get_args(ChatModel)]
    small = [name for name in known if name.endswith(("-luna", "-mini"))] or known
    if not listed:
        return small[0]
    offered = [name for name in small for name in (name, f"openai/{name}") if name in listed]
    chat = [name for name in listed if not any(word in name.lower() for word in _NOT_FOR_CHAT)]
    return (offered or chat or listed)[0]
