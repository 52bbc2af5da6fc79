"""The smallest real model, behind the built-in server."""

import asyncio

import pytest

from reflection.models.builtin import connect

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def retire_server(home):
    yield
    (home / "builtin/server.json").unlink(missing_ok=True)


def start(source=SMALL, on_progress=lambda *_: None):
    return asyncio.run(connect(str(source), on_progress))
