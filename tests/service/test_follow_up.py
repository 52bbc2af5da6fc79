"""A person's turn in the loop: in a pause, and on a finished run, whose fork pays only for new calls."""

import pytest

from reflection import BadInput, Recipe, reflect
from reflection.core.verdict import Finding
from reflection.errors import Conflict
from reflection.render import notes
from reflection.service.runs import background, follow_up, history
from reflection.service.runs.follow_up import Feedback
from reflection.service.runs.history import get_run
from reflection.service.runs.start import new_run
from reflection.store import runs
from reflection.store.database import database
from tests.support import long_answer
from tests.support.scripted import error, wait_until


@pytest.fixture
def capped(endpoint):
    endpoint.drafts, endpoint.scores = ["one", "two", "three"], {"one": 2, "two": 3}
    return reflect("Why?", max_iterations=2, metadata={"ticket": "T-7"})


@pytest.fixture
def paused(endpoint):
    long_answer.script(endpoint)
    return at_rest(background.launch(new_run("How?", Recipe(max_iterations=4), pauses=True)))


def at_rest(run_id):
    return wait_until(lambda: (run := get_run(run_id)).state != "running" and run)


def again(run, *given, **named):
    return at_rest(follow_up.revise_again(run, Feedback(*given, **named)))


def texts(run):
    return [draft.text for draft in run.drafts]


def test_a_paused_run_has_no_owner_and_is_left_alone_until_somebody_goes_on(endpoint, paused):
    assert (paused.state, paused.stop_reason, paused.final_answer) == ("paused", None, None)
    assert not history.watch(paused.id)[1].owned
    assert runs.abandoned(database(), background.ORIGINS, 9) == []
    for number in (1, 2, 3):
        follow_up.go_on(at_rest(paused.id), Feedback(number, text=long_answer.DRAFTS[number - 1]))
        with pytest.raises(Conflict, match="Somebody else went on"):
            follow_up.go_on(paused, Feedback(1, note="Late."))
    assert (texts(at_rest(paused.id)), get_run(paused.id).passed) == (long_answer.DRAFTS, True)


def test_the_writer_gets_comments_and_no_unticked_finding(endpoint, paused):
    dismissed = tuple(finding for _, finding in paused.drafts[0].open_findings if "52" in finding.quote)
    comment = Finding(quote="working life", problem="Say how long that is.")
    follow_up.go_on(paused, Feedback(1, "Ann", note="Be brief.", comments=(comment,), dismissed=dismissed))
    run, told = at_rest(paused.id), endpoint.written[-1].body["messages"][-1]["content"]
    assert all(words in told for words in ('"working life": Say how long', "Be brief.", "Correct the figure"))
    assert "Say 72" not in told
    fates = {note.quote: notes.fate(run, run.drafts[0], note).words for note in notes.of(run.drafts[0])}
    assert (fates["divide 52"], fates["working life"]) == (
        "Dismissed by Ann",
        "Sent to the writer of draft 2",
    )


def test_an_edit_is_a_draft_that_is_judged_and_paused_at_in_its_turn(endpoint, paused):
    follow_up.go_on(paused, Feedback(1, text="Just divide 52 by it."))
    run = at_rest(paused.id)
    assert (run.state, run.drafts[1].given, len(run.drafts[1].failing), len(endpoint.written)) == (
        "paused",
        True,
        1,
        1,
    )
    follow_up.go_on(run, Feedback(2, note="Longer."))
    assert at_rest(run.id).drafts[2].revises == 2


def test_a_pause_can_be_stopped_or_ended_at_its_draft_though_an_earlier_one_scored_higher(endpoint, paused):
    endpoint.drafts[1] = long_answer.FIRST.replace("How", "Why")
    follow_up.go_on(paused, Feedback(1, text=long_answer.FIRST))
    follow_up.end_at(at_rest(paused.id), Feedback(2))
    assert (get_run(paused.id).best, get_run(paused.id).state) == (2, "awaiting_review")
    other = at_rest(background.launch(new_run("How?", Recipe(), draft=long_answer.FIRST, pauses=True)))
    background.stop(other.id)
    assert get_run(other.id).stop_reason == "cancelled"


def test_nothing_left_for_the_writer_is_refused_and_the_pause_stays(paused):
    with pytest.raises(BadInput, match="needs to know what to change"):
        follow_up.go_on(
            paused, Feedback(1, dismissed=tuple(one for _, one in paused.drafts[0].open_findings))
        )
    assert get_run(paused.id).state == "paused"


def test_revising_again_keeps_the_ticket_and_pays_for_new_calls_alone(endpoint, capped):
    run = again(capped, 2)
    assert (texts(run), run.stop_reason, run.started.parent) == (
        ["one", "two", "three"],
        "approved",
        capped.id,
    )
    assert (run.usage.calls, len(endpoint.seen), run.metadata) == (2, 6, {"ticket": "T-7"})
    assert get_run(capped.id).to_dict() == capped.to_dict()
    edited = again(capped, 2, text="mine")
    assert (texts(edited), edited.output, edited.usage.calls) == (["one", "two", "mine"], "mine", 1)


def test_near_the_most_drafts_it_starts_from_the_one_alone(endpoint):
    endpoint.drafts, endpoint.judge = (
        [str(n) for n in range(1, 12)],
        lambda seen: 5 if seen.draft == "11" else 2,
    )
    assert texts(again(reflect("Why?", max_iterations=10), 10)) == ["10", "11"]


def test_a_note_reopens_a_passing_draft(endpoint):
    endpoint.drafts = ["good", "with the fee"]
    run = again(reflect("Why?"), 1, note="Mention the fee.")
    assert ("Mention the fee." in endpoint.written[1].text, run.output) == (True, "with the fee")


def test_unscored_verdicts_are_asked_for_again(endpoint):
    endpoint.scores = {"A vague answer.": "?"}
    failed = reflect("Why?")
    endpoint.scores = {}
    assert (failed.stop_reason, again(failed, 1).stop_reason) == ("critic_failed", "approved")


def test_a_critics_failed_call_can_be_tried_again(endpoint):
    endpoint.scores = {"Mine.": error(400, message="Not now.")}
    failed = reflect("Why?", draft="Mine.")
    endpoint.scores = {}
    assert failed.failed
    background.try_again(failed)
    assert at_rest(failed.id).stop_reason == "approved"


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
