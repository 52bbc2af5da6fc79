"""The HTTP routes alone, on a real port."""

import threading

import httpx2
import openai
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


@pytest.fixture
def web(port):
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}/v1", trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def client(port):
    with openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="unused") as client:
        yield client
