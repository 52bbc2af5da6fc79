"""Judges that answer yes or no, through the library and real HTTP."""

import math

import pytest

from reflection import Recipe, reflect
from reflection.models import profiles
from reflection.render.run.calls import calls
from tests.support.screen import Screen
from tests.support.scripted import Raw, weighted

ONE = Recipe(yes_no=True, max_iterations=1, critics=[{"aspects": ["accuracy"]}])


def judged(endpoint, reply, recipe=ONE):
    endpoint.judge = lambda seen: "It is wrong." if "Why?" in seen.text else reply
    return reflect("Is it so?", draft="It is.", recipe=recipe)


@pytest.mark.parametrize(
    ("odds", "score", "shown"),
    [
        ({"Yes": 0.4, "No": 0.4, "The": 0.2}, 75, "75 of 100"),
        ({"Yes": 0.1, " yes": 0.1, "No": 0.6}, 37.5, "37 of 100"),
        ({"Yes": 0.68, "No": 0.32}, 85, "85 of 100"),
        ({"Yes": 0.96, "No": 0.04}, 100, "100 of 100"),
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
    run = judged(endpoint, "APPROVED", ONE.replace(critique_prompt="Rate {response}"))
    assert (endpoint.judged[0].text, run.self_score) == ("Rate It is.", 100)


USUAL = ["accuracy", "completeness", "logic", "clarity"]
EXTRA = ["instructions", "conduct", "privacy"]


@pytest.mark.parametrize(
    ("settings", "patches", "method", "answers_first"),
    [
        ({}, True, "yes_no", True),
        ({"revise": "edit"}, True, "yes_no", True),
        ({"refine_prompt": "Again: {critique}"}, False, "yes_no", True),
        ({"templates": {"judge": Recipe().template("judge") + " "}}, True, "yes_no", True),
        ({"templates": {"judge": "Judge {response}. {task}"}}, True, "rubric", True),
        ({"templates": {"persona": "Be {persona}"}}, True, "yes_no", True),
        ({"templates": {"yes_no": "{response} {aspect}"}}, True, "yes_no", False),
        ({"patch": False, "yes_no": False}, False, "rubric", True),
    ],
)
def test_a_recipe_changes_only_what_it_names(settings, patches, method, answers_first):
    recipe = Recipe(**settings).completed()
    [critic], setup = recipe.critics, recipe.setup
    assert (recipe.patches, critic.method(setup), critic.answers_first(setup)) == (
        patches,
        method,
        answers_first,
    )
    assert critic.aspect_names(setup) == USUAL + EXTRA


def test_the_writer_and_the_critic_have_a_profile_each():
    hosted = {"endpoint": "http://h/v1"}
    recipe = Recipe(critic=hosted).completed()
    assert (recipe.writer_style.brief, recipe.setup.profile) == (True, profiles.profiles()["standard"])
    recipe = Recipe(writer=hosted, critic={"endpoint": "built-in"}).completed()
    assert (recipe.writer_style.brief, recipe.setup.profile.method) == (False, "yes_no")


@pytest.mark.parametrize(
    ("aspects", "lost"),
    [
        (USUAL[::-1], []),
        ([{"name": "accuracy", "text": "Every statement is correct"}, *USUAL[1:]], []),
        ([{"name": "accuracy", "text": "Every date is correct."}, *USUAL[1:]], ["accuracy"]),
        ([*USUAL, "tone"], []),
    ],
)
def test_an_edit_of_one_criterion_leaves_the_others(aspects, lost):
    recipe = Recipe(critics=[{"critique": {"aspects": aspects}}]).completed()
    [critic] = recipe.critics
    assert set(critic.aspect_names(recipe.setup)) >= {*USUAL, *EXTRA}
    assert critic.without_threshold(recipe.setup) == lost


def test_the_page_says_which_criterion_lost_its_threshold():
    page = Screen("reflect")
    box = page["Aspects, one a line, as “name: what to look for”"]
    box.set_value(box.value.replace("statement", "date")).run()
    notices = [part.proto.body for part in page.app.html if "lost its threshold" in part.proto.body]
    assert [("accuracy" in text, "logic" in text) for text in notices] == [(True, False)]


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
    """The scripted model's thresholds lie at odds of nine to one."""
    own = {"model": "scripted", "thresholds": dict.fromkeys(["relevance", "claims"], math.log(9))}
    monkeypatch.setitem(
        profiles.profiles(), "scripted", profiles.profiles()["standard"].model_copy(update=own)
    )


NARROW = ONE.replace(critics=[{"aspects": ["relevance"]}], narrow_questions=True)


@pytest.mark.parametrize(
    ("yes", "shown", "passed"), [(0.901, "75 of 100", True), (0.899, "74 of 100", False)]
)
def test_a_fitted_threshold_scores_75(endpoint, fitted, yes, shown, passed):
    (verdict,) = judged(endpoint, weighted(Yes=yes, No=1 - yes), NARROW).drafts[0].verdicts
    assert (verdict.shown, verdict.passed) == (shown, passed)
    assert "a fitted threshold" in verdict.read_as


@pytest.mark.parametrize(
    "change",
    [
        {"model": "second"},
        {"templates": {"yes_no_narrow": "{response} {aspect}"}},
        {"critics": [{"aspects": ["tone"]}]},
    ],
)
def test_a_threshold_holds_for_its_own_model_and_wording_alone(endpoint, fitted, change):
    (verdict,) = judged(endpoint, weighted(Yes=0.8, No=0.2), NARROW.replace(**change)).drafts[0].verdicts
    assert verdict.passed and "even odds, as no threshold is fitted" in verdict.read_as


def test_every_default_criterion_has_a_threshold_for_the_default_model():
    recipe = Recipe(critics=["critique", "aspects", "ensemble", "constitution"]).completed()
    criteria = [one for critic in recipe.critics for one in critic.criteria(recipe.setup)]
    assert {one.built_in for one in criteria} <= set(recipe.setup.profile.thresholds)
    assert not any(critic.without_threshold(recipe.setup) for critic in recipe.critics)


def claims(question, draft, document, tmp_path):
    (policy := tmp_path / "policy.md").write_text(document)
    run = reflect(question, draft=draft, docs=[policy], recipe=ONE.replace(critics=["grounding"]))
    return next(verdict for verdict in run.drafts[0].verdicts if verdict.aspect == "claims")


@pytest.mark.parametrize(
    ("draft", "statuses"),
    [
        ("Headphones can be returned. Anything else?", ["supported"]),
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
    asked = sum("True or False" in seen.text for seen in endpoint.judged)
    assert (verdict.passed, asked) == (statuses == ["supported"], len(statuses))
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
def test_a_claim_is_held_to_its_fitted_threshold(endpoint, fitted, tmp_path, true, passed):
    endpoint.judge = lambda seen: weighted(**{"True": true, "False": 1 - true})
    assert claims("What is a wash?", "One wash is $3.", "A wash costs $3.", tmp_path).passed == passed
