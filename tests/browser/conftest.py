import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import skip_stale_copies

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_WINDOW = {"viewport": {"width": 1280, "height": 1000}, "reduced_motion": "reduce"}
_FLAGS = ["--disable-gpu", "--js-flags=--max-opt=1"]  # no page lives long enough to repay V8's optimiser
_PATIENCE_MS = 60_000
# Last of the listeners, as the app's own store what was typed.
_FORGET_ON_LEAVING = "addEventListener('pagehide', () => sessionStorage.clear())"


@pytest.fixture(scope="package")
def browser():
    """One for this folder, and no longer: Playwright keeps an event loop running, which `asyncio.run` refuses."""
    expect.set_options(timeout=_PATIENCE_MS)
    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        skip_stale_copies(patch)
        yield playwright.chromium.launch(executable_path=on_path, args=_FLAGS)


@pytest.fixture(scope="package")
def _warm_context(browser):
    context = browser.new_context(**_WINDOW)
    context.set_default_timeout(_PATIENCE_MS)
    return context


@pytest.fixture
def page(request, browser, _warm_context):
    """Tests of the app share a tab, which has Streamlit's scripts compiled, and no cookie or stored text."""
    if "app" not in request.fixturenames:
        with browser.new_context(**_WINDOW) as context:
            yield context.new_page()
        return
    origin = request.getfixturevalue("app").url
    page = next(iter(_warm_context.pages), None) or _warm_context.new_page()
    _warm_context.clear_cookies()
    _warm_context.set_offline(False)
    page.set_viewport_size(_WINDOW["viewport"])
    stored = {"origin": origin, "storageTypes": "local_storage"}
    _warm_context.new_cdp_session(page).send("Storage.clearDataForOrigin", stored)
    yield page
    for other in _warm_context.pages[1:]:
        other.close()
    if page.url.startswith(origin):
        page.evaluate(_FORGET_ON_LEAVING)
        page.goto("about:blank")
    else:
        page.close()
