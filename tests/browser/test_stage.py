"""The first screen, a finished run and a comparison, as a stranger sees them."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from reflection import reflect
from reflection.service.runs.history import get_run
from tests.support.browser import ask, button, gone, menu, settled, type_in
from tests.support.scripted import Held, wait_until

FAINT = (Path(__file__).parents[1] / "support" / "contrast.js").read_text(encoding="utf-8")


def card(page, name):
    return page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True)


def test_what_matters_is_in_the_first_screenful(endpoint, app, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(app.start().url)
    for part in (
        page.locator(".rs-teaser ins").first,
        card(page, "Length and wording"),
        button(page, "Reflect"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    page.goto(f"{app.url}/?run={reflect('Why?').id}")
    expect(page.locator(".rs-headline")).to_contain_text("Fixed 1 problem in 1 revision")
    for part in (page.locator(".rs-sheet"), button(page, "Approve")):
        expect(part).to_be_in_viewport(ratio=1)


def test_compare_live_reload_pick_and_export(endpoint, app, page, tmp_path):
    endpoint.drafts[0] = held = Held("A vague", " answer.")
    page.goto(app.start().url)
    type_in(page.get_by_label("Question", exact=True), "Why?")
    page.get_by_text("Compare strategies").click()
    expect(page.get_by_label("Max iterations: One critic")).to_be_visible()
    card(page, "A panel of three").click()
    type_in(page.get_by_label("Max iterations: A panel of three"), "1")
    settled(page)
    button(page, "Reflect").click()
    page.wait_for_url(re.compile("comparison="))
    page.reload()
    columns = page.locator(".rs-column")
    expect(columns.first).to_contain_text("A vague")
    held.release.set()
    expect(page.locator(".rs-headline")).to_have_text("1 of 2 strategies changed the answer.")
    expect(columns.locator("h3")).to_have_text(["No reflection", "One critic", "A panel of three"])
    expect(columns.nth(1).locator("ins")).to_have_text("precise")
    button(page, "Use this answer").nth(1).click()
    lead = page.url.split("comparison=")[1]
    assert wait_until(lambda: get_run(lead).review).text == "A precise answer."
    page.reload()
    expect(page.get_by_text("The final answer")).to_have_count(1)
    with page.expect_download() as download:
        button(page, "Export").click()
    download.value.save_as(file := tmp_path / "comparison.html")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(columns).to_have_count(3)


def test_a_finished_run_tries_another_strategy_and_a_new_question_starts_afresh(endpoint, app, page):
    page.goto(app.start().url)
    type_in(page.get_by_label("Question", exact=True), "Why?")
    type_in(page.get_by_label("Start from my answer"), "A precise answer.")
    button(page, "Reflect").click()
    expect(button(page, "Approve")).to_be_visible()
    menu(page, "Try another strategy")
    card(page, "Safety and fairness").click()
    settled(page)
    button(page, "Compare").click()
    expect(page.locator(".rs-column h3")).to_have_text(
        ["No reflection", "One critic", "One critic + Safety and fairness"]
    )
    gone(page.get_by_role("dialog"))
    expect(button(page, "Export")).to_be_visible()
    button(page, "New question").click()
    expect(page.get_by_label("Start from my answer")).to_have_value("")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(endpoint, app, page, scheme):
    run = reflect("Why?")
    page.emulate_media(color_scheme=scheme)
    app.start()
    screens = {
        "/": ".st-key-question",
        "/?recording=support": ".rs-caption",
        "/?recording=lease": ".rs-scores",
        "/runs": ".rs-run .rs-small",
        "/experiments": ".rs-numbers",
        f"/?run={run.id}": ".rs-scores",
    }
    faint = {}
    for address, last_drawn in screens.items():
        page.goto(app.url + address)
        expect(page.locator(last_drawn).first).to_be_visible()
        settled(page)
        faint[address] = page.evaluate(FAINT)
    button(page, "Override").click()
    page.get_by_label("Your answer").fill("A kind answer.")
    menu(page, "Try another strategy")
    expect(button(page, "Compare")).to_be_visible()
    settled(page)
    faint["dialog"] = page.evaluate(FAINT)
    assert {address: found for address, found in faint.items() if found} == {}
    page.get_by_role("dialog").evaluate(
        "dialog => dialog.insertAdjacentHTML('beforeend', '<p style=opacity:.3>pale')"
    )
    assert len(page.evaluate(FAINT)) == 1


def test_the_words_being_written_stay_in_view(endpoint, app, page):
    endpoint.drafts = [Held("A line.\n" * 200)]
    ask(page, app.start())
    expect(page.locator(".rs-page")).to_contain_text("A line.")
    expect(page.locator(".rs-cursor")).to_be_in_viewport()
