"""The review desk, in Chromium, against the real app."""

import csv
import json
from pathlib import Path

from playwright.sync_api import expect

from reflection import reflect
from reflection.recipes.recipe import Recipe
from reflection.service.review import review_labels, review_queue
from reflection.service.review.deciding import review
from reflection.service.runs.history import get_run
from tests.support.browser import button, type_in
from tests.support.scripted import wait_until

ALL = Recipe(review="all", max_iterations=1)
READY = """async () => {
  const drawn = () => document.querySelector('[data-test-script-state="notRunning"]');
  while (!drawn() || performance.now() - window.pressedAt < 260) await new Promise(go => setTimeout(go, 10));
  await new Promise(go => requestAnimationFrame(() => setTimeout(go)));
  addEventListener("keyup", () => window.pressedAt = performance.now(), {once: true, capture: true});
}"""


def action(page, name):
    return page.locator(".st-key-review-queue").get_by_role("button", name=name)


def press(page, key):
    """Keys do nothing until a run is fully drawn, and the same key again at once is a bounce."""
    page.evaluate(READY)
    page.keyboard.press(key)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()


def sit_down(page, app, name):
    page.goto(f"{app.url}/review")
    type_in(page.get_by_label("Your name"), name)


def test_upload_forty_answers_clear_them_by_keyboard_and_export(endpoint, app, page, tmp_path):
    tickets = [
        {"ticket": f"{n:04}", "question": f"Where is order {n}?", "answer": f"Order {n} has left."}
        for n in range(40)
    ]
    endpoint.scores = {"Order 7 has left.": 1, "Order 21 has left.": 3}
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(tickets[0]))
        writer.writeheader()
        writer.writerows(tickets)
    sit_down(page, app.start(), "Ann")
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()
    page.get_by_text("Upload", exact=True).click()
    page.locator("input[type=file]").set_input_files(tmp_path / "tickets.csv")
    page.get_by_text("Only judge the existing answers").click()
    expect(page.get_by_text("at most about 80 calls")).to_be_visible()
    button(page, "Run 40 rows").click()
    expect(page.get_by_role("link", name="Review (40)")).to_be_visible()
    button(page, "Review these").click()

    question = page.locator(".rs-question")
    expect(question).to_have_text("Where is order 7?")
    expect(page.get_by_text("ticket: 0007")).to_be_visible()
    expect(page.locator(".rs-grounds")).to_contain_text("Be specific.")
    expect(action(page, "Override")).to_be_visible()
    press(page, "e")
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.keyboard.type(" It arrives Monday.")
    page.keyboard.press("Control+Enter")
    expect(question).to_have_text("Where is order 21?")
    expect(action(page, "Reject")).to_be_visible()
    press(page, "n")
    page.keyboard.type("Wrong, as asked\n")
    press(page, "x")
    for number in sorted(set(range(40)) - {7, 21}):
        expect(question).to_have_text(f"Where is order {number}?")
        press(page, "a")
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()

    page.get_by_text("Upload", exact=True).click()
    rows = list(csv.DictReader(downloaded(page, "Export CSV")))
    assert [{name: row[name] for name in tickets[0]} for row in rows] == tickets
    expected = [("approved", ticket["answer"], "", "Ann") for ticket in tickets]
    expected[7] = ("overridden", "Order 7 has left. It arrives Monday.", "", "Ann")
    expected[21] = ("rejected", "", "Wrong, as asked", "Ann")
    assert [(row["decision"], row["final_answer"], row["note"], row["reviewer"]) for row in rows] == expected
    assert not endpoint.written


def test_decisions_show_their_rates_export_and_undo(endpoint, app, page):
    kept, changed = (reflect(question, recipe=ALL, draft="Yes.") for question in ("First?", "Second?"))
    review(kept.id, "approved")
    review(changed.id, "overridden", text="No.")
    page.goto(f"{app.start().url}/review")
    page.get_by_text("Decisions", exact=True).click()
    expect(page.locator(".rs-rates tr").nth(1).locator("td")).to_have_text(
        ["High", "2", "50% (1)", "50% (1)", "0% (0)"]
    )
    assert [row["decision"] for row in csv.DictReader(downloaded(page, "Decisions as CSV"))] == [
        "approved",
        "overridden",
    ]
    assert [json.loads(line)["final_answer"] for line in downloaded(page, "Decisions as JSONL")] == [
        "Yes.",
        "No.",
    ]
    [pair] = downloaded(page, "Preference pairs")
    assert json.loads(pair) == {"prompt": "Second?", "chosen": "No.", "rejected": "Yes."}
    button(page, "Undo").first.click()
    expect(page.get_by_role("link", name="Review (1)")).to_be_visible()


