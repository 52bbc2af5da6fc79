"""Working the app in Chromium."""

import re

from playwright.sync_api import Locator, Page, expect


def skip_stale_copies(patch):
    """In mid-redraw Streamlit shows an old copy of an element beside the new one, and marks it as stale.

    Locators leave those copies out, so a real duplicate still fails. To assert an absence, use `gone`.
    """

    def fresh(find):
        def locator(page, *arguments, **options):
            return find(page, *arguments, **options).locator(
                "xpath=self::*[not(ancestor::*[@data-stale='true'])]"
            )

        return locator

    for name in ("locator", "get_by_text", "get_by_label", "get_by_role", "get_by_placeholder"):
        patch.setattr(Page, name, fresh(getattr(Page, name)))


def gone(locator):
    """Absent once the redraw is over, and not only stale during it."""
    expect(locator).to_have_count(0)
    settled(locator.page)
    expect(locator).to_have_count(0)


def button(page: Page | Locator, name: str) -> Locator:
    return page.get_by_role("button", name=re.compile(rf"(^|\s){name}$"))


def type_in(field: Locator, text: str) -> None:
    field.fill(text)
    field.blur()


def settled(page: Page) -> None:
    """Wait until the page has finished its redraw."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def ask(page, app, question="Why is the sky blue?"):
    page.goto(app.url)
    type_in(page.get_by_label("Question", exact=True), question)
    button(page, "Reflect").click()
    page.wait_for_url(re.compile("run="))
    return page.url.split("run=")[1]


def action(page: Page, name: str) -> Locator:
    """There is one decision bar in a page at any time, so this never finds a stale copy."""
    return page.locator(".rs-decision").get_by_role("button", name=name, exact=True)


def told(page):
    return page.locator(".rs-decision").get_by_role("alert")


def press(page, key):
    """Keys decide nothing until the run has been on the screen for a moment, and the last key is answered."""
    page.wait_for_function("window.reflectionViewers?.get('decision')?.decision.keys.isReady")
    page.keyboard.press(key)


def on_screen(page, question):
    expect(page.locator(".rs-question")).to_have_text([question])  # a list waits out a stale copy
    expect(page.locator(".rs-asked")).to_have_text(question)
    settled(page)


def menu(page, choice):
    page.get_by_test_id("stMenuButton").get_by_role("button").click()
    page.get_by_role("menuitem", name=choice).click()
    return page.get_by_role("dialog")
