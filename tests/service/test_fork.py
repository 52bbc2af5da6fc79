"""Forks inherit what was paid for, and pay only for new calls."""

import pytest

from reflection import Recipe, reflect
from reflection.service.jobs import engine
from reflection.service.runs.fork import fork
from reflection.service.runs.history import get_run
from reflection.service.runs.start import execute


@pytest.fixture
def capped(endpoint):
    endpoint.drafts, endpoint.scores = ["one", "two", "three"], {"one": 2, "two": 3}
    return reflect("Why?", max_iterations=2)


def finish(run):
    return get_run(engine.call(execute(run, "library", {})).id)


def texts(run):
    return [draft.text for draft in run.drafts]


def test_more_iterations(endpoint, capped):
    run = finish(fork(capped, 2))
    assert (texts(run), run.stop_reason, run.started.parent) == (
        ["one", "two", "three"],
        "approved",
        capped.id,
    )
    assert (run.usage.calls, len(endpoint.seen)) == (2, 6)
    assert get_run(capped.id).to_dict() == capped.to_dict()


def test_an_edited_draft_is_judged_afresh(capped):
    run = finish(fork(capped, 2, text="mine"))
    assert (texts(run), run.stop_reason, run.usage.calls) == (["one", "mine"], "approved", 1)


def test_an_edited_critique_replaces_the_findings(endpoint, capped):
    assert texts(finish(fork(capped, 1, critique="Say three."))) == ["one", "three"]
    assert "Say three." in endpoint.written[-1].text and "Be specific" not in endpoint.written[-1].text


def test_other_critics_judge_the_draft_again(capped):
    run = finish(fork(capped, 2, recipe=Recipe(checks={"include": ["three"]})))
    assert (texts(run), run.usage.calls) == (["two", "three"], 1)
    assert [verdict.critic for verdict in run.drafts[0].verdicts] == ["checks"]


def test_a_note_reopens_a_passing_draft_and_rules_it_out(endpoint):
    endpoint.drafts, endpoint.scores = ["good", "weaker"], {"weaker": 3}
    run = finish(fork(reflect("Why?"), 1, note="Mention the fee.", more=1))
    assert ("Mention the fee." in endpoint.written[1].text, run.output, run.passed) == (True, "weaker", False)


def test_unscored_verdicts_are_asked_for_again(endpoint):
    endpoint.scores = {"A vague answer.": "?"}
    failed = reflect("Why?")
    endpoint.scores = {}
    assert (failed.stop_reason, finish(fork(failed, 1)).stop_reason) == ("critic_failed", "approved")


@pytest.mark.parametrize(
    ("policy", "state"),
    [
        ({}, "done"),
        ({"review": "all"}, "awaiting_review"),
        ({"review": "sample", "review_sample": 1}, "awaiting_review"),
        ({"review": "sample", "review_sample": 0}, "done"),
    ],
)
def test_the_recipe_says_which_passing_runs_wait(endpoint, policy, state):
    assert get_run(reflect("Why?", recipe=Recipe(**policy)).id).state == state


@pytest.mark.parametrize(
    ("change", "judged_again"),
    [
        ({"templates": {"judge": "Be harsh. {question} {response} {task}"}}, True),
        ({"templates": {"critique": "Rate harshly: {aspects}"}}, True),
        ({"tool_turns": 2}, True),
        ({"templates": {"edit": "Again: {critique}"}}, False),
        ({"patience": 2, "name": "other"}, False),
    ],
)
def test_verdicts_are_kept_only_while_nothing_about_judging_changes(endpoint, change, judged_again):
    forked = fork(reflect("Why?"), 1, recipe=Recipe(**change))
    assert (forked.drafts[0].verdicts == []) == judged_again
