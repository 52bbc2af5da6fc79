"""The Experiments page, in Chromium, against the real app."""

import csv

from playwright.sync_api import expect

from reflection import get_run
from tests.support.browser import button
from tests.support.scripted import Held
from tests.support.sums import RIGHT, WRONG, is_revision, number


def test_upload_cancel_resume_label_export_and_open_a_run(endpoint, app, page):
    held = Held("It is", " 4242.")
    endpoint.writer = lambda seen: (held if number(seen) == 10 else RIGHT) if is_revision(seen) else WRONG
    endpoint.scores = {WRONG: 2}
    page.goto(app.start().url + "/experiments")
    page.get_by_text("A recorded experiment").click()
    expect(page.locator(".rs-numbers")).to_be_hidden()
    lines = ["question,expected", *(f"What is sum {n}?,4242" for n in range(1, 11))]
    page.locator("input[type=file]").set_input_files(
        {"name": "sums.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    )
    button(page, "Start").click()
    expect(page.get_by_text("9 of 10 rows ·")).to_be_visible()

    button(page, "Cancel").click()
    page.get_by_text("Resume", exact=True).click()
    held.release.set()
    button(page, "Go on").click()
    expect(page.locator(".rs-headline")).to_contain_text("Helps: +100 points")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)

    page.get_by_text("Label blind").click()
    button(page, "Good").click()
    expect(page.get_by_text("You have given 1 label.")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [line["label"] for line in csv.DictReader(file)].count("good") in (1, 2)

    page.get_by_text("Rows", exact=True).click()
    with page.expect_popup() as opened:
        page.locator(".rs-cell").nth(2).click()
    assert "4242" in get_run(opened.value.url.partition("run=")[2]).output
