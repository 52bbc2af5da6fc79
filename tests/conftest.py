import gc
import os
import sys
from functools import partial

import pytest

from reflection.store import database
from tests.support.app import ROOT, App
from tests.support.processes import Python
from tests.support.scripted import Endpoint

pytest_plugins = [
    "tests.support.postgres",
    "tests.support.receiver",
    "tests.support.routes",
    "tests.support.small_model",
]


_LAST = (
    "checks",
    "recipes",
    "render",
    "store",
    "tables",
    "text",
)  # short files, so that workers end together
_MARKS = {
    "browser": "browser",
    "postgres": "postgres",
    "retire_server": "real_model",
    "python": "slow",
    "app": "slow",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks follow from the fixtures that a test uses, or from "postgres" as one of its parameters."""
    for item in items:
        values = getattr(item, "callspec", None) and item.callspec.params.values()
        used = {*item.fixturenames, *(value for value in values or () if value == "postgres")}
        for fixture in used & _MARKS.keys():
            item.add_marker(_MARKS[fixture])
        if not any(map(item.get_closest_marker, _MARKS.values())):
            item.add_marker("quick")
    items.sort(key=lambda item: item.path.parent.name in _LAST)


def pytest_collection_finish():
    gc.freeze()  # else each full collection goes through all that was imported
    gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own data folder, and no way to reach a real API."""
    for name in list(os.environ):
        if name.startswith(
            ("OPENAI_", "REFLECTION_", "AZURE_OPENAI_", "OPENROUTER_", "ANTHROPIC_", "GEMINI_", "OTEL_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)  # away from a developer's .streamlit/secrets.toml
    folder = tmp_path / "home"
    monkeypatch.setenv("REFLECTION_HOME", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    yield folder
    while database._open:  # else a thousand stay open, each with its thread and its compiled queries
        database._open.popitem()[1].engine.dispose()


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
def python(tmp_path_factory):
    """Starts `python ...`, and ends it after the test."""
    started = []

    def start(*arguments, **variables):
        folder = tmp_path_factory.mktemp("process")
        started.append(Python(arguments, folder / "out", folder / "err", **variables))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def spawn(python):
    """Starts `reflection ...` in a process of its own."""
    return partial(python, "-m", "reflection")


@pytest.fixture
def app(tmp_path):
    app = App(tmp_path / "app.log")
    yield app
    app.kill()
    assert "Traceback" not in app.log.read_text(), app.log.read_text()
