"""The HTTP routes alone, on a real port."""

import threading

import pytest
import uvicorn
from starlette.applications import Starlette

from reflection import api
from reflection.access.policy import Policy
from tests.support.app import free_port
from tests.support.scripted import wait_until


@pytest.fixture
def port(endpoint):
    config = uvicorn.Config(Starlette(routes=api.routes(Policy)), port=free_port(), log_config=None)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    wait_until(lambda: server.started)
    yield config.port
    server.should_exit = True
    thread.join(10)
