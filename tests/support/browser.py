"""Working the app in Chromium."""

import re

from playwright.sync_api import expect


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
