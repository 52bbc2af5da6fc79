"""The Knowledge page, in Chromium, against the real app."""

from playwright.sync_api import expect

from reflection.service.knowledge import collections
from tests.support.browser import button, type_in
from tests.support.sample_files import pdf

MARKUP = ":red[**Shop**] <i>"


def create(page, name):
    type_in(page.get_by_label("Collection name"), name)
    button(page, "Create").click()


def test_create_upload_search_remove_and_delete(app, page):
    page.goto(app.start().url + "/knowledge")
    button(page, "Create").click()
    expect(page.get_by_role("alert")).to_contain_text("A collection needs a name")
    create(page, MARKUP)
    files = {
        "policy.pdf": pdf(["Parcels ship free.", "Returns of <b>headphones</b> take **14** days."]),
        "scan.pdf": pdf([""]),
        "*sales*.csv": b"item,sold\nheadphones,3\n",
    }
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files.items()
        ]
    )
    expect(page.locator(".rs-notice")).to_contain_text(["Added 2 files", "scan.pdf has no text"])
    expect(page.locator(".rs-row b:visible")).to_have_text(["*sales*.csv", "policy.pdf"])

    type_in(page.get_by_label("Try a search"), "returning headphones")
    expect(page.locator(".rs-found .rs-small")).to_have_text("policy.pdf, page 2, passage 2")
    expect(page.locator(".rs-found .rs-text")).to_have_text("Returns of <b>headphones</b> take **14** days.")
    type_in(page.get_by_label("Try a search"), "weather")
    expect(page.get_by_text("No passage has these words")).to_be_visible()
    button(page, "Remove").first.click()
    expect(page.locator(".rs-row b:visible")).to_have_text(["policy.pdf"])

    page.get_by_text("New collection").click()
    create(page, "Manuals")
    expect(page.get_by_text("Add a document, then see here")).to_be_visible()
    page.get_by_text("Delete", exact=True).click()
    button(page, "Delete collection").click()
    expect(page.locator(".rs-row b:visible")).to_have_text(["policy.pdf"])
    assert collections.collection_names() == [MARKUP]