def test_two_reviewers_collide_and_the_second_keeps_what_they_typed(endpoint, app, page):
    run, following = (reflect(question, recipe=ALL, draft="Yes.") for question in ("First?", "Second?"))
    second, third = page.context.new_page(), page.context.new_page()
    sit_down(page, app.start(), "Ann")
    sit_down(second, app, "Bo")
    third.goto(f"{app.url}/?run={run.id}")
    third.get_by_label("Note").fill("From the run's page")
    action(second, "Override").click()
    second.get_by_label("Your answer").fill("Bo's careful answer.")
    action(page, "Approve").click()
    expect(page.locator(".rs-question")).to_have_text("Second?")

    type_in(second.get_by_label("Note"), "Too short")  # a redraw, which must not count as having seen it
    expect(second.get_by_text("Ann approved this answer")).to_be_visible()
    button(second, "Save override").click()
    expect(second.get_by_text("Yours was not recorded")).to_be_visible()
    expect(second.locator(".rs-question")).to_have_text("First?")
    expect(second.get_by_label("Your answer")).to_have_value("Bo's careful answer.")
    expect(second.get_by_label("Note")).to_have_value("Too short")
    button(third, "Reject").click()
    expect(third.get_by_text("Yours was not recorded")).to_contain_text("Ann approved")
    expect(third.get_by_label("Note")).to_have_value("From the run's page")
    assert [decision.reviewer for decision in get_run(run.id).decisions] == ["Ann"]

    button(second, "Save override").click()
    expect(second.locator(".rs-question")).to_have_text("Second?")
    last = get_run(run.id).review
    assert (last.reviewer, last.text, last.note) == ("Bo", "Bo's careful answer.", "Too short")
    assert get_run(following.id).review is None


def test_a_held_key_approves_once_then_undo_mark_send_back_and_pick_a_draft(endpoint, app, page):
    endpoint.drafts = ["A longer answer."]
    first, *_ = (reflect(f"Question {n}?", recipe=ALL, draft="Yes.") for n in range(3))
    sit_down(page, app.start(), "Ann")
    question = page.locator(".rs-question")
    expect(action(page, "Approve")).to_be_visible()
    for _ in range(5):
        page.keyboard.down("a")
        page.wait_for_timeout(300)
    page.keyboard.up("a")
    expect(question).to_have_text("Question 1?")
    assert review_queue.length() == 2
    press(page, "u")
    expect(question).to_have_text("Question 0?")

    page.get_by_text("Hide scores").click()
    expect(page.locator(".rs-grounds")).not_to_contain_text("confidence")
    page.get_by_text("Mark verdicts right or wrong").click()
    page.get_by_text("Wrong", exact=True).first.click()
    assert wait_until(review_labels.verdict_marks)[0].verdict.aspect == "accuracy"
    type_in(page.get_by_label("Note"), "Say more.")
    press(page, "b")
    expect(question).to_have_text("Question 1?")
    wait_until(lambda: review_queue.length() == 3)
    for following in ("Question 2?", "Question 0?"):
        press(page, "s")
        expect(question).to_have_text(following)
    expect(page.locator(".rs-answer")).to_have_text("A longer answer.")
    action(page, "Override").click()
    page.locator(".st-key-review-actions").get_by_text("Draft 1").click()
    expect(page.get_by_label("Your answer")).to_have_text(["Yes."])  # a list waits out the old field
    button(page, "Save override").click()
    linked = get_run(first.id).review.sent_to
    assert wait_until(lambda: get_run(linked).final_answer) == "Yes."

    page.goto(f"{app.url}/prompts?view=Agreement")
    page.get_by_text("Reviewers marked 1 of 1 verdict wrong").click()
    expect(page.locator(".rs-trial")).to_contain_text("accuracy")
