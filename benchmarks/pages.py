"""How fast Runs and Review open in Chromium with 100,000 runs stored, against the same pages with 40.

python -m benchmarks.pages [RUNS]
"""

import os
import random
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median

import sqlalchemy as sa
from playwright.sync_api import Page, sync_playwright

from benchmarks.screen import CHROMIUM
from reflection.core.events import Critiqued, Drafted, Judged, Reviewed, Stopped
from reflection.core.verdict import Finding, Verdict
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Event, Started
from reflection.runs.run import Run
from reflection.store import runs, tables
from reflection.store.database import Database

FEW, TRIES = 40, 3
_WORDS = ("refund", "order", "days", "parcel", "policy", "the", "customer", "may", "return", "within", "a")
_ROW, _DESK = ("a", "Open"), ("button", "Approve")
# Each is an address, or the name of a link in the navigation, and what shows that the page is ready.
CASES = {
    "Runs, from the navigation": ("Runs", _ROW),
    "Review, from the navigation": ("Review", _DESK),
    "Runs, full page load": ("/runs", _ROW),
    "Review, full page load": ("/review", _DESK),
    "Runs, full load with three filters": (
        "/runs?by_recipe=recipe-1&by_model=model-1&by_confidence=Low",
        _ROW,
    ),
    "Runs, full load with a search": ("/runs?q=ticket-7.", _ROW),
}


def made_up(number: int) -> Run:
    """A question of 40 words and an answer of 150. Three runs in five wait for a review."""
    draw = random.Random(number)
    question, answer = (" ".join(draw.choices(_WORDS, k=count)) for count in (40, 150))
    score = (0, 25, 50, 75, 100)[number % 5]
    findings = (Finding(quote=answer[:30], problem="It is vague.", fix="Be specific."),)
    verdict = Verdict(
        critic="critique", aspect="accuracy", score=score, passed=score >= 75, findings=findings
    )
    recipe = Recipe(name=f"recipe-{number % 8}", model=f"model-{number % 4}")
    events: list[Event] = [
        Started(question=f"Ticket-{number}. {question}", recipe=recipe),
        Drafted(iteration=1, text=answer),
        Judged(iteration=1, critic="critique", aspect="accuracy", verdict=verdict),
        Critiqued(iteration=1),
        Stopped(reason="approved" if verdict.passed else "max_iterations"),
    ]
    if score == 100:
        events.append(Reviewed(decision="approved", text=answer))
    return Run(f"{number:012x}", events)


def fill(folder: Path, count: int) -> None:
    """Forty runs are stored in the usual way, and copied under new ids and times until there are enough."""
    folder.mkdir()
    db = Database(f"sqlite:///{folder / 'reflection.db'}")
    for number in range(FEW):
        runs.create(db, made_up(number), "api", None)
    with db.write() as connection:
        summaries, events = (
            connection.execute(sa.select(table)).mappings().all() for table in (tables.runs, tables.events)
        )
        for copy in range(1, count // FEW):
            ids = {row["id"]: random.randbytes(6).hex() for row in summaries}
            rows = [{**r, "id": ids[r["id"]], "created_at": r["created_at"] - 600 * copy} for r in summaries]
            connection.execute(tables.runs.insert(), rows)
            connection.execute(tables.events.insert(), [{**e, "run_id": ids[e["run_id"]]} for e in events])
    db.engine.dispose()


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    own = {name: value for name, value in os.environ.items() if not name.startswith("REFLECTION_")}
    env = {**own, "REFLECTION_HOME": str(folder), "STREAMLIT_SERVER_HEADLESS": "true"}
    command = [sys.executable, "-m", "reflection", "ui", "--port", str(port)]
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as app:
        try:
            url = f"http://127.0.0.1:{port}"
            while not _answers(url):
                if app.poll() is not None:
                    sys.exit("The app did not start.")
                time.sleep(0.2)
            yield url
        finally:
            app.terminate()


def _answers(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
        return True
    return False


def seconds_to_open(page: Page, url: str, way: str, ready: tuple[str, str]) -> float:
    if by_link := not way.startswith("/"):
        page.goto(f"{url}/knowledge")
        page.get_by_role("heading", name="Knowledge").wait_for()
    start = time.perf_counter()
    if by_link:
        page.get_by_test_id("stTopNavLink").filter(has_text=way).click()
    else:
        page.goto(url + way, wait_until="commit")
    page.wait_for_function(  # checked on each frame; a locator would wait in steps of up to 0.5 s
        "([tag, text]) => [...document.querySelectorAll(tag)].some(e => e.textContent.includes(text))",
        arg=list(ready),
    )
    return time.perf_counter() - start


def main(count: int) -> None:
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, size in (("many", count), ("few", FEW)):
            fill(root / name, size)
        urls = [stack.enter_context(serving(root / name)) for name in ("many", "few")]
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        print(f"Median of {TRIES}, after one visit\n{'':<36}{count:>9,}{FEW:>9}    ratio")
        for name, case in CASES.items():
            _, *tries = ([seconds_to_open(page, url, *case) for url in urls] for _ in range(TRIES + 1))
            many, few = map(median, zip(*tries, strict=True))
            print(f"{name:<36}{many:>7.2f} s{few:>7.2f} s{many / few:>9.2f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
