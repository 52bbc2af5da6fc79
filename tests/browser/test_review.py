"""The review desk, in Chromium, against the real app."""

import csv
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from reflection import reflect
from reflection.lab import deleting, uploads
from reflection.recipes.recipe import Recipe
from reflection.service.review import decision_record, review_queue
from reflection.service.review.deciding import review
from reflection.service.runs.history import get_run
from reflection.tables import Table
from tests.support.browser import action, button, on_screen, press, settled, told
from tests.support.screen import Screen
from tests.support.scripted import wait_until

ALL = Recipe(review="all", max_iterations=1)


def view(page, name):
    settled(page)
    page.get_by_role("radio", name=name).click()


def downloaded(page, name):
    settled(page)
    with page.expect_download() as download:
        button(page, name).first.click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()


def sit_down(page, app, name):
    page.context.add_cookies([{"name": "reflection_name", "value": name, "url": app.url}])
    page.goto(f"{app.url}/review")
    expect(action(page, "Skip")).to_be_visible()
    settled(page)


def test_upload_some_answers_clear_them_by_keyboard_and_export(endpoint, app, page, tmp_path):
    tickets = [
        {"ticket": f"{n:04}", "question": f"Where is order {n}?", "answer": f"Order {n} has left."}
        for n in range(5)
    ]
    endpoint.scores = {"Order 4 has left.": 1, "Order 3 has left.": 3}
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(tickets[0]))
        writer.writeheader()
        writer.writerows(tickets)
    older = Table(["q", "a"], [{"q": "From last week?", "a": "Yes."}])
    older = uploads.start(older, "tickets.csv", ALL, question="q", draft="a")
    sit_down(page, app.start(), "Ann")
    on_screen(page, "From last week?")
    view(page, "Upload")
    page.locator("input[type=file]").set_input_files(tmp_path / "tickets.csv")
    page.get_by_text("Only judge the existing answers").click()
    expect(page.get_by_text("at most about 10 calls")).to_be_visible()
    button(page, "Run 5 rows").click()
    expect(page.get_by_role("link", name="Review (6)")).to_be_visible()
    expect(page.get_by_text("5 waiting")).to_have_count(1)
    settled(page)
    button(page, "Review these").first.click()

    on_screen(page, "Where is order 4?")
    expect(page.get_by_text("ticket: 0004")).to_be_visible()
    expect(page.locator(".rs-note")).to_contain_text("Be specific.")
    expect(action(page, "Override")).to_be_visible()
    press(page, "e")
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.keyboard.type(" It arrives Monday.")
    page.keyboard.press("Control+Enter")
    on_screen(page, "Where is order 3?")
    expect(action(page, "Reject")).to_be_visible()
    press(page, "n")
    page.keyboard.type("Wrong, as asked")
    assert page.evaluate("""() => {
        const note = document.activeElement;
        note.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        return note.matches("input") && document.activeElement !== note;
    }"""), "the very next key must miss the note"
    press(page, "x")
    for number in range(3):
        on_screen(page, f"Where is order {number}?")
        press(page, "a")
    expect(page.get_by_text("Waiting in the whole queue: 1")).to_have_count(1)

    view(page, "Upload")
    expect(button(page, "Export CSV")).to_have_count(2)
    rows = list(csv.DictReader(downloaded(page, "Export CSV")))
    assert [{name: row[name] for name in tickets[0]} for row in rows] == tickets
    expected = [("approved", ticket["answer"], "", "Ann") for ticket in tickets]
    expected[4] = ("overridden", "Order 4 has left. It arrives Monday.", "", "Ann")
    expected[3] = ("rejected", "", "Wrong, as asked", "Ann")
    assert [(row["decision"], row["final_answer"], row["note"], row["reviewer"]) for row in rows] == expected
    assert not endpoint.written

    reflect("Of no upload?", recipe=ALL, draft="Yes.")
    button(page, "Review these").click()
    on_screen(page, "From last week?")
    deleting.delete_upload(older.id)
    press(page, "a")
    expect(told(page)).to_contain_text("Nothing was recorded")
    press(page, "s")
    on_screen(page, "Of no upload?")
    assert review_queue.length() == 1


def test_typed_text_survives_everything_and_is_recorded_on_its_own_run(endpoint, app, page):
    endpoint.drafts, endpoint.scores = ["A longer answer."], {"Short.": 1}
    before = reflect("Before?", recipe=ALL, draft="Short.")
    run = reflect("First?", recipe=ALL.replace(max_iterations=2), draft="Short.")
    following, last = (reflect(question, recipe=ALL, draft="Yes.") for question in ("Second?", "Third?"))
    answer, note = page.get_by_label("Your answer"), page.get_by_label("Note")

    def still_there():
        on_screen(page, "First?")
        expect(answer).to_have_value("My own <b>words</b>. 好")
        expect(note).to_have_value("Too long")

    sit_down(page, app.start(), "Ann")
    action(page, "Reject").click()
    on_screen(page, "First?")
    action(page, "Override").click()
    note.fill("Too long")
    answer.fill("My own <b>words</b>. 好")
    button(page, "Draft 1 does not pass").click()
    expect(answer).to_have_value("Short.")
    button(page, "Draft 2 passes best").click()
    still_there()
    page.get_by_role("link", name="Whole run").click()
    expect(page.locator(".rs-headline")).to_have_count(1)
    still_there()
    page.get_by_role("link", name="Review (3)").click()
    expect(page.locator(".rs-doubt")).to_have_count(1)
    still_there()
    action(page, "Undo").click()
    on_screen(page, "Before?")
    expect(note).to_have_value("")
    action(page, "Skip").click()
    still_there()
    page.reload()  # the skipped run is the first in the queue again
    still_there()

    app.kill()
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    answer.press("Control+Enter")
    expect(told(page)).to_contain_text("nothing was recorded")
    app.start()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    action(page, "Save override").click()
    on_screen(page, "Before?")
    expect(note).to_have_value("")
    saved = get_run(run.id).review
    assert (saved.text, saved.note, saved.reviewer) == ("My own <b>words</b>. 好", "Too long", "Ann")
    assert [get_run(other.id).review for other in (before, following, last)] == [None] * 3

    press(page, "u")
    on_screen(page, "First?")
    button(page, "Ann's override").click()
    press(page, "e")
    still_there()
    answer.fill("Second thoughts.")
    action(page, "Discard").click()
    page.reload()
    button(page, "Ann's override").click()
    action(page, "Override").click()
    still_there()


