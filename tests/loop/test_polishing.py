"""A passing draft is improved on, and only a clear winner is kept."""

import re

import pytest

from reflection import Recipe, get_run, reflect
from reflection.loop.caller import Caller
from reflection.loop.steps import run_loop
from reflection.render import story
from reflection.render.run import overview
from reflection.runs.archive import from_json, to_json
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.runs import follow_up
from tests.support.scripted import Raw, verdict, wait_until, weighted
from tests.support.viewer import drawn

PLAIN, WARM, WARMER = "We are open.", "Come in, we are open.", "Do come in, we are open."
ADVICE = {"quote": "open", "problem": "It is cold.", "fix": "Invite them in."}


def teach(endpoint, prefers=max, advice=(ADVICE,), scores=None, kind="Open"):
    """`prefers` picks one of two answers, by their length."""

    def judge(seen):
        asked = (seen.schema or {}).get("properties", {})
        if "better" in asked:
            a, b = re.findall(r"<answer_[ab]>\n(.*)\n<", seen.text)
            return {"reason": "It is warmer.", "better": "A" if prefers(a, b, key=len) == a else "B"}
        if "what kind of request" in seen.text:
            return kind
        return (
            {"findings": list(advice)} if list(asked) == ["findings"] else (scores or {}).get(seen.draft, 5)
        )

    endpoint.drafts, endpoint.judge = [PLAIN, WARM, WARMER], judge


def test_programs_polish_only_if_they_ask(endpoint, cli):
    teach(endpoint)
    assert cli("ask", "Are you open?")[1].strip() == PLAIN
    endpoint.seen.clear()
    assert cli("ask", "Are you open?", "--polish")[1].strip() == WARMER


def test_each_clear_winner_is_kept_while_the_cap_allows(endpoint):
    teach(endpoint, scores={WARM: 4, WARMER: 4})
    run = reflect("Are you open?", polish=True)
    assert (run.output, run.stop_reason, run.passed) == (WARMER, "approved", True)
    assert "Invite them in." in endpoint.written[1].text and run.drafts[2].suggestions is None
    assert "draft 3 wins" in story.headline(run) and "It is warmer." in drawn(run)
    assert get_run(run.id).best == from_json(to_json(run).encode()).best == 3


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"prefers": min}, "It is warmer."),
        ({"prefers": lambda a, b, key: a}, "neither clearly"),
        ({"scores": {WARM: 2}}, "did not pass on “accuracy”"),
    ],
)
def test_a_draft_that_does_not_win_ends_the_run_and_is_shown(endpoint, settings, why):
    teach(endpoint, **settings)
    run = reflect("Are you open?", polish=True)
    assert (run.output, run.stop_reason, len(run.drafts), run.state) == (PLAIN, "approved", 2, "done")
    page = drawn(run)
    assert why in page and "It is cold." in page and "draft 1 stays the best" in story.headline(run)


def test_findings_of_passing_verdicts_are_the_critique(endpoint):
    teach(endpoint, advice=(), scores={PLAIN: {**verdict(4), "findings": [ADVICE]}})
    run = reflect("Are you open?", polish=True)
    assert (run.output, len(run.drafts)) == (WARM, 2)
    assert [finding.fix for finding in run.drafts[0].suggestions] == ["Invite them in."]


@pytest.mark.parametrize("critics", [["critique"], ["aspects"]])
@pytest.mark.parametrize(("kind", "best"), [("Writing", 1), ("Open", 2)])
def test_a_revision_invents_no_price_where_the_request_supplies_the_facts(endpoint, critics, kind, best):
    teach(endpoint, kind=kind)
    endpoint.drafts = [PLAIN, "Come in, tea is $3."]
    assert reflect("Say that we are open.", polish=True, max_iterations=2, critics=critics).best == best


@pytest.mark.parametrize("fails", ["better", "findings", "writer"])
def test_a_failed_call_leaves_the_pass_standing(endpoint, fails):
    teach(endpoint)
    judge, refusal = endpoint.judge, Raw(400, {"error": {"message": "No."}})
    endpoint.judge = lambda seen: refusal if fails in seen.schema["properties"] else judge(seen)
    if fails == "writer":
        endpoint.drafts = [PLAIN, refusal]
    run = reflect("Are you open?", polish=True)
    assert (run.output, run.stop_reason, run.error) == (PLAIN, "approved", None)
    assert "could not be" in overview.notices(run) + drawn(run)


def test_a_budget_ends_polishing(endpoint):
    teach(endpoint)
    assert len(reflect("Are you open?", recipe=Recipe(polish=True, budget={"tokens": 100})).drafts) == 1


def test_a_run_that_is_resumed_at_any_event_ends_the_same(endpoint):
    teach(endpoint)
    endpoint.writer = lambda seen: WARMER if WARM in seen.text else WARM if PLAIN in seen.text else PLAIN
    whole = reflect("Are you open?", polish=True)
    for cut in range(1, len(whole.events)):
        run = Run("", whole.events[:cut])
        engine.call(run_loop(Caller(Journal(run))))
        assert (run.output, run.usage.calls) == (WARMER, whole.usage.calls)


@pytest.mark.parametrize("iteration", [1, 2])
def test_a_note_on_a_polished_run_is_answered(endpoint, iteration):
    teach(endpoint)
    run = reflect("Are you open?", polish=True, max_iterations=2)
    linked = follow_up.revise_again(run, follow_up.Feedback(iteration, note="Say when."))
    wait_until(lambda: get_run(linked).stop_reason)
    assert (get_run(linked).output, "Say when." in endpoint.written[2].text) == (WARMER, True)


@pytest.mark.parametrize(
    ("share", "code", "longer", "best"),
    [(0.999, "", "", 2), (0.9, "", "", 1), (0.999, "", " Welcome." * 60, 1), (0.999, "\n```\nx\n```", "", 1)],
)
def test_a_small_critic_needs_a_wide_margin_the_code_and_no_padding(endpoint, share, code, longer, best):
    def judge(seen):
        if "Say A or B" in seen.text:
            a = share if "Reply A: Come" in seen.text else 1 - share
            return weighted(A=a, B=1 - a)
        return (
            weighted(Yes=0.99, No=0.01) if "logprobs" in seen.body else '1. "open" is cold.\n2. It is short.'
        )

    endpoint.drafts, endpoint.judge = [PLAIN + code, WARM + longer], judge
    recipe = Recipe(polish=True, brief=True, yes_no=True, max_iterations=2, critics=[{"aspects": ["tone"]}])
    run = reflect("Are you open?", recipe=recipe)
    assert [(one.quote, one.problem) for one in run.drafts[0].suggestions] == [
        ("open", '"open" is cold.'),
        ("", "It is short."),
    ]
    assert (run.best, run.confidence) == (best, "medium")
