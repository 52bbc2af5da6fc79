"""Decisions, undo, marks, sending back and uploads, on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from reflection import reflect
from reflection.core.events import Slot
from reflection.errors import BadInput, Conflict
from reflection.lab import deleting, uploads
from reflection.recipes.recipe import Recipe
from reflection.render.run import review as screen
from reflection.runs.archive import from_archive, to_archive
from reflection.service.jobs import engine
from reflection.service.knowledge import lessons
from reflection.service.review import decision_record, review_queue
from reflection.service.review.deciding import rate, require_shown, review, undo
from reflection.service.runs.advance import resume
from reflection.service.runs.follow_up import send_back
from reflection.service.runs.history import count_runs, get_run
from reflection.store import reviews, runs
from reflection.store.database import database
from reflection.tables import Table, guess_columns
from tests.support.scripted import Held, Raw, wait_until
from tests.support.viewer import drawn

ALL = Recipe(name="desk", review="all", max_iterations=1)


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))


def judged(endpoint, answer, score, recipe=ALL):
    endpoint.scores[answer] = score
    return reflect(f"About {answer}?", recipe=recipe, draft=answer)


def work_off_uploads():
    for run_id in runs.abandoned(database(), ("upload",), 100):
        engine.call(resume(run_id, {}))


def test_the_queue_is_least_confident_first_and_rates_follow_decisions(endpoint, either_database):
    high, low, medium = (judged(endpoint, f"text {score}", score) for score in (5, 1, 3))
    judged(endpoint, "needs nobody", 5, Recipe())
    assert review_queue.length() == 3
    assert [review_queue.first(without=gone) for gone in ([], [low.id], [low.id, medium.id])] == [
        low.id,
        medium.id,
        high.id,
    ]
    review(high.id, "approved", reviewer="Ann")
    review(medium.id, "overridden", text="Better.", note="Tone")
    review(low.id, "approved")
    undo(low.id)
    review(low.id, "rejected")
    assert review_queue.length() == 0
    assert list(decision_record.by_confidence().itertuples()) == [
        ("high", 1, 0, 0),
        ("medium", 0, 1, 0),
        ("low", 0, 0, 1),
    ]
    assert [(row["decision"], row["standing"], row["final_answer"]) for row in decision_record.record()] == [
        ("approved", "yes", "text 5"),
        ("overridden", "yes", "Better."),
        ("approved", "no", "text 1"),
        ("undone", "no", ""),
        ("rejected", "yes", ""),
    ]
    assert decision_record.preference_pairs() == [
        {"prompt": "About text 3?", "chosen": "Better.", "rejected": "text 3"}
    ]
    assert [(label.answer, label.good) for label in decision_record.review_labels(9)] == [
        ("text 1", False),
        ("text 3", False),
        ("Better.", True),
        ("text 5", True),
    ]


def test_undo_appends_and_takes_back_the_lesson(endpoint):
    run = judged(endpoint, "Fine.", 5, ALL.replace(lessons=True))
    review(run.id, "approved", reviewer="Ann")
    review(run.id, "overridden", text="Finer.")
    assert "Finer." in lessons.list_lessons("desk")[0].text
    assert undo(run.id).review.reviewer == "Ann"
    assert lessons.list_lessons("desk") == []
    with pytest.raises(Conflict, match="Ann approved this answer"):
        undo(run.id, reviewer="Bo")
    undone = from_archive(to_archive(undo(run.id, reviewer="Bo", replace=True)))
    assert (undone.state, undone.final_answer, undone.seconds) == ("awaiting_review", None, run.seconds)
    assert [event.kind for event in undone.decisions] == ["reviewed", "reviewed", "undone", "undone"]
    with pytest.raises(BadInput, match="no decision to undo"):
        undo(run.id)


def test_of_several_reviewers_at_once_one_wins_and_the_others_are_told_who(endpoint, either_database):
    run = judged(endpoint, "Fine.", 5)

    def decide(name):
        try:
            return review(run.id, "rejected", reviewer=name, seen=0) and None
        except Conflict as conflict:
            return str(conflict)

    with ThreadPoolExecutor(6) as pool:
        told = [words for words in pool.map(decide, "ABCDEF") if words]
    [winner] = get_run(run.id).decisions
    assert len(told) == 5
    assert all(words.startswith(f"{winner.reviewer} rejected this answer") for words in told)


def test_a_decision_on_a_text_that_has_changed_since_is_refused(endpoint):
    run = judged(endpoint, "Fine.", 5)
    require_shown(run, "Fine.")
    with pytest.raises(Conflict, match="The answer changed"):
        require_shown(review(run.id, "overridden", text="Finer."), "Fine.")


def test_a_mark_can_be_changed_and_collides_with_no_decision(endpoint):
    run = judged(endpoint, "Poor text.", 2)
    slot = Slot(1, "critique", "logic")
    rate(run.id, slot, True)
    rate(run.id, slot, False, reviewer="Ann")
    assert review(run.id, "approved", seen=0).seconds == run.seconds
    [(rated, found)] = decision_record.verdict_ratings()
    assert (found.aspect, found.right, found.reviewer, rated.output) == (
        "logic",
        False,
        "Ann",
        "Poor text.",
    )
    rate(run.id, slot, None)
    assert decision_record.verdict_ratings() == []
    with pytest.raises(BadInput, match="no such verdict"):
        rate(run.id, Slot(2, "critique", "logic"), True)


def test_hidden_scores_leave_the_findings_and_no_score(endpoint):
    run = judged(endpoint, "Poor <b>text</b>.", 2)
    shown, hidden = (screen.doubt(run, scores=scores) + drawn(run, scores=scores) for scores in (True, False))
    for sign in ("In doubt: Accuracy", "Score 25", "onfidence", "✗ 25"):
        assert sign in shown
        assert sign not in hidden
    assert hidden.count("It is vague.") == 1


def test_an_upload_comes_back_whole_whatever_became_of_its_rows(endpoint, either_database):
    endpoint.writer = lambda seen: (
        Raw(400, {"error": {"message": "Refused"}}) if "Doomed" in seen.text else "Written."
    )
    cells = [
        ("007", "Given?", "A vague answer."),
        ("008", " ", "x"),
        ("009", "Open?", ""),
        ("010", "Doomed?", ""),
    ]
    table = Table(
        ["id", "q", "decision"], [dict(zip(["id", "q", "decision"], row, strict=True)) for row in cells]
    )
    upload = uploads.start(table, "t.csv", Recipe(), question="q", draft="decision", judge_only=True)
    assert uploads.progress(upload.id).running == 3
    work_off_uploads()
    assert tuple(vars(uploads.progress(upload.id)).values()) == (0, 3, 0, 1)
    assert [row.number for row in uploads.left_out(upload.id)] == [2]
    rows = uploads.export(upload.id).rows
    assert [row["decision_2"] for row in rows] == ["waiting", "not run", "waiting", "failed"]
    assert "Refused" in rows[3]["problem"]
    assert review_queue.first(upload.id) == rows[3]["run_id"]

    review(rows[0]["run_id"], "approved", reviewer="Ann")
    review(rows[2]["run_id"], "rejected")
    endpoint.writer = lambda seen: "At last."
    uploads.try_failed_again(upload.id)
    work_off_uploads()
    review(rows[3]["run_id"], "approved")
    rows = uploads.export(upload.id).rows
    assert [(row["id"], row["q"], row["decision"]) for row in rows] == cells
    assert [row["final_answer"] for row in rows] == ["A vague answer.", "", "", "At last."]
    deleting.delete_upload(upload.id)
    assert (uploads.count(), decision_record.record(), decision_record.by_confidence().sum().sum()) == (
        0,
        [],
        0,
    )


def test_an_uploads_preview_tells_metadata_from_what_is_not_used():
    table = Table(["question", "label", "log"], [{"question": "Q?", "label": "urgent", "log": "x" * 300}])
    roles, remarks = uploads.describe(table, guess_columns(table))
    assert ("metadata comes from “label”" in roles, remarks) == (True, ["Not used: the column “log”."])


def test_an_upload_with_no_question_stores_nothing(endpoint):
    with pytest.raises(BadInput, match="No row has a usable question"):
        uploads.start(Table(["q"], [{"q": ""}]), "t.csv", Recipe(), question="q")
    assert uploads.count() == 0


def test_a_note_reaches_the_writer_and_the_new_answer_reaches_the_export(endpoint):
    endpoint.drafts = ["Thirty days."]
    upload = uploads.start(
        Table(["q", "a"], [{"q": "When?", "a": "Soon."}]), "t.csv", Recipe(), question="q", draft="a"
    )
    work_off_uploads()
    first = review_queue.first()
    with pytest.raises(BadInput, match="write a note"):
        send_back(first, " ")
    linked = send_back(first, "Name the deadline.", seen=0).review.sent_to
    with pytest.raises(Conflict, match="sent this answer back"):
        send_back(first, "Again.", seen=0)
    assert wait_until(lambda: review_queue.first(upload.id)) == linked
    assert "Name the deadline." in endpoint.written[0].text
    assert uploads.source(review(linked, "approved"))[1].number == 1
    assert uploads.export(upload.id).rows[0]["final_answer"] == "Thirty days."
    assert uploads.progress(upload.id).decided == 1
    for too_late in (lambda: undo(first), lambda: review(first, "approved")):
        with pytest.raises(BadInput, match=f"already approved; decide there, in run {linked}"):
            too_late()
    assert uploads.export(upload.id).rows[0]["final_answer"] == "Thirty days."


def ticket():
    table = Table(["q", "a"], [{"q": "When?", "a": "Soon."}])
    upload = uploads.start(table, "t.csv", Recipe(name="desk", lessons=True), question="q", draft="a")
    work_off_uploads()
    return upload.id, review_queue.first(upload.id)


def sent(run_id):
    linked = send_back(run_id, "Say more.").sent_to
    wait_until(lambda: get_run(linked).stop_reason)
    return linked


def exported(upload):
    [row] = uploads.export(upload).rows
    return row["decision"], row["final_answer"]


def waiting():
    return reviews.queue(database(), 9)


def test_approving_an_overridden_run_keeps_the_override(endpoint, cli):
    upload, run_id = ticket()
    review(run_id, "overridden", text="In 30 days.", note="Name it.", reviewer="Ann")
    assert "The override stays" in cli("review", run_id, "--approve")[1]
    run = from_archive(to_archive(review(run_id, "approved", reviewer="Bo")))
    assert (run.final_answer, run.review.decision, run.review.reviewer) == ("In 30 days.", "overridden", "Bo")
    assert exported(upload) == ("overridden", "In 30 days.")
    assert uploads.export(upload).rows[0]["note"] == "Name it."
    assert decision_record.preference_pairs() == [
        {"prompt": "When?", "chosen": "In 30 days.", "rejected": "Soon."}
    ]
    assert [row["decision"] for row in decision_record.record()] == ["overridden", *2 * ["override approved"]]
    assert [(one.answer, one.good) for one in decision_record.review_labels()] == [
        ("Soon.", False),
        ("In 30 days.", True),
    ]
    assert lessons.list_lessons("desk")[0].text.endswith("instead: “In 30 days.”. Their note: Name it.")


def test_rejecting_and_sending_back_are_about_the_override_too(endpoint):
    endpoint.drafts = ["In thirty days."]
    _, run_id = ticket()
    review(run_id, "overridden", text="In 30 days.")
    rejected = review(run_id, "rejected")
    assert (rejected.review.text, rejected.final_answer) == ("In 30 days.", None)
    assert "In 30 days." in drawn(rejected)
    assert not any(label.good for label in decision_record.review_labels())
    assert decision_record.preference_pairs() == []
    assert review(run_id, "approved").final_answer == "In 30 days."
    sent(run_id)
    assert "In 30 days." in endpoint.written[0].text


def test_a_ticket_waits_once_whatever_becomes_of_its_send_back(endpoint, either_database):
    endpoint.drafts = [Held("Never finished")]
    upload, first = ticket()
    linked = send_back(first, "Say more.").sent_to
    undo(first)
    assert (waiting(), exported(upload)) == ([first], ("waiting", ""))
    copy = from_archive(to_archive(get_run(linked)))
    assert (copy.state, copy.stop_reason, copy.final_answer) == ("done", "cancelled", None)
    assert tuple(vars(uploads.progress(upload)).values()) == (0, 1, 0, 0)
    with pytest.raises(BadInput, match=f"decide on run {first} instead"):
        review(linked, "approved")


def test_replacing_a_send_back_withdraws_its_run_until_that_is_undone(endpoint):
    endpoint.drafts = ["Thirty days."]
    upload, first = ticket()
    linked = sent(first)
    review(first, "approved")
    assert (waiting(), exported(upload)) == ([], ("approved", "Soon."))
    undo(first)
    assert (waiting(), exported(upload)) == ([linked], ("waiting", ""))
    review(first, "rejected")
    deleting.delete_run(linked)
    undo(first)
    assert (waiting(), exported(upload)) == ([first], ("waiting", ""))


@pytest.mark.parametrize("deleted", [0, 1, 2])
@pytest.mark.parametrize("decided", [False, True])
def test_deleting_a_run_takes_its_new_answers_and_reopens_no_finished_ticket(endpoint, deleted, decided):
    endpoint.drafts = ["Thirty days.", "Thirty days from today."]
    upload, first = ticket()
    chain = [first, second := sent(first), sent(second)]
    if decided:
        review(chain[2], "approved")
    deleting.delete_run(chain[deleted])
    assert (count_runs(), waiting()) == (deleted, [] if decided else chain[:deleted][-1:])
    assert exported(upload) == ("not run" if not deleted else "rejected" if decided else "waiting", "")


def test_deleting_an_upload_first_stops_its_running_row(endpoint):
    endpoint.drafts = [Held("Never finished")]
    upload = uploads.start(Table(["q"], [{"q": "One?"}, {"q": "Two?"}]), "t.csv", Recipe(), question="q")
    running = engine.spawn(resume(uploads.export(upload.id).rows[0]["run_id"], {}))
    wait_until(lambda: endpoint.written)
    deleting.delete_upload(upload.id)
    assert running.result().stop_reason == "cancelled"
    assert count_runs() == 0
