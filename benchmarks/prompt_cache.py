"""What it saves, on the model in use, to put the text that a draft's judges share first.

python -m benchmarks.prompt_cache

Four aspects judge one draft. Each reply is cut at one token, so the time is that of reading the prompts.
"""

import asyncio
import time
from uuid import uuid4

from reflection import Recipe
from reflection.core.journal import Live
from reflection.models import defaults
from reflection.models.client import Exchange
from reflection.models.request import Request
from reflection.recipes import prompts

DRAFT = "Sunlight is scattered by the air, and blue light is scattered most, so the sky looks blue. " * 8


async def seconds(recipe: Recipe, *, shared_first: bool) -> float:
    brief, judge = bool(recipe.brief), recipe.critic.model_copy(update={"max_tokens": 1})
    fresh = f"{uuid4().hex[:6]}. Why is the sky blue?"  # so that no earlier round is in the cache
    shared = prompts.fill(Recipe(brief=brief).template("judge"), question=fresh, response=DRAFT, task="")
    began = time.perf_counter()
    for name, text in prompts.points()["aspects"].items():
        own = prompts.fill(Recipe(brief=brief).template("aspect"), aspect=f"{name}: {text}")
        content = shared + own if shared_first else f"{own}\n{shared}"
        await Exchange(judge, Request([{"role": "user", "content": content}]), Live()).complete()
    return time.perf_counter() - began


async def main() -> None:
    recipe = defaults.complete(Recipe())
    await seconds(recipe, shared_first=True)  # loads the model
    ours, other = await seconds(recipe, shared_first=True), await seconds(recipe, shared_first=False)
    print(f"Shared text first: {ours:.1f} s. Aspect first: {other:.1f} s. Ratio {ours / other:.2f}.")


if __name__ == "__main__":
    asyncio.run(main())
