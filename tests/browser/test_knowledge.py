"""From an uploaded document to a cited passage, in Chromium."""

from playwright.sync_api import expect

from reflection import get_run
from tests.support.browser import button, type_in
from tests.support.screen import Screen
from tests.support.scripted import wait_until


def test_upload_ask_and_see_the_cited_passage(endpoint, app, page, tmp_path):
    (tmp_path / "policy.txt").write_bytes("개봉한 헤드폰은 14일 이내에 반품할 수 있습니다.".encode("cp949"))
    endpoint.drafts = ["30일 이내에 반품하세요.", "14일 이내에 반품하세요."]
    endpoint.judge = lambda seen: {
        "1": {"passage": 1, "status": "supported" if "14" in seen.draft else "contradicted"}
    }
    page.goto(app.start().url + "/knowledge")
    type_in(page.get_by_label("Collection name"), "shop")
    button(page, "Create").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "policy.txt")
    expect(page.get_by_text("Added 1 file")).to_be_visible()
    form = Screen("reflect").set("Question", "헤드폰을 반품할 수 있나요?").set("Critics", ["grounding"])
    run_id = form.set("Documents and data", ["shop"]).click("Reflect").address["run"]
    wait_until(lambda: get_run(run_id).stop_reason)
    page.goto(f"{app.url}/?run={run_id}")
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    cited = page.locator(".rs-note", has_text="Contradicts policy.txt").locator(".rs-passage").first
    expect(cited).to_contain_text("policy.txt, passage 1")
    expect(cited).to_contain_text("14일 이내에 반품할 수")
