"""The first screen, a finished run and a comparison, as a stranger sees them."""

import re
from pathlib import Path

from playwright.sync_api import expect

from reflection import reflect
from reflection.service.runs.history import get_run
from tests.support.browser import button, gone, menu, settled, type_in
from tests.support.scripted import Held, wait_until

FAINT = (Path(__file__).parents[1] / "support" / "contrast.js").read_text(encoding="utf-8")


def card(page, name):
    return page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True)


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
    expect(page.get_by_text("The final answer")).to_have_count(1)
    settled(page)
    with page.expect_download() as download:
        button(page, "Export").click()
    download.value.save_as(file := tmp_path / "comparison.html")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(columns).to_have_count(3)


def faint_text(page):
    """In either scheme."""
    found = []
    for scheme, colour in (("dark", "rgb(16, 18, 27)"), ("light", "rgb(252, 252, 254)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", colour)
        settled(page)
        page.evaluate("for (const one of document.getAnimations()) if (one.transitionProperty) one.finish()")
        found += [(scheme, text) for text in page.evaluate(FAINT)]
    return found


def test_a_first_visit_has_what_matters_in_view_and_no_faint_text(app, page, monkeypatch, tmp_path):
    monkeypatch.setenv("REFLECTION_CACHE", str(tmp_path / "no-models"))
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(app.start().url)
    for part in (
        page.locator(".rs-teaser ins").first,
        card(page, "Length and wording"),
        button(page, "Reflect"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("downloads 1.5 GB")).to_be_visible()
    assert faint_text(page) == []

    button(page, "Watch it happen").click()
    expect(page.get_by_text("A recording of granite-3.3-2b-instruct, unedited")).to_be_visible()
    expect(page.locator(".rs-caption")).to_contain_text("The writer drafts an answer")
    expect(button(page, "Pause")).to_be_visible()
    assert faint_text(page) == []
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    expect(page.locator("[data-part=heads] b")).to_have_text(["Without reflection", "With reflection"])

    page.goto(f"{app.url}/?recording=lease")
    expect(page.locator(".rs-scores").first).to_be_visible()
    assert faint_text(page) == []
    page.get_by_role("link", name="Experiments").click()
    expect(page.locator(".rs-numbers")).to_contain_text("Fresh drafts, no feedback")
    assert faint_text(page) == []
    assert not list((tmp_path / "no-models").rglob("*.*"))


def test_a_finished_run_is_in_view_has_no_faint_text_and_tries_another_strategy(endpoint, app, page):
    reflect("Why?")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(app.start().url + "/runs")
    expect(page.locator(".rs-run .rs-small").first).to_be_visible()
    assert faint_text(page) == []
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".rs-headline")).to_contain_text("Fixed 1 problem in 1 revision")
    for part in (page.locator(".rs-sheet"), button(page, "Approve")):
        expect(part).to_be_in_viewport(ratio=1)
    assert faint_text(page) == []

    button(page, "Override").click()
    page.get_by_label("Your answer").fill("A kind answer.")
    dialog = menu(page, "Try another strategy")
    card(page, "Safety and fairness").click()
    assert faint_text(page) == []
    dialog.evaluate("dialog => dialog.insertAdjacentHTML('beforeend', '<p style=opacity:.3>pale')")
    assert len(page.evaluate(FAINT)) == 1
    button(page, "Compare").click()
    expect(page.locator(".rs-column h3")).to_have_text(
        ["No reflection", "One critic", "One critic + Safety and fairness"]
    )
    gone(dialog)
