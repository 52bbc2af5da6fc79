"""The Experiments page, in Chromium, against the real app."""

import csv

from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.scripted import Held
from tests.support.sums import RIGHT, WRONG, is_revision, number


def test_upload_cancel_resume_label_export_and_open_a_run(endpoint, app, page):
    held = Held("It is", " 4242.")
    endpoint.writer = lambda seen: (held if number(seen) == 10 else RIGHT) if is_revision(seen) else WRONG
    endpoint.scores = {WRONG: 2}
    page.goto(app.start().url + "/experiments")
    expect(page.locator(".rs-numbers")).to_contain_text("Fresh drafts, no feedback")
    page.get_by_text("A recorded experiment").click()
    expect(page.locator(".rs-numbers")).to_be_hidden()
    lines = ["시험 문제", "", "본문;정답", *(f"<b>합계</b> sum {n};4242" for n in range(1, 11))]
    page.locator("input[type=file]").set_input_files(
        {"name": "문제.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode("cp949")}
    )
    expect(page.get_by_role("cell", name="<b>합계</b> sum 1", exact=True)).to_be_visible()
    for encoding, said in (("utf-8", "문제.csv is not in utf-8"), ("cp949", "read as cp949")):
        page.get_by_role("combobox", name="Encoding").click()
        page.get_by_role("combobox", name="Encoding").fill(encoding)
        page.get_by_role("option", name=encoding, exact=True).click()
        expect(page.get_by_text(said)).to_be_visible()
    page.get_by_role("combobox", name="Question column").click()
    page.get_by_role("option", name="본문").click()
    expect(
        page.get_by_text("10 rows, answered in 3 ways. If every row takes every draft, roughly: 100 calls")
    ).to_be_visible()
    expect(page.get_by_text("“본문” is the question; “정답” is the expected answer.")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_text("9 of 10 rows ·")).to_be_visible()

    button(page, "Cancel").click()
    page.get_by_text("Resume", exact=True).click()
    held.release.set()
    button(page, "Go on").click()
    expect(page.locator(".rs-headline")).to_contain_text("Helps: +100 points")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)

    page.get_by_text("Label blind").click()
    for count in ("1 label.", "2 labels."):
        button(page, "Good").click()
        expect(page.get_by_text(f"You have given {count}")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [line["label"] for line in csv.DictReader(file)][:4] == ["good", "good", "good", ""]

    page.get_by_text("Rows", exact=True).click()
    with page.expect_popup() as opened:
        page.locator(".rs-cell").nth(2).click()
    expect(opened.value.locator(".rs-viewer")).to_contain_text("4242")
