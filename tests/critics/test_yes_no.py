"""Judges that answer yes or no, through the library and real HTTP."""

import pytest

from reflection import Recipe, reflect
from reflection.models import defaults
from reflection.render.run.calls import calls
from tests.support.scripted import Raw, weighted

ONE = Recipe(yes_no=True, max_iterations=1, critics=[{"aspects": ["accuracy"]}])


def judged(endpoint, reply, recipe=ONE):
    endpoint.judge = lambda seen: "It is wrong." if "Why?" in seen.text else reply
    return reflect("Is it so?", draft="It is.", recipe=recipe)


@pytest.mark.parametrize(
    ("odds", "score", "shown"),
    [
        ({"Yes": 0.4, "No": 0.4, "The": 0.2}, 75, "50% yes"),
        ({"Yes": 0.1, " yes": 0.1, "No": 0.6}, 37.5, "25% yes"),
        ({"Yes": 0.68, "No": 0.32}, 85, "68% yes"),
        ({"Yes": 0.96, "No": 0.04}, 100, "96% yes"),
    ],
)
def test_the_score_follows_the_odds_of_yes(endpoint, odds, score, shown):
    run = judged(endpoint, weighted(**odds))
    (verdict,) = run.drafts[0].verdicts
    assert (verdict.score, verdict.passed) == (pytest.approx(score), score >= 75)
    assert verdict.shown == shown
    assert [finding.problem for finding in verdict.findings] == ["It is wrong."] * (score < 75)
    assert "odds of its first token" in calls(run)


def test_an_endpoint_without_probabilities_gives_a_plain_yes_or_no(endpoint):
    refusal = Raw(400, {"error": {"message": "logprobs is not supported with this model"}})
    endpoint.judge = lambda seen: refusal if "logprobs" in seen.body else "**Yes**, it is."
    (verdict,) = reflect("Is it so?", draft="It is.", recipe=ONE).drafts[0].verdicts
    assert (verdict.score, verdict.shown) == (100, "yes")


@pytest.mark.parametrize("reply", ["Nothing is sure.", weighted(Well=0.98, Yes=0.01)])
def test_another_answer_is_asked_for_once_more_and_then_unscored(endpoint, reply):
    run = judged(endpoint, reply)
    assert (run.drafts[0].verdicts[0].score, run.stop_reason) == (None, "critic_failed")
    assert len(endpoint.judged) == 2


@pytest.mark.parametrize(
    "critic", ["critique", "aspects", "ensemble", "constitution", {"checklist": {"items": ["It is short."]}}]
)
def test_every_judge_can_be_asked_so(endpoint, critic):
    run = judged(endpoint, weighted(Yes=0.2, No=0.8), ONE.replace(critics=[critic]))
    assert {round(verdict.score) for verdict in run.drafts[0].verdicts} == {30}
    assert all(verdict.findings for verdict in run.drafts[0].verdicts)


def test_your_own_prompt_is_still_sent_as_written(endpoint):
    run = judged(endpoint, "Score: 4/5", ONE.replace(critique_prompt="Rate {response}"))
    assert (endpoint.judged[0].text, run.self_score) == ("Rate It is.", 75)


@pytest.mark.parametrize(
    ("settings", "patch", "yes_no"),
    [
        ({}, True, True),
        ({"revise": "edit"}, False, True),
        ({"refine_prompt": "Again: {critique}"}, False, True),
        ({"templates": {"judge": "Judge {response}. {task}"}}, True, False),
        ({"patch": False, "yes_no": False}, False, False),
    ],
)
def test_the_built_in_defaults_give_way_to_a_recipe(settings, patch, yes_no):
    recipe = defaults.complete(Recipe(**settings))
    assert (recipe.patch, recipe.yes_no) == (patch, yes_no)


@pytest.mark.parametrize(
    ("draft", "statuses"),
    [
        ("Thanks for asking! Headphones can be returned.", ["supported"]),
        ("Headphones can be returned. Opened headphones are exchanged.", ["supported", "contradicted"]),
        ("Headphones can be returned. Penguins swim well.", ["supported", "not covered"]),
        ("Headphones cannot be returned.", ["contradicted"]),
    ],
)
def test_grounding_judges_each_statement_beside_one_passage(endpoint, tmp_path, draft, statuses):
    (policy := tmp_path / "policy.md").write_text("Opened headphones can be returned for a refund.")
    # This judge overlooks “not”, as a small one does.
    endpoint.judge = lambda seen: weighted(
        **{"True": 0.05 if "exchanged" in seen.text else 0.8, "False": 0.2}
    )
    recipe = ONE.replace(critics=["grounding"])
    run = reflect("Can I return headphones?", draft=draft, docs=[policy], recipe=recipe)
    verdict = next(verdict for verdict in run.drafts[0].verdicts if verdict.aspect == "claims")
    assert [claim.status for claim in verdict.claims] == statuses
    assert run.passed == (statuses == ["supported"])
    assert all(finding.quote in draft for finding in verdict.findings)


@pytest.mark.parametrize(("true", "passed"), [(0.4, True), (0.3, False)])
def test_a_claim_fails_only_at_two_to_one_against(endpoint, tmp_path, true, passed):
    (policy := tmp_path / "policy.md").write_text("A wash costs $3.")
    endpoint.judge = lambda seen: weighted(**{"True": true, "False": 1 - true})
    recipe = ONE.replace(critics=["grounding"])
    assert reflect("What is a wash?", draft="One wash is $3.", docs=[policy], recipe=recipe).passed == passed
