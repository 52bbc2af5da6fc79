import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import skip_stale_copies

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def browser():
    """One for this folder, and no longer: Playwright keeps an event loop running, which `asyncio.run` refuses."""
    expect.set_options(timeout=30_000)
    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        skip_stale_copies(patch)
        yield playwright.chromium.launch(executable_path=on_path, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000}, reduced_motion="reduce")
    yield context.new_page()
    context.close()
