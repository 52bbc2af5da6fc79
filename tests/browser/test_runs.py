"""The run history in Chromium: exports, import and deletion."""

from playwright.sync_api import expect

from reflection import Recipe, reflect
from reflection.service.runs import background
from reflection.service.runs.history import count_runs, get_run
from reflection.service.runs.start import new_run
from reflection.service.runs.transfer import export_run
from tests.support.browser import button, gone, menu
from tests.support.scripted import Held


def test_export_delete_import_and_delete_a_running_run(endpoint, app, page, tmp_path):
    run = reflect("Why?")
    page.goto(f"{app.start().url}/?run={run.id}")
    dialog = menu(page, "Export")
    for label, form in (("HTML report", "html"), ("Markdown", "md"), ("JSON", "json")):
        with page.expect_download() as download:
            button(dialog, label).click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        assert file.read_text(encoding="utf-8") == export_run(get_run(run.id), form)
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Escape")
    gone(dialog)
    button(menu(page, "Delete"), "Keep it").click()
    gone(dialog)
    assert count_runs() == 1
    button(menu(page, "Delete"), "Delete for good").click()
    expect(page.get_by_text("No runs yet")).to_be_visible()

    button(page, "Import").click()
    dialog.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    assert get_run(run.id).events == run.events

    endpoint.drafts = [Held("Half")]
    page.goto(f"{app.url}/?run={background.launch(new_run('How?', Recipe()))}")
    expect(page.locator(".rs-page")).to_contain_text("Half")
    dialog = menu(page, "Delete")
    expect(dialog).to_contain_text("It is stopped first.")
    page.wait_for_timeout(600)  # the dialog must outlive some polls
    button(dialog, "Delete for good").click()
    expect(page.get_by_text("The run was stopped and deleted.")).to_be_visible()
    gone(dialog)
    assert count_runs() == 1


def test_the_report_works_offline_and_its_text_stays_text(endpoint, page, cli, tmp_path):
    hostile = "</script></title><b id=evil>x</b><!--<script>"
    picture = f"![x]({endpoint.url}/x.png) <img src='{endpoint.url}/y.png'>"
    endpoint.drafts[1] = f"A precise answer. {hostile} {picture}"
    run = reflect(hostile, critics=[{"aspects": ["</script><b id=evil>"]}])
    file = tmp_path / "report.html"
    file.write_text(cli("export", run.id, "--format", "html")[1], encoding="utf-8")
    requests, faults = [], []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(file.as_uri())
    expect(page.locator(".rs-aspect > span[title]")).to_have_text("</script><b id=evil>")
    expect(page.locator(".rs-plot button")).to_have_count(2)
    expect(page.locator(".rs-page del")).to_contain_text("vague")
    expect(page.locator(".rs-question")).to_have_text([hostile])
    expect(page.locator("#evil, img")).to_have_count(0)
    for scheme, colour in (("light", "rgb(252, 252, 254)"), ("dark", "rgb(16, 18, 27)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", colour)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert (requests, faults) == ([file.as_uri()], [])
