"""Runs whose replies are kept in a file, so that a benchmark pays for each request once."""

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from reflection import Recipe
from reflection.core.events import Call, Called, Slot
from reflection.loop.caller import Caller
from reflection.loop.steps import run_loop
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.knowledge import evidence
from reflection.service.runs import advance
from reflection.service.runs.start import new_run

FOLDER = Path(__file__).parent / "kept"
_CHOICES = (
    "yes",
    "no",
    "true",
    "false",
    "a",
    "b",
    "math",
    "fact",
    "writing",
    "open",
    "good",
    "bad",
    "social",
    "claim",
)


class Kept:
    """Replies by a hash of their request. The file holds no request, and so none of a data set's text."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self._replies = dict(map(json.loads, lines))
        self.draws: Counter[str] = Counter()

    def find(self, key: str, choice: ModelChoice, request: Request) -> Call | None:
        if key not in self._replies:
            return None
        asked = {"endpoint": choice.endpoint, "model": choice.model, "messages": request.messages}
        return Call(**asked, **self._replies[key])

    def add(self, key: str, call: Call) -> Call:
        """The call with its odds as they are kept, so that a repeat gives the same figures."""
        reply = call.model_dump(
            include={"reply", "cut", "input_tokens", "output_tokens"}, exclude_defaults=True
        )
        odds = {
            token: float(f"{p:.5g}") for token, p in call.odds.items() if token.strip().casefold() in _CHOICES
        }
        self._replies[key] = {**reply, "odds": odds}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps([key, self._replies[key]], separators=(",", ":")), file=file)
        return call.model_copy(update={"odds": odds})

    async def run(
        self, question: str, recipe: Recipe, draft: str | None = None, *, reasons: bool = False
    ) -> Run:
        """A reason changes no verdict and is most of a critique's time, so it is asked for only with `reasons`."""
        run = await asyncio.to_thread(new_run, question, recipe, draft=draft, experiment=True, store=False)
        caller = Remembering(Journal(run), self, reasons)
        caller.kit = await asyncio.to_thread(evidence.kit_of, run)
        await run_loop(caller)
        if run.stop_reason == "error" and not any(draft.failing for draft in run.drafts):
            raise SystemExit(run.error)
        return run

    @contextmanager
    def for_experiments(self) -> Iterator[None]:
        """A small writer is told only the fixes, so there the reasons are left out."""

        def caller(journal: Journal, *_: object) -> Caller:
            return Remembering(journal, self, reasons=journal.run.recipe.writer_style.explains)

        with patch.object(advance, "Caller", caller):
            yield


class Remembering(Caller):
    def __init__(self, journal: Journal, kept: Kept, reasons: bool) -> None:
        super().__init__(journal)
        self._kept, self._reasons = kept, reasons

    def wants_reason(self) -> bool:
        return self._reasons

    async def call_model(
        self, slot: Slot, attempt: int, choice: ModelChoice, request: Request, whole: bool
    ) -> Call:
        sampled = (
            [slot.iteration, attempt] if choice.temperature else []
        )  # each such call is a draw of its own
        asked = [choice.model_dump(exclude={"endpoint"}), request.messages, request.schema, sampled]
        key = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:16]
        if sampled and self.journal.run.started.batch:  # best-of-n sends one request again for each draft
            self._kept.draws[key] += 1
            if self._kept.draws[key] > 1:
                key += f"-{self._kept.draws[key]}"
        if call := self._kept.find(key, choice, request):
            self.journal.add(Called(**slot._asdict(), attempt=attempt, call=call))
            return call
        call = await super().call_model(slot, attempt, choice, request, whole)
        return self._kept.add(key, call)
