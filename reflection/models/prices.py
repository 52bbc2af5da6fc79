"""What tokens cost."""

import math
from urllib.parse import urlsplit

from reflection.models.endpoints import BUILT_IN, THIS_MACHINE, Endpoint


def cost(
    endpoint: Endpoint,
    model: str,
    input_tokens: int,
    output_tokens: int,
    cache_read: int = 0,
    cache_write: int = 0,
) -> float | None:
    """US dollars, from the user's own price or the provider's list price. None if neither is known."""
    if endpoint.name == BUILT_IN or input_tokens + output_tokens == 0:
        return 0.0
    name = model.removeprefix("models/")  # Gemini lists its models so, and takes either spelling
    if price := endpoint.prices.get(model) or endpoint.prices.get(name):
        return (input_tokens * price.input + output_tokens * price.output) / 1e6
    if urlsplit(endpoint.base_url).hostname in THIS_MACHINE:
        return None  # no list has it, and loading the lists takes half a second
    from genai_prices import Usage, calc_price

    cache_read = min(cache_read, input_tokens)
    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cache_read,
        cache_write_tokens=min(cache_write, input_tokens - cache_read),
    )
    try:
        return float(calc_price(usage, name, provider_api_url=endpoint.base_url).total_price)
    except (LookupError, ValueError):
        return None


def output_price(model: str) -> float:
    """Its maker's list price for a token. Infinite if it has none, or writes no text."""
    from genai_prices import Usage, calc_price

    try:
        return (
            float(calc_price(Usage(output_tokens=1), model.removeprefix("models/")).total_price) or math.inf
        )
    except (LookupError, ValueError):
        return math.inf


def estimate_tokens(text: str) -> int:
    """About four bytes a token, which holds across scripts better than a count of characters."""
    return (len(text.encode(errors="replace")) + 3) // 4
