"""A page file that is served without the app shows nothing."""

from playwright.sync_api import expect

from tests.support.app import ROOT
from tests.support.browser import gone


def test_every_page_begins_with_the_guard():
    for path in (ROOT / "pages").glob("*.py"):
        assert "\n\nframe.require_app()\n" in path.read_text(encoding="utf-8"), path


def test_a_page_served_on_its_own_is_refused(app, page):
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"]
    page.goto(app.start(["streamlit", "run", ROOT / "pages" / "runs.py", *flags]).url)
    expect(page.get_by_text("This file is one page of the app")).to_be_visible()
    gone(page.get_by_role("heading", name="Runs"))
