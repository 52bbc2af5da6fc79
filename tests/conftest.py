import os

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own data folder, and no way to reach a real API."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "REFLECTION_", "AZURE_OPENAI_", "OPENROUTER_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("REFLECTION_HOME", str(folder))
    return folder
