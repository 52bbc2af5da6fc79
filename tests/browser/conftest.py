import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import skip_stale_copies

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_WINDOW = {"viewport": {"width": 1280, "height": 1000}, "reduced_motion": "reduce"}
_PATIENCE_MS = 60_000


@pytest.fixture(scope="package")
def browser():
    """One for this folder, and no longer: Playwright keeps an event loop running, which `asyncio.run` refuses."""
    expect.set_options(timeout=_PATIENCE_MS)
    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        skip_stale_copies(patch)
        yield playwright.chromium.launch(executable_path=on_path, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def _warm_context(browser):
    context = browser.new_context(**_WINDOW)
    context.set_default_timeout(_PATIENCE_MS)
    return context


@pytest.fixture
def page(request, browser, _warm_context):
    """Tests of the app share the browser's cache of files, and no cookie or stored text."""
    if "app" not in request.fixturenames:
        with browser.new_context(**_WINDOW) as context:
            yield context.new_page()
        return
    origin, page = request.getfixturevalue("app").url, _warm_context.new_page()
    _warm_context.clear_cookies()
    _warm_context.set_offline(False)
    stored = {"origin": origin, "storageTypes": "local_storage"}
    _warm_context.new_cdp_session(page).send("Storage.clearDataForOrigin", stored)
    yield page
    for tab in _warm_context.pages:
        tab.close()
