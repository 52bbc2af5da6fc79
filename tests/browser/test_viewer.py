"""The viewer in Chromium, on a long answer with a table, code and maths."""

import re

import pytest
from playwright.sync_api import expect

from reflection import Recipe, get_run, reflect
from reflection.lab import deleting
from reflection.service.review.deciding import review
from reflection.service.runs import background
from reflection.service.runs.transfer import export_run
from tests.support import long_answer
from tests.support.browser import action, button, on_screen, press, settled, told
from tests.support.long_answer import DRAFTS
from tests.support.scripted import Held, error, wait_until


@pytest.fixture
def page(page, endpoint):
    long_answer.script(endpoint)
    page.set_viewport_size({"width": 1280, "height": 800})
    faults = []
    page.on("pageerror", lambda fault: faults.append(fault))
    yield page
    assert faults == []


def title(page):
    return page.locator(".rs-paper > .rs-label")


def note(page, words):
    return page.locator(".rs-note", has_text=words)


def test_a_change_at_the_end_is_in_view_and_rejecting_one_gives_exactly_that_answer(endpoint, app, page):
    endpoint.drafts = DRAFTS[3:]
    run = reflect("How?", draft=DRAFTS[2])
    page.goto(f"{app.start().url}/?run={run.id}")
    for part in (
        page.locator(".rs-page ins", has_text="72"),
        note(page, "Fixed in draft 2"),
        action(page, "Approve"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    action(page, "Override").press("Enter")
    expect(note(page, "Say 72")).to_be_in_viewport(ratio=1)
    button(page, "Accept or reject changes").press("Enter")
    expect(page.get_by_role("switch").first).to_be_in_viewport()
    page.get_by_role("switch", name="no calculator").press("Space")
    page.reload()
    expected = DRAFTS[2].replace("divide 52", "divide 72")
    expect(page.get_by_label("Your answer")).to_have_value(expected)
    button(page, "Preview").click()
    expect(page.locator(".rs-preview ins")).to_contain_text(["no calculator"])
    action(page, "Save override").press("Enter")
    assert wait_until(lambda: get_run(run.id).review).text == expected
    expect(page.get_by_role("button", name=re.compile("override.*final"))).to_have_attribute(
        "aria-current", "true"
    )


def test_stepping_notes_the_chart_and_a_replay_need_no_server(page, tmp_path):
    run = review(reflect("How?", max_iterations=4).id, "rejected", note="Too long")
    (file := tmp_path / "run.html").write_text(export_run(run, "html"), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(title(page)).to_contain_text("Draft 4 passes · from Draft 1")
    page.keyboard.press("ArrowLeft")
    expect(title(page)).to_contain_text("Draft 3 does not pass · from Draft 2")
    expect(page.locator(".rs-line.rs-ins")).to_contain_text("(years * payments)")
    expect(page.locator(".rs-moved").first).to_be_visible()
    expect(note(page, "Say 72")).to_have_count(1)
    page.get_by_label("Compare with").select_option("4")
    button(page, "Side by side").click()
    left, right = (page.locator(f".rs-page {tag}").first.bounding_box() for tag in ("del", "ins"))
    assert left["y"] == right["y"] and left["x"] < right["x"]

    page.get_by_role("button", name="Draft 1, completeness").click()
    words = page.locator("mark", has_text="divide 52")
    expect(note(page, "Say 72")).to_be_focused()
    expect(words).to_be_in_viewport()
    assert abs(note(page, "Say 72").bounding_box()["y"] - words.bounding_box()["y"]) < 30
    note(page, "Correct the figure").press("Enter")
    expect(page.locator("td mark")).to_be_in_viewport()
    expect(page.locator("math[display=block] mfrac")).to_be_visible()
    page.evaluate(
        "addEventListener('copy', event => window.copied = event.clipboardData.getData('text/plain'))"
    )
    button(page, "Copy").click()
    assert page.evaluate("copied") == DRAFTS[0]

    page.clock.install()
    button(page, "Present").click()
    button(page, "Play").click()
    page.clock.run_for(9000)
    expect(page.locator(".rs-caption")).to_have_text("Draft 1 has 3 problems.")
    expect(page.locator("td mark")).to_be_in_viewport()
    page.clock.run_for(90_000)
    expect(page.locator("[data-part=ending]")).to_contain_text("Rejected")
    page.keyboard.press("Escape")
    expect(page.locator(".rs-presenting")).to_have_count(0)


def test_a_comment_made_in_a_pause_reaches_the_writer_after_a_restart(endpoint, app, page):
    page.goto(app.start().url)
    page.get_by_label("Question", exact=True).fill("How?")
    page.reload()
    page.get_by_text("Pause after each critique").click()
    settled(page)
    button(page, "Reflect").click()
    expect(page.locator(".rs-headline")).to_contain_text("Paused for you")
    note(page, "Say 72").get_by_label("Send to the writer").uncheck()
    page.locator(".rs-page strong", has_text="Inflation").dblclick()
    button(page, "Comment").click()
    page.keyboard.type("물가를 설명하세요.")
    app.kill()
    app.start()
    page.reload()
    action(page, "Continue").click()
    expect(page.locator(".rs-headline")).to_contain_text("critique of draft 2")
    told_to_the_writer = endpoint.written[1].body["messages"][-1]["content"]
    assert '"Inflation": 물가를 설명하세요.' in told_to_the_writer and "Say 72" not in told_to_the_writer
    expect(note(page, "물가를")).to_contain_text("Sent to the writer of draft 2")

    button(page, "Draft 1 does not pass").click()
    expect(told(page)).to_contain_text("Go to draft 2")
    page.keyboard.press("ArrowRight")
    action(page, "Accept as it is").click()
    run = wait_until(lambda: (run := get_run(page.url.split("run=")[1])).review and run)
    assert (run.question, run.final_answer) == ("How?", DRAFTS[1])

    action(page, "Revise again").click()
    action(page, "Revise again").click()
    expect(page.locator(".rs-headline")).to_contain_text("critique of draft 3")
    expect(page.get_by_role("link", name="Earlier run")).to_be_visible()


def test_typing_at_the_desk_through_a_colleagues_retry_decision_and_deletion_records_nothing(
    endpoint, app, page
):
    endpoint.drafts = [error(400, message="Not now."), held := Held("Half", " of it.")]
    run = reflect("Mine?", draft=DRAFTS[2])
    others = [reflect(f"Other {n}?", draft="Yes.", recipe=Recipe(review="all")) for n in range(2)]
    page.goto(app.start().url + "/review?view=List")
    expect(page.locator(".rs-listed math[display=block] mfrac")).to_be_visible()
    page.get_by_role("radio", name="Queue").click()
    on_screen(page, "Mine?")
    expect(page.locator("mark", has_text="divide 52")).to_be_in_viewport()
    expect(page.locator(".rs-doubt")).to_contain_text("In doubt: Completeness")
    press(page, "e")
    box, typed = page.get_by_label("Your answer"), ""

    def type_on(words, news):
        nonlocal typed
        page.get_by_text("Hide scores").click()  # any redraw
        expect(told(page)).to_contain_text(news)
        box.focus()
        page.keyboard.type(words)
        typed += words
        expect(box).to_have_value(DRAFTS[2] + typed)
        on_screen(page, "Mine?")

    background.try_again(run)
    type_on(" a x", "running again")
    held.release.set()
    wait_until(lambda: get_run(run.id).stop_reason)
    review(run.id, "rejected", reviewer="Bo")
    type_on(" and a", "Bo rejected")
    deleting.delete_run(run.id)
    type_on(" a b", "was deleted")
    action(page, "Skip").click()
    on_screen(page, "Other 0?")
    press(page, "a")
    page.keyboard.type(" stray sentence, and a tax", delay=60)
    press(page, "s")
    on_screen(page, "Other 1?")
    assert [get_run(other.id).decisions for other in others] == [[], []]
