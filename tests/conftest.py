import os
import shutil
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.scripted import Endpoint, wait_until

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own data folder, and no way to reach a real API."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "REFLECTION_", "AZURE_OPENAI_", "OPENROUTER_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)  # away from a developer's .streamlit/secrets.toml
    folder = tmp_path / "home"
    monkeypatch.setenv("REFLECTION_HOME", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return folder


@pytest.fixture
def endpoint(home, monkeypatch):
    """A scripted endpoint, which the environment names as the default."""
    scripted = Endpoint()
    monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
    monkeypatch.setenv("REFLECTION_MODEL", "scripted")
    yield scripted
    scripted.close()


@pytest.fixture
def other_endpoint():
    scripted = Endpoint()
    yield scripted
    scripted.close()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process; gives its exit status, stdout and stderr."""
    from reflection.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["reflection", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Starts `reflection ...` in a process of its own, and ends it after the test."""
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        started.append(
            subprocess.Popen([sys.executable, "-m", "reflection", *map(str, arguments)], **options)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class App:
    """The real app, started by `reflection ui` with the environment of that moment."""

    def __init__(self, spawn, log):
        self._spawn, self.log = spawn, log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *flags):
        with self.log.open("a") as log:
            env = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"}
            self.process = self._spawn("ui", "--port", self.port, *flags, stdout=log, stderr=log, env=env)
        wait_until(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False


@pytest.fixture
def app(spawn, tmp_path):
    app = App(spawn, tmp_path / "app.log")
    yield app
    assert "Traceback" not in app.log.read_text(), app.log.read_text()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    on_path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=on_path, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000}, reduced_motion="reduce")
    yield context.new_page()
    context.close()
