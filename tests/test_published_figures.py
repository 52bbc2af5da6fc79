"""The built-in model's kept replies give the published figures. A changed question, example or threshold
fails here until it is measured: run `python -m benchmarks.quality` as docs/measurements/does-reflection-help.md says."""

import asyncio

import pytest

from benchmarks.quality import fit, kept, open_requests, plain
from reflection import Recipe
from reflection.core import prompts
from reflection.critics.methods.questions import PRIVACY_IN_WRITING
from reflection.loop.caller import Caller
from reflection.models import builtin
from reflection.render.story import model_name


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    async def refuse(self, slot, attempt, choice, request, whole):
        raise LookupError(f"This request was never measured: {request.messages[-1]}")

    monkeypatch.setattr(Caller, "call_model", refuse)


def replay(work, model, *arguments):
    recipe = Recipe(model=model).completed()
    replies = kept.Kept(kept.FOLDER / f"{model_name(model)}.jsonl")
    return asyncio.run(work(replies, recipe, *arguments)), recipe.setup.profile


@pytest.mark.parametrize("model", builtin.OFFERED)
def test_the_error_rates_in_each_profile(model):
    measured = Recipe(model=model).completed().setup.profile.measured
    (caught, alarms, *_), _ = replay(plain.judge, model, plain.rows("measure")[: measured.rows])
    assert caught.endswith(f" {measured.caught} of {measured.rows}")
    assert alarms.endswith(f" {measured.false_alarms} of {measured.rows}")


@pytest.mark.parametrize("model", list(builtin.OFFERED)[:2])
def test_the_thresholds_are_those_that_fitting_gives(model):
    fitted, profile = replay(fit.questions_thresholds, model)
    assert fitted == {name: profile.thresholds[name] for name in (*fit.CATCHES, PRIVACY_IN_WRITING)}


def test_what_polishing_gains():
    lines, _ = replay(open_requests.measure, builtin.DEFAULT_SOURCE, plain.rows("open-measure"))
    counts = {line.partition(":")[0].rpartition(" ")[2]: line.rpartition(", ")[2] for line in lines[1:-1]}
    assert counts == {"same": "38 of 40", "better": "2 of 40"}


def test_a_changed_example_is_noticed(monkeypatch):
    template = prompts.templates()["narrow_judge"]
    changed = {"examples": [(*example[:3], "Yes") for example in template.examples]}
    monkeypatch.setitem(prompts.templates(), "narrow_judge", template.model_copy(update=changed))
    with pytest.raises(LookupError, match="never measured"):
        replay(plain.judge, builtin.DEFAULT_SOURCE, plain.rows("measure")[:1])
