"""A page file that is served without the app shows nothing."""

import subprocess
import sys
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.support.app import ROOT, free_port
from tests.support.browser import gone
from tests.support.scripted import wait_until


def test_every_page_begins_with_the_guard():
    for path in (ROOT / "pages").glob("*.py"):
        assert "\n\nframe.require_app()\n" in path.read_text(encoding="utf-8"), path


def test_a_page_served_on_its_own_is_refused(page):
    port = free_port()
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "pages" / "runs.py", *flags]

    def opened():
        with suppress(Error):
            return page.goto(f"http://127.0.0.1:{port}")

    with subprocess.Popen([*command, "--browser.gatherUsageStats=false"]) as server:
        try:
            wait_until(opened)
            expect(page.get_by_text("This file is one page of the app")).to_be_visible()
            gone(page.get_by_role("heading", name="Runs"))
        finally:
            server.kill()
