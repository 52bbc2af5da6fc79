"""Judges that answer yes or no, through the library and real HTTP."""

import math

import pytest

from reflection import Recipe, reflect
from reflection.critics.judging import marks, questions
from reflection.models import builtin, defaults
from reflection.recipes.critic_settings import points_of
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


def test_the_built_in_judge_answers_first_unless_its_question_is_reworded():
    reworded = Recipe(templates={"yes_no": "{response} {aspect}"})
    for recipe, is_on in (
        (Recipe(), True),
        (reworded, False),
        (Recipe(critic={"endpoint": "http://h/v1"}), False),
    ):
        complete = defaults.complete(recipe)
        assert (complete.answer_first, complete.narrow_questions) == (is_on, is_on)


@pytest.mark.parametrize(
    ("why", "quote"),
    [('It says "Toronto," which is wrong.', "Toronto"), ('It should say "Ottawa".', ""), ("", "")],
)
def test_a_failing_verdict_names_its_fault_and_quotes_only_the_draft(endpoint, why, quote):
    endpoint.judge = lambda seen: why if "Why?" in seen.text else weighted(Yes=0.1, No=0.9)
    (verdict,) = reflect("Capital?", draft="It is Toronto.", recipe=ONE).drafts[0].verdicts
    assert [(f.problem, f.quote) for f in verdict.findings] == [
        (why or "It says something that is wrong.", quote)
    ]


@pytest.fixture
def fitted(monkeypatch):
    """The scripted model's marks lie at odds of nine to one."""
    own = dict.fromkeys(["Is the answer correct?", "true_false"], math.log(9))
    monkeypatch.setattr(marks, "fitted", lambda: {"scripted": own})


@pytest.mark.parametrize(
    ("yes", "shown", "passed"), [(0.901, "75 of 100", True), (0.899, "74 of 100", False)]
)
def test_a_fitted_mark_scores_75(endpoint, fitted, yes, shown, passed):
    (verdict,) = judged(endpoint, weighted(Yes=yes, No=1 - yes)).drafts[0].verdicts
    assert (verdict.shown, verdict.passed) == (shown, passed)
    assert "a fitted mark" in verdict.read_as


@pytest.mark.parametrize(
    "change",
    [
        {"model": "second"},
        {"templates": {"yes_no": "{response} {aspect}"}},
        {"critics": [{"aspects": ["tone"]}]},
    ],
)
def test_a_mark_holds_for_its_own_model_and_wording_alone(endpoint, fitted, change):
    (verdict,) = judged(endpoint, weighted(Yes=0.8, No=0.2), ONE.replace(**change)).drafts[0].verdicts
    assert verdict.passed and "even odds, as no mark is fitted" in verdict.read_as


def test_every_default_question_has_a_mark_for_the_default_model():
    groups = ("critique", "aspects", "narrow", "principles")
    asked = [questions.about(point) for group in groups for point in points_of(group)]
    asked += map(questions.of_persona, points_of("personas"))
    wanted = {question.beside or question.narrow for question in asked}
    assert wanted | {"true_false"} == set(marks.fitted()[builtin.DEFAULT_SOURCE])


def claims(question, draft, document, tmp_path):
    (policy := tmp_path / "policy.md").write_text(document)
    run = reflect(question, draft=draft, docs=[policy], recipe=ONE.replace(critics=["grounding"]))
    return next(verdict for verdict in run.drafts[0].verdicts if verdict.aspect == "claims")


@pytest.mark.parametrize(
    ("draft", "statuses"),
    [
        ("Thanks for asking! Headphones can be returned.", ["supported"]),
        ("Headphones can be returned. Opened headphones are exchanged.", ["supported", "contradicted"]),
        ("Headphones can be returned. Penguins swim well.", ["supported", "not covered"]),
        ("You get your money back.", ["supported"]),
        ("Headphones are not kept.", ["supported"]),
    ],
)
def test_grounding_asks_once_about_each_statement(endpoint, tmp_path, draft, statuses):
    endpoint.judge = lambda seen: weighted(
        **{"True": 0.05 if "exchanged" in seen.text or "Penguins" in seen.text else 0.8, "False": 0.2}
    )
    policy = "Opened headphones can be returned for a refund."
    verdict = claims("Can I return headphones?", draft, policy, tmp_path)
    assert [claim.status for claim in verdict.claims] == statuses
    assert (verdict.passed, len(endpoint.judged)) == (statuses == ["supported"], len(statuses))
    assert all(finding.quote in draft for finding in verdict.findings)


@pytest.mark.parametrize(("filler", "whole"), [(3, True), (300, False)])
def test_a_claim_is_judged_beside_the_whole_source_or_several_passages(endpoint, tmp_path, filler, whole):
    endpoint.judge = lambda seen: weighted(**{"True": 0.9, "False": 0.1})
    sections = [
        f"# Part {n}\n\nOwls hunt at dusk in wood number {n}, far from any town." for n in range(filler)
    ]
    document = "\n\n".join(
        ["# Price\n\nA car wash is cheap.", *sections, "# Hours\n\nThe car wash opens early."]
    )
    assert claims("How is the car wash?", "The car wash is cheap and opens early.", document, tmp_path).passed
    (seen,) = endpoint.judged
    assert "A car wash is cheap." in seen.text and "The car wash opens early." in seen.text
    assert (seen.text.count("Owls") == filler) == whole


@pytest.mark.parametrize(("true", "passed"), [(0.91, True), (0.89, False)])
def test_a_claim_is_held_to_its_fitted_mark(endpoint, fitted, tmp_path, true, passed):
    endpoint.judge = lambda seen: weighted(**{"True": true, "False": 1 - true})
    assert claims("What is a wash?", "One wash is $3.", "A wash costs $3.", tmp_path).passed == passed
