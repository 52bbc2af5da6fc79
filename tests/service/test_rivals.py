"""Strategies that are compared share one first draft, and one decision."""

import pytest

from reflection import Recipe, reflect
from reflection.errors import BadInput, Conflict
from reflection.render.report import html_report
from reflection.render.run import strategies
from reflection.service.runs import background, history, rivals
from reflection.service.runs.follow_up import fork
from tests.support.scripted import Held, error, wait_until

MIX = Recipe(critics=["critique", "checks"], checks={"max_words": 10})


def finished(lead):
    def members():
        runs = [run for run, _ in rivals.watch(lead)]
        return all(run.stop_reason for run in runs) and runs

    return wait_until(members)


def test_the_first_draft_is_written_and_paid_for_once(endpoint):
    lead, rules = finished(rivals.start("Why?", rivals.apart(MIX, [3, 1])))
    assert [draft.text for draft in lead.drafts] == ["A vague answer.", "A precise answer."]
    assert (rules.output, rules.recipe.max_iterations, rules.usage.calls) == ("A vague answer.", 1, 0)
    assert len(endpoint.written) == 2
    assert "1 of 2 strategies changed" in strategies.headline([lead, rules])
    assert ["in 1 call" in c.body for c in strategies.columns([lead, rules])] == [True, False, False]
    assert not fork(rules, 1).started.rival


def test_a_pick_is_the_final_answer_and_a_stale_one_is_refused(endpoint):
    lead, rules = finished(rivals.start("Why?", rivals.apart(MIX)))
    rivals.pick(lead, rules.output, "My rules")
    picked = history.get_run(lead.id)
    assert (picked.final_answer, picked.review.decision) == ("A vague answer.", "overridden")
    with pytest.raises(Conflict):
        rivals.pick(lead, lead.output, "One critic")
    rivals.pick(picked, lead.output, "One critic")
    assert history.get_run(lead.id).final_answer == "A precise answer."


def test_a_rival_ends_when_no_first_draft_comes(endpoint):
    endpoint.drafts = [Held("Half")]
    lead = rivals.start("Why?", rivals.apart(MIX))
    wait_until(lambda: endpoint.written)
    background.stop(lead)
    assert "first draft" in finished(lead)[1].error
    assert "2 failed or were stopped" in strategies.headline(finished(lead))


def test_any_run_takes_up_to_three_rivals_and_none_waits_for_review(endpoint):
    run, strict = reflect("Why?"), Recipe(critics=["checks"], checks={"max_words": 1}, max_iterations=1)
    for _ in range(3):
        assert rivals.add(finished(run.id)[-1], strict) == run.id
    assert {(rival.output, rival.state) for rival in finished(run.id)[1:]} == {("A vague answer.", "done")}
    with pytest.raises(BadInput, match="4 strategies already"):
        rivals.add(run, strict)


def test_one_strategy_is_no_comparison(endpoint):
    with pytest.raises(BadInput, match="Pick 2 to 4"):
        rivals.start("Why?", [Recipe()])
    assert history.count_runs() == 0


def test_columns_have_names_of_their_own_and_only_the_picked_one_is_final(endpoint):
    run = reflect("Why?")
    members = finished(rivals.add(run, run.recipe))
    *_, last = columns = strategies.columns(members)
    assert [column.name for column in columns] == ["No reflection", "One critic", "One critic (2)"]
    rivals.pick(members[0], last.text, last.pick_note)
    assert [column.picked for column in strategies.columns(finished(run.id))] == [False, False, True]
    assert html_report.comparison(finished(run.id)).count("The final answer") == 1


def test_a_failed_comparison_is_tried_again(endpoint):
    endpoint.drafts = [error(400, message="Not now."), "Fine."]
    members = finished(rivals.start("Why?", rivals.apart(MIX)))
    assert [run.output for run in members] == [None, None]
    assert [run.output for run in finished(rivals.try_again(members))] == ["Fine.", "Fine."]
