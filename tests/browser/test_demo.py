"""Evidence and the recorded demo, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import button, gone, settled, type_in


def test_a_recording_opens_before_any_download_and_steps_by_keyboard(app, page, monkeypatch, tmp_path):
    monkeypatch.setenv("REFLECTION_CACHE", str(tmp_path / "no-models"))
    page.goto(app.start().url)
    expect(page.get_by_text("downloads 5.1 GB")).to_be_visible()
    button(page, "Watch a recorded run").click()
    expect(page.get_by_text("A real run of SmolLM2-1.7B-Instruct, unedited, picked from")).to_be_visible()
    caption, points = page.locator(".rs-caption"), page.locator(".scatterlayer .point")
    for step in (2, 3):
        expect(page.get_by_role("button", name="Next")).to_be_enabled()
        settled(page)
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text(f"Step {step} of 6")).to_be_visible()
    expect(caption).to_contain_text("Draft 1 falls short")
    expect(points).to_have_count(3)
    settled(page)
    page.keyboard.press("ArrowLeft")
    expect(caption).to_contain_text("without having seen the documents")
    button(page, "Play").click()
    expect(page.locator("ins").first).to_have_text("14")
    expect(points).to_have_count(6)
    assert not list((tmp_path / "no-models").rglob("*.*"))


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
    page.get_by_text("Grounding", exact=True).first.click()
    documents = page.get_by_role("combobox", name="Documents and data")
    expect(documents).to_be_visible()
    settled(page)
    page.get_by_text("Critique", exact=True).first.click()
    gone(page.get_by_text("One judge rates accuracy"))
    documents.click()
    page.get_by_role("option", name="shop").click()
    page.keyboard.press("Escape")
    gone(page.get_by_role("listbox"))
    button(page, "Reflect").click()
    expect(page.locator(".rs-headline")).to_contain_text("Draft 2 passed")
    cited = page.locator(".rs-finding", has_text="contradicted").locator(".rs-passage")
    expect(cited).to_contain_text("policy.txt, passage 1")
    expect(cited).to_contain_text("14일 이내에 반품할 수")
