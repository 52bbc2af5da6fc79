"""The main job, in Chromium, against the real app."""

import re

from playwright.sync_api import expect

from reflection import reflect
from reflection.service.runs.history import get_run, list_runs
from reflection.store import tables
from reflection.store.database import database
from tests.support.browser import ask, button, gone, settled, type_in
from tests.support.scripted import Held, wait_until


def test_ask_watch_reload_override_and_restart(endpoint, app, page):
    held = Held("A precise", " answer.")
    endpoint.drafts[1] = held
    run_id = ask(page, app.start())
    expect(page.locator(".rs-page")).to_contain_text("A precise")
    expect(page.locator(".rs-note q")).to_have_text("vague")
    page.reload()
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    for tab in (page, other_tab):
        expect(tab.locator(".rs-paper")).to_contain_text("being written")
    other_tab.close()

    held.release.set()
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    expect(page.locator(".rs-page del")).to_have_text("vague")
    expect(page.locator(".rs-page ins")).to_have_text("precise")
    expect(page.locator(".rs-plot")).to_have_count(4)
    assert len(endpoint.written) == 2
    button(page, "Side by side").click()
    expect(page.locator(".rs-beside p")).to_have_text(["A vague answer.", "A precise answer."])

    button(page, "Override").click()
    page.get_by_label("Your answer").fill("A kind answer.")
    page.get_by_label("Note").fill("Tone")
    button(page, "Save override").click()
    expect(page.locator(".rs-page ins")).to_have_text("kind")

    app.kill()
    page.goto(app.start().url + "/runs")
    expect(page.get_by_text("Overridden")).to_be_visible()
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".rs-page ins")).to_have_text("kind")
    assert get_run(run_id).review.note == "Tone"
    button(page, "Approve").click()
    wait_until(lambda: len(get_run(run_id).decisions) == 2)
    assert get_run(run_id).final_answer == "A kind answer."


def test_a_killed_app_resumes_its_run_and_stop_keeps_what_is_done(endpoint, app, page):
    endpoint.drafts = ["A vague answer.", Held("before the crash"), Held("after the crash")]
    run_id = ask(page, app.start())
    expect(page.locator(".rs-page")).to_contain_text("before the crash")
    app.kill()
    database().change(tables.runs.update().values(lease_until=0))  # as it would be in a few seconds
    app.start()
    wait_until(lambda: len(endpoint.written) == 3)
    page.reload()
    expect(page.locator(".rs-page")).to_contain_text("after the crash")
    button(page, "Stop").click()
    expect(page.locator(".rs-headline")).to_contain_text("the run was stopped")
    expect(page.locator(".rs-page")).to_have_text("A vague answer.")
    button(page, "Reject").click()
    expect(page.get_by_text("Rejected")).to_be_visible()
    assert (get_run(run_id).stop_reason, len(endpoint.judged)) == ("cancelled", 1)


def test_bad_input_then_a_pasted_key_switches_model_and_defaults(other_endpoint, app, page):
    other_endpoint.key = "sk-right-0123456789"
    page.goto(app.start().url)
    expect(page.get_by_text("it catches plain faults, and misses subtle ones")).to_be_visible()
    button(page, "Reflect").click()
    expect(page.get_by_role("alert")).to_contain_text("The question is empty")
    page.get_by_text("Copy with rules").click()
    expect(page.get_by_label("Max words")).to_have_value("20")

    settled(page)
    page.get_by_text("Paste a key").click()
    page.get_by_label("Address").fill(other_endpoint.url)
    page.get_by_label("API key", exact=True).fill("sk-wrong-0123456789")
    button(page, "Connect").click()
    expect(page.get_by_role("alert")).to_contain_text("refused the API key")
    page.get_by_label("API key", exact=True).fill(other_endpoint.key)
    button(page, "Connect").click()
    expect(page.get_by_text("scripted", exact=True)).to_be_visible()
    gone(page.get_by_text("misses subtle ones"))

    settled(page)
    page.get_by_text("Settings", exact=True).click()
    page.get_by_role("menuitem", name="Models").click()
    button(page, "List its models").click()
    expect(page.get_by_text("It lists 2 models")).to_be_visible()
    button(page, "Test").first.click()
    expect(page.get_by_text("scripted answered in")).to_be_visible()
    page.get_by_role("link", name="Reflect").click()
    expect(page.get_by_label("Question", exact=True)).to_have_value(re.compile("Alba"))
    button(page, "Reflect").click()
    expect(button(page, "Approve")).to_be_visible()
    recipe = get_run(list_runs()[0].id).recipe
    assert (recipe.revise, recipe.writer_style.brief, recipe.critics[0].observe) == ("edit", False, False)


def test_text_stays_text_on_a_phone(endpoint, app, page):
    picture = f"![x]({endpoint.url}/x.png) <img src='{endpoint.url}/y.png'>"
    hostile = f"{picture} <b id=evil>:green-badge[Approved]</b> $x^2$ **bold** " + "w" * 300
    endpoint.drafts = [hostile]
    run = reflect(hostile, critics=[{"aspects": ["<b id=evil>x</b>"]}])
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{app.start().url}/?run={run.id}")
    expect(page.locator(".rs-page")).to_contain_text("<b id=evil>:green-badge[Approved]</b>")
    expect(page.locator(".rs-aspect > span[title]")).to_have_text("<b id=evil>x</b>")
    gone(page.locator("#evil, .katex, .stMarkdownBadge, .stMain img"))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    assert [url for url in requests if not url.startswith((app.url, "data:", "blob:"))] == []


def test_the_whole_path_on_a_real_model(app, page, monkeypatch):
    monkeypatch.setenv("REFLECTION_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
    page.goto(app.start().url)
    page.get_by_text("Copy with rules").click()
    expect(page.get_by_label("Max words")).to_have_value("20")
    type_in(page.get_by_label("Question", exact=True), "What is the capital of France?")
    type_in(page.get_by_label("Max iterations"), "2")
    button(page, "Reflect").click()
    button(page, "Approve").click(timeout=400_000)
    run = wait_until(lambda: (run := get_run(list_runs()[0].id)).review and run)
    assert len(run.drafts) > 1, run.error
    assert run.final_answer == run.output
    assert run.usage.output_tokens > 0 and run.usage.cost == 0
    assert {verdict.status for verdict in run.drafts[0].verdicts} == {"scored"}