def test_a_colleagues_decision_is_replaced_only_on_purpose_and_all_are_on_record(endpoint, app, page):
    run, following = (reflect(question, recipe=ALL, draft="Yes.") for question in ("First?", "Second?"))
    page.set_viewport_size({"width": 1280, "height": 800})
    whole = page.context.new_page()
    sit_down(page, app.start(), "Bo")
    whole.goto(f"{app.url}/?run={run.id}")
    whole.get_by_label("Note").fill("From the run's page")
    action(page, "Override").click()
    long = "Bo's careful answer.\n" * 30
    page.get_by_label("Your answer").fill(long)
    page.get_by_label("Note").fill("Too short")
    review(run.id, "approved", reviewer="Ann")
    for reloaded in (False, False, True):
        if reloaded:
            page.reload()
            expect(told(page)).to_contain_text("Ann approved this answer")
        page.get_by_label("Your answer").press("Control+Enter")
        expect(told(page)).to_contain_text("Yours was not recorded")
        expect(told(page)).to_be_in_viewport(ratio=1)
    assert [decision.reviewer for decision in get_run(run.id).decisions] == ["Ann"]
    action(page, "Replace their decision").click()
    on_screen(page, "Second?")
    last = get_run(run.id).review
    assert (last.reviewer, last.text, last.note) == ("Bo", long, "Too short")

    action(whole, "Approve").click()  # of the draft, which that tab still shows
    expect(told(whole)).to_contain_text("Bo overrode this answer")
    expect(whole.locator(".rs-page")).to_contain_text("careful")
    action(whole, "Approve the text now shown").click()
    expect(action(whole, "Approve")).to_be_disabled()
    assert (get_run(run.id).final_answer, get_run(run.id).review.note) == (long, "From the run's page")

    review(following.id, "approved", reviewer="Ann")
    page.reload()
    action(page, "Reject").click()
    expect(told(page)).to_contain_text("Ann approved this answer before you")

    view(page, "Decisions")
    expect(page.locator(".rs-rates tr").nth(1).locator("td")).to_have_text(
        ["High", "2", "50% (1)", "50% (1)", "0% (0)"]
    )
    outcomes = [row["decision"] for row in csv.DictReader(downloaded(page, "Decisions as CSV"))]
    assert outcomes == ["approved", "overridden", "override approved", "approved"]
    answers = [json.loads(line)["final_answer"] for line in downloaded(page, "Decisions as JSONL")]
    assert answers == ["Yes.", long, long, "Yes."]
    [pair] = downloaded(page, "Preference pairs")
    assert json.loads(pair) == {"prompt": "First?", "chosen": long, "rejected": "Yes."}
    button(page, "Undo").first.click()
    button(page, "Undo their decision").click()
    expect(page.get_by_role("link", name="Review (1)")).to_be_visible()


def test_a_held_key_approves_nothing_then_undo_rate_send_back_and_pick_a_draft(endpoint, app, page):
    endpoint.drafts = ["A longer answer."]
    first, *_ = (reflect(f"Question {n}?", recipe=ALL, draft="Yes.") for n in range(3))
    sit_down(page, app.start(), "Ann")
    expect(action(page, "Approve")).to_be_visible()
    press(page, "a")
    on_screen(page, "Question 1?")
    for _ in range(5):
        page.keyboard.down("a")
        page.wait_for_timeout(50)
    page.keyboard.up("a")
    assert review_queue.length() == 2
    press(page, "u")
    on_screen(page, "Question 0?")

    page.get_by_text("Hide scores").click()
    page.wait_for_url(re.compile("scores=hidden"))
    page.reload()
    expect(page.get_by_text("hidden with the scores")).to_have_count(1)
    press(page, "n")
    page.keyboard.type("Say more.\n")
    settled(page)
    page.get_by_text("Rate verdicts right or wrong").click()
    page.get_by_text("Wrong", exact=True).first.click()
    assert wait_until(decision_record.verdict_ratings)[0][1].aspect == "accuracy"
    press(page, "b")
    on_screen(page, "Question 1?")
    wait_until(lambda: review_queue.length() == 3)
    for following in ("Question 2?", "Question 0?"):
        press(page, "s")
        on_screen(page, following)
    expect(page.locator(".rs-page")).to_have_text("A longer answer.")
    button(page, "Draft 1").click()
    action(page, "Use Draft 1").click()
    linked = get_run(first.id).review.sent_to
    assert wait_until(lambda: get_run(linked).final_answer) == "Yes."

    shown = Screen("prompts").text
    assert "Reviewers rated 1 of 1 verdict wrong" in shown and "critique · accuracy" in shown
