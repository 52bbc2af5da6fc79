"""Makes the manual's pictures from the real app.

python -m benchmarks.pictures docs/pictures [SCENE ...]

The scenes `run` and `playground` ask the built-in model, which takes minutes. The others show recordings.
The tutorials' prompts and files are read from their pages.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.screen import CHROMIUM
from tests.support.app import ROOT, App
from tests.support.browser import action, button, settled, type_in

QUESTION = "My teammate keeps interrupting me in meetings. What should I do?"
_MODEL_MS = 600_000
_MOST_FRAMES, _FRAME_MS, _HELD_MS = 36, 450, 2500


def _screen(page: Page) -> Image.Image:
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def _still(page: Page) -> Image.Image:
    settled(page)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    return _screen(page)


def _few_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(256, Image.Quantize.FASTOCTREE)


def _save(page: Page, path: Path) -> None:
    _few_colours(_still(page)).save(path, optimize=True)


def _tutorial(name: str) -> tuple[str, list[str]]:
    """Its text, and its blocks to copy."""
    text = (ROOT / f"docs/tutorials/{name}.md").read_text(encoding="utf-8")
    return text, re.findall(r"^```text\n(.*?)\n```", text, re.S | re.M)


def _import_recording(name: str) -> str:
    code = (
        "from reflection.service.runs import examples, transfer;"
        f"print(transfer.import_run(examples.recording({name!r}).runs[0])[0].id)"
    )
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def run(page: Page, url: str, folder: Path) -> None:
    page.set_viewport_size({"width": 1100, "height": 720})
    page.goto(url)
    type_in(page.get_by_label("Question", exact=True), QUESTION)
    button(page, "Reflect").scroll_into_view_if_needed()
    asked, working = _still(page), []
    button(page, "Reflect").click()
    button(page, "Stop").wait_for()
    while not action(page, "Reject").is_visible():
        working.append(_screen(page))
        page.wait_for_timeout(2000)
    working = working[:: len(working) // _MOST_FRAMES + 1]
    first, *rest = map(_few_colours, [asked, *working, _still(page)])
    durations = [_HELD_MS, *[_FRAME_MS] * len(working), 3 * _HELD_MS]
    first.save(folder / "run.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def viewer(page: Page, url: str, folder: Path) -> None:
    page.set_viewport_size({"width": 1280, "height": 920})
    page.goto(f"{url}/?run={_import_recording('guide')}")
    page.locator(".rs-note").first.wait_for()
    _save(page, folder / "viewer.png")


def present(page: Page, url: str, folder: Path) -> None:
    page.goto(url)
    button(page, "Reflect").wait_for()
    _save(page, folder / "start.png")
    page.get_by_role("button", name="More recordings").click()
    page.get_by_role("link", name="Support reply").click()
    page.set_viewport_size({"width": 1280, "height": 640})
    button(page, "Present").click()
    while not page.locator("[data-part=ending]").is_visible():
        page.keyboard.press("ArrowRight")
    _save(page, folder / "present.png")


def playground(page: Page, url: str, folder: Path) -> None:
    text, prompts = _tutorial("tune-a-prompt")
    drafts = re.findall(r"^\| (.*) \| (.*) \| (up|down) \|$", text, re.M)
    page.goto(f"{url}/prompts")
    button(page, "Unpin").click()
    for question, draft, thumb in drafts:
        settled(page)
        button(page, "Pin drafts").click()
        page.get_by_role("textbox", name="Question", exact=True).fill(question)
        page.get_by_role("textbox", name="Draft", exact=True).fill(draft)
        button(page, "Pin it").click()
        row = page.get_by_role("row").filter(has_text=draft)
        label = row.get_by_label("A good draft" if thumb == "up" else "A bad draft")
        label.click()
        expect(label).to_have_attribute("aria-pressed", "true")
    page.get_by_role("row").get_by_text(drafts[0][1]).click()
    box = page.get_by_label("Critique prompt")
    for number, (prompt, name) in enumerate(zip(prompts, ("attempt", "playground"), strict=True), 1):
        box.fill(prompt)
        box.press("Control+Enter")
        page.locator(f".st-key-again-{number}").wait_for(timeout=_MODEL_MS)
        _save(page, folder / f"{name}.png")


def upload(page: Page, url: str, folder: Path) -> None:
    _, (rows,) = _tutorial("review-your-bot")
    page.goto(f"{url}/review?view=Upload")
    page.locator("input[type=file]").set_input_files(
        {"name": "answers.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    page.get_by_role("combobox", name="Recipe").click()
    page.get_by_role("option", name="grounded").click()
    page.get_by_text("Only judge the existing answers").click()
    _save(page, folder / "upload.png")


def desk(page: Page, url: str, folder: Path) -> None:
    page.goto(f"{url}/review?run={_import_recording('help')}")
    page.locator(".rs-steps [data-step='1']").click()
    _save(page, folder / "desk.png")


SCENES: dict[str, Callable[[Page, str, Path], None]] = {
    scene.__name__: scene for scene in (present, viewer, upload, desk, playground, run)
}


@contextmanager
def fresh_app() -> Iterator[str]:
    """The app on an empty data folder, as a new user finds it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["REFLECTION_HOME"] = home
        app = App(Path(home, "app.log")).start()
        try:
            yield app.url
        finally:
            app.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", help=f"by default all: {', '.join(SCENES)}")
    given = parser.parse_args()
    if unknown := set(given.scenes) - set(SCENES):
        parser.error(f"no such scene: {', '.join(sorted(unknown))}")
    given.folder.mkdir(exist_ok=True)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "REFLECTION_")) and name != "REFLECTION_CACHE":
            del os.environ[name]
    os.environ["LOGNAME"] = "Reviewer"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        for name in given.scenes or SCENES:
            with fresh_app() as url, browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                SCENES[name](page, url, given.folder)


if __name__ == "__main__":
    main()
