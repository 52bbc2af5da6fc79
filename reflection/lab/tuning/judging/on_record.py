"""What each wording of a critic made of each answer, so that pages can show it without judging again."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache

from pydantic import TypeAdapter
from pydantic_core import to_json

from reflection.core import prompts
from reflection.critics.judging.criteria import library
from reflection.lab.tuning.labels.rows import Outcome, Sample, digest
from reflection.models import endpoints
from reflection.models.profiles import profiles
from reflection.runs.run import Run
from reflection.store.database import Database, database
from reflection.store.remembered import OUTCOMES, REPLIES

_OUTCOME = TypeAdapter(Outcome)


def judge_of(run: Run) -> str:
    """A digest of all that the run's verdicts depend on, apart from its question and draft."""
    recipe = run.recipe
    wording = [recipe.template(name) for name, one in prompts.templates().items() if one.use != "writing"]
    address = endpoints.find(recipe.critic.endpoint or endpoints.BUILT_IN).base_url
    # A stored 75 is read back as 75.0.
    settings = json.loads(to_json(recipe.judging, serialize_unknown=True), parse_int=float)
    return digest(json.dumps(settings, sort_keys=True), wording, address, run.started.files, _shipped())


@cache
def _shipped() -> str:
    return digest(library(), sorted(prompts.templates().items()), sorted(profiles().items()))


def subject(run: Run, sample: Sample) -> str:
    """What a cached text is deleted with. One that may quote a document has no single subject."""
    return "" if run.started.files else sample.key


def keep(run: Run, sample: Sample, outcome: Outcome, *, over_all: bool) -> None:
    """One without its reasons replaces an earlier one only with `over_all`."""
    db, judge = database(), judge_of(run)
    if over_all or not (outcome.terse and OUTCOMES.get(db, sample.key, judge)):
        data = _OUTCOME.dump_json(outcome, exclude_defaults=True).decode()
        OUTCOMES.put(db, sample.key, data, judge, subject(run, sample))


def outcomes(judge: str, samples: Iterable[Sample]) -> dict[Sample, Outcome]:
    """Of those that it has judged. Readers share them: they must not be changed."""
    known = _read(database(), judge, OUTCOMES.stamp(database(), judge))
    return {sample: found for sample in samples if (found := known.get(sample.key))} if known else {}


@lru_cache(maxsize=32)
def _read(db: Database, judge: str, stamp: tuple[float, ...]) -> dict[str, Outcome]:
    return {key: _OUTCOME.validate_json(data) for key, data in OUTCOMES.of(db, judge).items()}


def trim() -> None:
    for shelf in (REPLIES, OUTCOMES):
        shelf.trim(database())
