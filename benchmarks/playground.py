"""From Ctrl+Enter in the playground to the critique's first words, beyond the time that the model takes."""

import os
import tempfile
from contextlib import ExitStack
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import slow_endpoint
from benchmarks.screen import CHROMIUM, MODEL_SECONDS, app

TRIES = 9
# Timed inside the page. The attempt's own heading tells its critique from the one before.
_KEY_TO_WORDS = """(box, number) => new Promise(done => {
    const began = performance.now();
    box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true}));
    const text = (selector) => document.querySelector(selector)?.textContent ?? "";
    let cleared = false;
    const look = () => {
        const hasWords = text(".rs-viewer").includes("Some words follow");
        cleared ||= !hasWords;
        if (cleared && hasWords && text(".rs-attempt b") === `Attempt ${number}`) done((performance.now() - began) / 1000);
        else requestAnimationFrame(look);
    };
    look();
})"""


def main() -> None:
    with ExitStack() as stack:
        os.environ["REFLECTION_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(app(stack.enter_context(slow_endpoint.running(MODEL_SECONDS))))
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu"]
        )
        page, added = browser.new_page(), []
        page.goto(f"{url}/prompts")
        box = page.get_by_label("Critique prompt")
        for number in range(1, TRIES + 2):
            box.fill(f"Try {number}. {{question}} {{response}} Say APPROVED if it is fine.")
            page.wait_for_timeout(1000)
            added.append(box.evaluate(_KEY_TO_WORDS, number) - MODEL_SECONDS)
            page.get_by_role("button", name="Judge again").wait_for()
        browser.close()
    first, *later = added
    print(
        f"Ctrl+Enter to a critique's first words, beyond the model's delay: {median(later):.2f} s, "
        f"{median(later) / MODEL_SECONDS:.1f} times that delay; "
        f"at worst {max(later):.2f} s, and {first:.2f} s on the app's first call"
    )


if __name__ == "__main__":
    main()
