"""What a person waits for in Chromium, each beside the time that the same app takes to open its Runs page."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from random import Random
from statistics import median
from urllib.request import urlopen

from playwright.sync_api import Locator, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks import slow_endpoint
from tests.support.long_answer import FIRST

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
MODEL_SECONDS = 0.3
TRIES, WATCHERS, WATCH_SECONDS = 5, 20, 10


@contextmanager
def app(endpoint: str) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        "OPENAI_BASE_URL": endpoint,
        "REFLECTION_MODEL": "scripted",
        "STREAMLIT_SERVER_HEADLESS": "true",
    }
    command = [sys.executable, "-m", "reflection", "ui", "--port", str(port)]
    with subprocess.Popen(command, env={**os.environ, **settings}, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(300):
                with suppress(OSError):
                    urlopen(f"http://127.0.0.1:{port}/_stcore/health", timeout=5)
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _time_to_see(target: Locator, text: str) -> float:
    """Timed inside the page, from the click until the frame that has the text is painted."""
    script = """(element, text) => new Promise(done => {
        const began = performance.now();
        element.click();
        const look = () => document.body.textContent.includes(text)
            ? setTimeout(() => done((performance.now() - began) / 1000)) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    })"""
    target.first.wait_for()
    target.page.wait_for_timeout(1500)
    return float(target.first.evaluate(script, text))


def _long_drafts() -> Callable[..., str]:
    """A writer of 600 words with a table, code and maths, which changes three words each time. No text recurs."""
    chance, words = Random(), FIRST.split(" ")

    def write(*_: object) -> str:
        for place in chance.sample([at for at, word in enumerate(words) if word.isalpha()], 3):
            words[place] += chance.choice("aeiou")
        return " ".join(words) + "\n\nDraft."

    return write


def _watch(url: str, run_id: str, gaps: list[float], errors: list[str]) -> None:
    """A viewer that speaks Streamlit's protocol: twenty browsers would measure the machine, not the app."""
    rerun = BackMsg()
    rerun.rerun_script.query_string = f"run={run_id}"
    with connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None) as line:
        ended, interval, last = time.monotonic() + WATCH_SECONDS, 0.0, None
        while time.monotonic() < ended:
            asked = time.monotonic()
            line.send(rerun.SerializeToString())
            message = ForwardMsg()
            while message.WhichOneof("type") != "script_finished":
                message.ParseFromString(line.recv(60, decode=False))
                if message.HasField("auto_rerun"):
                    rerun.rerun_script.fragment_id, interval = (
                        message.auto_rerun.fragment_id,
                        message.auto_rerun.interval,
                    )
                if message.HasField("navigation"):
                    rerun.rerun_script.page_script_hash = message.navigation.page_script_hash
                if message.delta.new_element.HasField("exception"):
                    errors.append(run_id)
            gaps += [] if last is None else [time.monotonic() - last]
            last = time.monotonic()
            time.sleep(max(0, asked + interval - last))


def main() -> None:
    from reflection import reflect
    from reflection.service import recipes
    from reflection.service.jobs import engine
    from reflection.service.runs import background, start

    with ExitStack() as stack:
        os.environ["REFLECTION_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        instant, quick, slow = (
            stack.enter_context(slow_endpoint.running(delay)) for delay in (0, MODEL_SECONDS, 3)
        )
        url = stack.enter_context(app(quick))
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu"]
        )
        page, runs_link = browser.new_page(), "header a[href$='/runs']"
        first_token, opening, listing, stepping = [], [], [], []
        for _ in range(TRIES):
            page.goto(url)
            page.get_by_label("Question", exact=True).fill("Why?")
            page.keyboard.press("Control+Enter")
            first_token.append(
                _time_to_see(page.locator(".st-key-ask button[kind=primary]"), "Some words follow")
                - MODEL_SECONDS
            )
            page.get_by_role("button", name="Approve").wait_for()
            reflect(
                "Why?",
                generate=_long_drafts(),
                critics=["aspects"],
                max_iterations=10,
                base_url=instant,
                model="scripted",
            )
            listing.append(_time_to_see(page.locator(runs_link), "10 drafts"))
            opening.append(_time_to_see(page.locator("a[href*='run=']"), "from Draft 1:"))
            stepping.append(_time_to_see(page.locator(".rs-steps [data-step='5']"), "from Draft 4:"))
        browser.close()
        for name, times in (
            ("Click to first token, beyond the model's delay", first_token),
            ("Opening a run of 10 long drafts", opening),
            ("A step between its drafts", stepping),
        ):
            print(f"{name}: {median(times):.3f} s, {median(times) / median(listing):.1f} times the Runs page")

        recipe = recipes.find_recipe("multi-aspect").replace(
            max_iterations=10, writer={"endpoint": slow}, model="scripted"
        )
        live = [start.new_run("Why?", recipe) for _ in range(WATCHERS)]
        for run in live:
            engine.spawn(start.execute(run, "library", {}))
        time.sleep(7)
        gaps: list[float] = []
        errors: list[str] = []
        watchers = [threading.Thread(target=_watch, args=(url, run.id, gaps, errors)) for run in live]
        for watcher in watchers:
            watcher.start()
        for watcher in watchers:
            watcher.join()
        for run in live:
            background.stop(run.id)
        time.sleep(1)
        print(
            f"{WATCHERS} watchers: {len(errors)} errors; updates every {median(gaps):.2f} s, at worst {max(gaps):.2f} s"
        )
