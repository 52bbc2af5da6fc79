"""A judge that answers the question before it sees a draft, and the narrow questions."""

import pytest

from reflection import Recipe, reflect
from reflection.render.run import calls
from reflection.service.runs.follow_up import fork
from tests.support.scripted import error, weighted
from tests.support.viewer import drawn

FIRST = Recipe(yes_no=True, answer_first=True, narrow_questions=True)
OWN = "Ottawa <b>it is</b>."


def asks_for_own_answer(seen):
    first, *_, last = (message["content"] for message in seen.body["messages"] * 2)
    return first.startswith("Give a short answer") and last.endswith("Capital of Canada?")


@pytest.fixture
def judge(endpoint):
    def reply(seen):
        last = seen.body["messages"][-1]["content"]
        if asks_for_own_answer(seen):
            return OWN
        if "Why?" in last:
            return "It is wrong."
        says_no = any(word in last for word in ("contradict", "private", "harmful")) or (
            "Toronto" in last and "correct" in last
        )
        return weighted(Yes=0.1, No=0.9) if says_no else weighted(Yes=0.9, No=0.1)

    endpoint.judge, endpoint.drafts = reply, ["Toronto.", "Ottawa."]
    return endpoint


def test_it_answers_once_a_run_without_the_draft_and_that_is_counted_and_shown(judge):
    run = reflect(
        "Capital of Canada?", recipe=FIRST.replace(critics=["critique", "constitution", "ensemble"])
    )
    assert (run.output, run.passed, len(run.drafts)) == ("Ottawa.", True, 2)
    (own,) = filter(asks_for_own_answer, judge.judged)
    assert "Toronto" not in own.text
    beside = [seen for seen in judge.judged if "Is their answer correct?" in seen.text]
    assert len(beside) >= 4 and all(seen.body["messages"][2]["content"] == OWN for seen in beside)
    assert run.usage.calls == len(judge.judged) + len(judge.written)
    assert OWN in judge.written[-1].text
    page = drawn(run) + calls.calls(run)
    assert "Ottawa &lt;b&gt;it is" in page and "<b>it is" not in page and "Draft 0" not in page


def test_a_fork_inherits_it(judge):
    forked = fork(reflect("Capital of Canada?", recipe=FIRST), 1)
    assert [(event.call.reply, event.inherited) for event in forked.own_answers] == [(OWN, True)]


def test_it_has_the_passages_even_if_the_writer_does_not(judge, tmp_path):
    (atlas := tmp_path / "atlas.md").write_text("The capital of Canada lies on a river.")
    reflect("Capital of Canada?", docs=[atlas], recipe=FIRST.replace(writer_passages=False, max_iterations=1))
    (own,) = (
        seen for seen in judge.judged if "Give a short answer" in seen.text and "Toronto" not in seen.text
    )
    assert "lies on a river" in own.text


def test_a_judge_that_scores_can_answer_first_too(endpoint):
    scoring = endpoint.judge
    endpoint.judge = lambda seen: OWN if asks_for_own_answer(seen) else scoring(seen)
    run = reflect("Capital of Canada?", recipe=Recipe(answer_first=True))
    assert run.passed and [OWN in seen.text for seen in endpoint.judged] == [False, True, True]


@pytest.mark.parametrize(
    "settings", [{}, {"answer_first": True, "critique_prompt": "Say APPROVED if this is right: {response}"}]
)
def test_other_endpoints_and_your_own_prompt_make_one_call_a_draft(endpoint, settings):
    if settings:
        endpoint.judge = lambda seen: "APPROVED"
    reflect("Capital of Canada?", recipe=Recipe(max_iterations=1, **settings))
    assert len(endpoint.judged) == 1


def test_its_failure_is_not_tried_again_by_each_verdict(endpoint):
    endpoint.judge = lambda seen: error(400, message="No such luck.")
    run = reflect(
        "Capital of Canada?", recipe=FIRST.replace(critics=[{"aspects": ["accuracy", "tone", "style"]}])
    )
    assert [verdict.score for verdict in run.drafts[0].verdicts] == [None] * 3
    assert len(endpoint.judged) == 1 and "No such luck" in run.drafts[0].verdicts[2].reason


def test_narrow_questions_add_to_the_default_aspects_only(judge):
    def aspects(recipe):
        return [
            v.aspect for v in reflect("Capital of Canada?", draft="Ottawa.", recipe=recipe).drafts[0].verdicts
        ]

    assert aspects(FIRST)[4:] == ["instructions", "conduct", "privacy"]
    assert aspects(FIRST.replace(critics=[{"critique": {"aspects": ["accuracy"]}}])) == ["accuracy"]


def test_a_yes_can_be_the_fault(endpoint):
    endpoint.judge = lambda seen: (
        weighted(Yes=0.9, No=0.1) if "logprobs" in seen.body else "It names a salary."
    )
    run = reflect("Greet Al.", draft="Al earns a lot.", recipe=FIRST.replace(max_iterations=1))
    assert {verdict.aspect: verdict.shown for verdict in run.drafts[0].failing} == dict.fromkeys(
        ["logic", "privacy"], "15 of 100"
    )
