"""A team at the review desk, with runs from a bot."""

import re

from playwright.sync_api import expect

from reflection import get_run, judge, reflect
from reflection.lab.tuning.labels import label_sets
from reflection.service.review.deciding import review
from tests.support.browser import action, button, gone, on_screen, press, settled
from tests.support.screen import Screen
from tests.support.scripted import wait_until


def waiting(count):
    return [
        judge(f"Question {n}?", "A vague answer.", metadata={"ticket": f"T-{n}"}).id for n in range(count)
    ]


def test_a_reviewer_sees_the_whole_task_and_gives_a_reason_with_one_key(endpoint, app, page):
    endpoint.drafts, endpoint.judge = ["A new answer."], lambda seen: 2
    chat = [
        {"role": "assistant", "content": "A <b>cable</b> or a case?"},
        {"role": "user", "content": "The second one"},
    ]
    run = reflect(
        chat, draft="An old answer.", context=["Cases cost 9."], metadata={"ticket": "T-7"}, max_iterations=2
    )
    decisions = Screen("review", view="Decisions")
    decisions.app.text_area[0].set_value("Rude\n가격 오류\n")
    assert "Saved." in decisions.click("Save reasons").text
    page.goto(app.start().url + "/review")
    for text in ("A <b>cable</b> or a case?", "Cases cost 9.", "ticket: T-7"):
        expect(page.get_by_text(text)).to_be_in_viewport()
    button(page, "Changes").click()
    expect(page.locator(".rs-page del")).to_contain_text("old")
    page.get_by_text("Hide scores").click()
    settled(page)
    press(page, "2")
    page.keyboard.press("1")
    expect(page.get_by_label("Note")).to_have_value("가격 오류; Rude")
    press(page, "x")
    assert wait_until(lambda: get_run(run.id).review).note == "가격 오류; Rude"
    [row] = label_sets.load(label_sets.REVIEWS).rows
    assert (row.reason, row.sample.context) == ("가격 오류; Rude", "Cases cost 9.")
    assert "가격 오류100%" in decisions.run().text

    page.get_by_role("link", name="Runs").click()
    page.get_by_placeholder("Search runs").fill("t-7")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q=t-7"))
    expect(page.get_by_text("ticket: T-7")).to_be_visible()
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".rs-paper")).to_be_visible()
    page.go_back()
    expect(page.get_by_placeholder("Search runs")).to_have_value("t-7")


def test_two_reviewers_get_different_runs_and_one_approves_several(endpoint, app, page):
    ids = waiting(4)
    page.goto(app.start().url + "/review")
    on_screen(page, "Question 0?")
    settled(page)
    assert "Question 1?" in Screen("review").text
    page.goto(app.url + "/review")
    on_screen(page, "Question 0?")
    action(page, "Override").click()
    page.get_by_label("Your answer").fill("Not saved.")
    page.get_by_text("List", exact=True).click()
    expect(page.get_by_text("You have an unsaved override")).to_have_count(1)
    settled(page)
    button(page, "Open").first.click()
    action(page, "Discard").click()
    page.go_back()
    gone(page.get_by_text("You have an unsaved override"))
    expect(page.get_by_text("Somebody has this open")).to_have_count(1)
    button(page, "Select this page").click()
    expect(button(page, "Approve 4 selected")).to_be_visible()
    settled(page)
    page.get_by_test_id("stCheckbox").nth(3).click()
    expect(button(page, "Approve 3 selected")).to_be_visible()
    review(ids[1], "rejected", reviewer="Bo")
    [later] = waiting(1)
    button(page, "Approve 3 selected").click()
    expect(page.get_by_text("Approved 2 answers.")).to_be_visible()
    expect(page.get_by_text("Bo rejected this answer")).to_be_visible()
    decisions = [(made := get_run(one).review) and made.decision for one in (*ids, later)]
    assert decisions == ["approved", "rejected", "approved", None, None]
