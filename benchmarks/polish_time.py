"""How long a polished run of a short request takes on the built-in model, once that is loaded.

python -m benchmarks.polish_time
"""

import asyncio
import time

from reflection import Recipe, areflect
from reflection.core.draft import POLISH
from reflection.core.events import Called
from reflection.runs.journal import Journal
from reflection.service.runs.advance import advance
from reflection.service.runs.start import new_run

REQUESTS = (
    "Write a two-line note thanking a neighbour for watering my plants.",
    "Why does bread go stale?",
    "Tell my team in one message that Thursday's meeting has moved to 3 pm.",
)


async def measure(request: str) -> str:
    journal = Journal(run := new_run(request, Recipe(polish=True), store=False))
    began, first_words = time.monotonic(), 0.0
    work = asyncio.create_task(advance(journal))
    while not work.done():
        if not first_words and any(
            slot.critic == POLISH and live.text for slot, live in journal.live.items()
        ):
            first_words = time.monotonic() - began
        await asyncio.sleep(0.05)
    draft = next(event.call.seconds for event in run.all(Called) if not event.critic)
    critique = (
        f"after {first_words:.0f} s, {first_words / draft:.1f} times the draft's" if first_words else "never"
    )
    return f"{request!r}: first words of critique {critique}; {len(run.drafts)} drafts in {run.seconds:.0f} s"


async def main() -> None:
    await areflect(
        "Invite Sam to lunch in one line.", polish=True, store=False
    )  # loads the model and its examples
    for request in REQUESTS:
        print(await measure(request), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
