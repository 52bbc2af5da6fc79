"""Working the app in Chromium."""

import re

from playwright.sync_api import Page, expect


def skip_stale_copies(patch):
    """In mid-redraw Streamlit shows an old copy of an element beside the new one, and marks it as stale.

    Locators leave those copies out, so a real duplicate still fails. To assert an absence, use `gone`.
    """
    any_element = Page.locator

    def fresh(find):
        def locator(page, *arguments, **options):
            return find(page, *arguments, **options).and_(any_element(page, ":not([data-stale=true] *)"))

        return locator

    for name in ("locator", "get_by_text", "get_by_label", "get_by_role", "get_by_placeholder"):
        patch.setattr(Page, name, fresh(getattr(Page, name)))


def gone(locator):
    """Absent once the redraw is over, and not only stale during it."""
    expect(locator).to_have_count(0)
    settled(locator.page)
    expect(locator).to_have_count(0)


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"(^|\s){name}$"))


def type_in(field, text):
    field.fill(text)
    field.blur()


def settled(page):
    """Wait until the page has finished its redraw."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def ask(page, app, question="Why is the sky blue?"):
    page.goto(app.url)
    type_in(page.get_by_label("Question", exact=True), question)
    button(page, "Reflect").click()
    page.wait_for_url(re.compile("run="))
    return page.url.split("run=")[1]
