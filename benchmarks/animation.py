"""Makes the README's animation from the first recording's slides.

python -m benchmarks.animation docs/run.gif
"""

import os
import sys
import tempfile
from io import BytesIO

from PIL import Image
from playwright.sync_api import sync_playwright
from reflection.render.run.slides import slides

from benchmarks import screen, slow_endpoint
from reflection.service.runs import examples

_MILLISECONDS = 3000


def main(path: str) -> None:
    kept, frames = examples.recording(examples.recorded()[0].name), []
    with tempfile.TemporaryDirectory() as home, slow_endpoint.running(0) as unused:
        os.environ["REFLECTION_HOME"] = home
        with screen.app(unused) as url, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=screen.CHROMIUM)
            page = browser.new_page(viewport={"width": 1200, "height": 640})
            for step in range(1, len(slides(kept.runs[0])) + 1):
                page.goto(f"{url}/?recording={kept.example.name}&step={step}")
                page.get_by_role("button", name="Close").wait_for()
                page.wait_for_load_state("networkidle")
                frames.append(Image.open(BytesIO(page.screenshot())).convert("RGB").quantize(128))
    durations = [_MILLISECONDS] * (len(frames) - 1) + [2 * _MILLISECONDS]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main(sys.argv[1])
