"""From an uploaded document to a cited passage, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import button, gone, settled, type_in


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
    page.get_by_role("link", name="Reflect").click()
    type_in(page.get_by_label("Question", exact=True), "헤드폰을 반품할 수 있나요?")
    for critic in ("My documents", "One critic"):
        settled(page)
        page.get_by_test_id("stButtonGroup").get_by_text(critic).click()
    documents = page.get_by_role("combobox", name="Documents and data")
    expect(documents).to_be_visible()
    settled(page)
    documents.click()
    page.get_by_role("option", name="shop").click()
    page.keyboard.press("Escape")
    gone(page.get_by_role("listbox"))
    button(page, "Reflect").click()
    expect(page.locator(".rs-headline")).to_contain_text("in 1 revision")
    cited = page.locator(".rs-note", has_text="Contradicts policy.txt").locator(".rs-passage").first
    expect(cited).to_contain_text("policy.txt, passage 1")
    expect(cited).to_contain_text("14일 이내에 반품할 수")
