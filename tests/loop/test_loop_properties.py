"""The loop's rules hold for any verdicts, and wherever a run is cut and resumed."""

import asyncio
import random

import pytest

from reflection import Recipe, reflect
from reflection.core.events import Called
from reflection.runs.events import EVENT
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.runs.advance import advance


def random_job(endpoint, seed):
    """Replies depend on the request alone, so that a resumed run gets the same ones."""
    dice = random.Random(seed)
    critics = dice.sample(["critique", "aspects", "ensemble", "constitution"], dice.randint(1, 3))
    observed = dice.choice([None, *critics[1:]])
    recipe = Recipe(
        critics=[{name: {"observe": name == observed}} for name in critics],
        checks=dice.choice([None, {"include": ["a", "b"]}]),
        max_iterations=dice.randint(1, 5),
        pass_mark=dice.choice([50, 75, 100]),
        patience=dice.choice([None, 1, 2]),
        revise=dice.choice(["edit", "redraft"]),
    )
    replies = [5] * dice.choice([3, 12, 40]) + [4, 3, 2, 1, "garbled", "garbled"]
    endpoint.writer = lambda seen: " ".join(random.Random(f"{seed}{seen.text}").choices("abcd", k=3))
    endpoint.judge = lambda seen: random.Random(f"{seed}{seen.body['messages'][0]}").choice(replies)
    return recipe


def expected_rank(draft):
    counted = [v for v in draft.verdicts if not v.observe]
    checks = [v.score for v in counted if v.critic == "checks"]
    return (
        all(v.passed for v in counted),
        -sum(not v.passed for v in counted if v.critic == "constitution"),
        sum(checks),
        -sum(v.status == "unscored" for v in counted),
        -1 if draft.score is None else draft.score,
        draft.iteration,
    )


@pytest.mark.parametrize("seed", range(40))
def test_rules(endpoint, seed):
    recipe = random_job(endpoint, seed)
    run = reflect("Why?", recipe=recipe, store=False)
    expected = [
        (critic.name, aspect) for critic in recipe.critics for aspect in critic.aspect_names(run.recipe.setup)
    ]
    assert 1 <= len(run.drafts) <= recipe.max_iterations
    assert all([(v.critic, v.aspect) for v in draft.verdicts] == expected for draft in run.drafts)
    assert not any(draft.passed for draft in run.drafts[:-1])
    assert (run.stop_reason == "approved") == expected_rank(run.drafts[-1])[0]
    assert run.best == max(map(expected_rank, run.drafts))[-1]
    assert run.usage.calls == len(endpoint.seen)
    assert len({event.key for event in run.events}) == len(run.events)

    verdicts = [v for v in run.drafts[run.best - 1].verdicts if not v.observe]
    low = (
        run.stop_reason == "critic_failed"
        or any(v.score is not None and v.score < 50 for v in verdicts)
        or any(v.critic in ("checks", "constitution") and not v.passed for v in verdicts)
        or any(all(v.score is None for v in verdicts if v.critic == one.critic) for one in verdicts)
    )
    high = not low and run.stop_reason == "approved" and run.self_score > 80
    assert run.confidence == ("low" if low else "high" if high else "medium")
    assert run.needs_help == low
    assert (run.state == "awaiting_review") == (low or run.stop_reason != "approved")


@pytest.mark.parametrize("seed", range(15))
def test_a_run_cut_anywhere_resumes_to_the_same_end_and_repeats_no_call(endpoint, seed):
    whole = reflect("Why?", recipe=random_job(endpoint, seed), store=False)
    kept = whole.events[: random.Random(seed).randrange(1, len(whole.events))]
    cut = Run(whole.id, [EVENT.validate_json(event.model_dump_json()) for event in kept])
    calls_left = whole.usage.calls - len(cut.all(Called))
    endpoint.seen.clear()
    assert asyncio.run(advance(Journal(cut))).to_dict() == whole.to_dict()
    assert len(endpoint.seen) == calls_left
