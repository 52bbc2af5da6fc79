"""The main job, in Chromium, against the real app."""

from playwright.sync_api import expect

from reflection import reflect
from reflection.service.runs.history import get_run, list_runs
from tests.support import leases
from tests.support.browser import action, ask, button, gone, settled, type_in
from tests.support.scripted import Held, wait_until

# Streamlit loads a component's script from a Blob. This makes each call of it repeatable.
KEEP_UPDATES = """
window.repeats = [];
const spy = ";export default (given) => { repeats.push(() => spied(given)); spied(given); };";
const withSpy = (text) => text.replace("export default", "const spied =") + spy;
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(parts.map((part) => (part.includes?.("export default") ? withSpy(part.split("//# source")[0]) : part)), options);
  }
};"""


def test_ask_watch_outlast_a_crash_override_and_revise_again(endpoint, app, page):
    held = Held("A precise", " answer.")
    endpoint.drafts = ["A vague answer.", Held("A line.\n" * 200), held, "A third answer."]
    run_id = ask(page, app.start())
    expect(page.locator(".rs-page")).to_contain_text("A line.")
    expect(page.locator(".rs-cursor")).to_be_in_viewport()
    app.kill()
    leases.run_out()
    app.start()
    wait_until(lambda: len(endpoint.written) == 3)
    page.reload()
    expect(page.locator(".rs-page")).to_contain_text("A precise")
    expect(page.locator(".rs-note q")).to_have_text("vague")
    expect(page.locator(".rs-paper")).to_contain_text("being written")

    held.release.set()
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    expect(page.locator(".rs-page del")).to_have_text("vague")
    expect(page.locator(".rs-page ins")).to_have_text("precise")
    expect(page.locator(".rs-plot")).to_have_count(4)
    assert len(endpoint.seen) - len({seen.text for seen in endpoint.seen}) == 1, "only the call that was cut"
    button(page, "Side by side").click()
    expect(page.locator(".rs-beside p")).to_have_text(["A vague answer.", "A precise answer."])

    button(page, "Override").click()
    page.get_by_label("Your answer").fill("A kind answer.")
    page.get_by_label("Note").fill("Tone")
    button(page, "Save override").click()
    expect(page.locator(".rs-page ins")).to_have_text("kind")
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_text("Overridden")).to_be_visible()
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".rs-page ins")).to_have_text("kind")
    assert get_run(run_id).review.note == "Tone"
    button(page, "Approve").click()
    expect(action(page, "Approve")).to_be_disabled()
    assert (len(get_run(run_id).decisions), get_run(run_id).final_answer) == (2, "A kind answer.")

    endpoint.scores["Mine."] = 3
    button(page, "Override").click()
    page.get_by_label("Your answer").fill("Mine.")
    page.get_by_label("Note").fill("Count to three.")
    button(page, "Revise again").click()
    expect(page.locator(".rs-paper")).to_contain_text("Draft 4 passes")
    assert [draft.text for draft in get_run(list_runs()[0].id).drafts[2:]] == ["Mine.", "A third answer."]
    assert "Count to three." in endpoint.written[-1].text
    settled(page)
    page.get_by_role("link", name="Compare with it").click()
    expect(page.locator(".rs-viewer")).to_have_count(2)
    expect(page.get_by_text("4, 2 inherited")).to_be_visible()


def test_stop_keeps_what_is_done_and_a_new_question_starts_afresh(endpoint, app, page):
    endpoint.drafts = [Held("Half")]
    page = page.context.new_page()  # the script would stay in the shared tab
    page.add_init_script(KEEP_UPDATES)
    page.goto(app.start().url)
    type_in(page.get_by_label("Question", exact=True), "Why?")
    type_in(page.get_by_label("Start from my answer"), "A vague answer.")
    button(page, "Reflect").click()
    expect(page.locator(".rs-page")).to_contain_text("Half")
    button(page, "Stop").click()
    expect(page.locator(".rs-headline")).to_contain_text("the run was stopped")
    expect(action(page, "Override")).to_be_visible()
    assert page.evaluate("repeats.toReversed().map((repeat) => repeat()).length") > 2
    assert page.locator(".rs-page").inner_text().strip() == "A vague answer.", "a late update undoes nothing"
    button(page, "Reject").click()
    expect(page.get_by_text("Rejected")).to_be_visible()
    assert (list_runs()[0].stop_reason, len(endpoint.judged)) == ("cancelled", 1)
    button(page, "New question").click()
    expect(page.get_by_label("Start from my answer")).to_have_value("")


def test_text_stays_text_on_a_phone(endpoint, app, page):
    picture = f"![x]({endpoint.url}/x.png) <img src='{endpoint.url}/y.png'>"
    hostile = f"{picture} <b id=evil>:green-badge[Approved]</b> $x^2$ **bold** " + "w" * 300
    endpoint.drafts = [hostile]
    run = reflect(hostile, critics=[{"aspects": ["<b id=evil>x</b>"]}])
    page, requests = page.context.new_page(), []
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
