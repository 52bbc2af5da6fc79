"""Makes the manual's pictures from the real app, on the recorded runs.

python -m benchmarks.pictures docs/pictures
"""

import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks import screen, slow_endpoint
from reflection.service.runs import examples, transfer

_MILLISECONDS = 3000


def _picture(page: Page) -> Image.Image:
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(600)
    return Image.open(BytesIO(page.screenshot())).convert("RGB").quantize(128)


def _replay(page: Page, path: Path) -> None:
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Present").click()
    frames = [_picture(page)]
    while not page.locator("[data-part=ending]").is_visible():
        page.keyboard.press("ArrowRight")
        frames.append(_picture(page))
    durations = [_MILLISECONDS] * (len(frames) - 1) + [2 * _MILLISECONDS]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, slow_endpoint.running(0) as unused:
        os.environ["REFLECTION_HOME"] = home
        long, doubtful = (
            transfer.import_run(examples.recording(name).runs[0])[0] for name in ("guide", "help")
        )
        with screen.app(unused) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=screen.CHROMIUM)
            page = browser.new_page(viewport={"width": 1200, "height": 560})
            page.goto(f"{url}/?recording={examples.recorded()[0].name}")
            _replay(page, folder / "replay.gif")
            page.set_viewport_size({"width": 1280, "height": 860})
            for name, address in {"viewer": f"/?run={long.id}", "desk": f"/review?run={doubtful.id}"}.items():
                page.goto(url + address)
                page.locator(".rs-note").first.wait_for()
                _picture(page).save(folder / f"{name}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
