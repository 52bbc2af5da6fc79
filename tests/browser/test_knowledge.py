"""The Knowledge page, in Chromium, against the real app."""

from playwright.sync_api import expect

from reflection.service.knowledge import collections
from tests.support.browser import button, settled, type_in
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
        "prices.md": b"Cena: 5 z\xb3. ![](fees.png)",
        "scan.pdf": pdf([""]),
        "*sales*.csv": b"item,sold\nheadphones,3\n",
    }
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files.items()
        ]
    )
    expect(page.locator(".rs-notice")).to_contain_text(["Added 3 files", "scan.pdf has no text", "Not read"])
    expect(page.locator(".rs-row b:visible")).to_have_text(["*sales*.csv", "policy.pdf", "prices.md"])

    button(page, "Read as .+").last.click()
    for encoding, shown in (("utf-8", "prices.md is not in utf-8"), ("windows-1250", "Read as windows-1250")):
        box = page.get_by_role("combobox", name="the file's encoding")
        expect(box).to_be_visible()
        settled(page)
        box.click()
        box.fill(encoding)
        page.get_by_role("option", name=encoding, exact=True).click()
        button(page, "Read again").click()
        expect(page.get_by_text(shown).first).to_be_visible()
    page.reload()
    expect(page.get_by_text("Not read: 1 image.")).to_be_visible()
    type_in(page.get_by_label("Try a search"), "cena")
    expect(page.locator(".rs-found .rs-text")).to_have_text("Cena: 5 zł.")
    button(page, "Remove").last.click()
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
