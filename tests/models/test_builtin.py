"""The built-in model's server, run for real on the smallest model."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import openai
import psutil
import pytest

from reflection.errors import ModelError
from reflection.models.builtin import DEFAULT_SOURCE, connect, describe
from reflection.models.builtin.server import IDLE_SECONDS, is_busy
from reflection.models.builtin.source import Description, parse
from tests.support.app import ROOT
from tests.support.small_model import SMALL, start

pytestmark = pytest.mark.usefixtures("retire_server")
USER = f"""
import asyncio, sys
sys.path.insert(0, {str(ROOT)!r})
from reflection.models.builtin import connect
print(asyncio.run(connect({SMALL!r}, lambda *_: None)).base_url, flush=True)
sys.stdin.read()
"""


def small_weights():
    if not describe(SMALL).ready:
        start()
    return parse(SMALL).weights()


def ask(connection, text="What is the capital of France?", **options):
    client = openai.OpenAI(base_url=connection.base_url, api_key=connection.api_key, max_retries=0)
    options = {"max_tokens": 12, "temperature": 0, **options}
    return client.chat.completions.create(
        model="any", messages=[{"role": "user", "content": text}], **options
    )


def server(home):
    return psutil.Process(json.loads((home / "builtin/server.json").read_text())["pid"])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_answers_privately_and_a_second_connect_is_silent(home):
    progress = []
    connection = start(on_progress=lambda text, _: progress.append(text))
    assert "Paris" in ask(connection).choices[0].message.content
    assert progress[-1] == "Starting SmolLM2-135M-Instruct…"
    assert start(on_progress=pytest.fail) == connection
    assert describe(SMALL) == Description("SmolLM2-135M-Instruct", True, None)

    process = server(home)
    assert {socket.laddr.ip for socket in process.net_connections()} == {"127.0.0.1"}
    assert httpx2.post(f"{connection.base_url}/chat/completions", json={}).status_code == 401
    assert httpx2.get(connection.base_url.removesuffix("v1")).status_code != 200
    log = (home / "builtin/server.log").read_text()
    assert connection.api_key not in f"{process.cmdline()}{process.environ()}{connection}{log}"
    assert os.name == "nt" or (home / "builtin/server.json").stat().st_mode & 0o077 == 0


def test_judges_at_once_share_a_server_and_a_prefix():
    schema = {"type": "object", "properties": {"score": {"enum": [1, 2, 3]}}, "required": ["score"]}
    schema["additionalProperties"] = False
    shape = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": schema}}

    def judge(aspect):
        connection = start()
        return connection, ask(
            connection, "The sky is blue. " * 40 + aspect, response_format=shape, max_tokens=60
        )

    with ThreadPoolExecutor(4) as pool:
        connections, replies = zip(
            *pool.map(judge, ["Accuracy?", "Clarity?", "Logic?", "Tone?"]), strict=True
        )
    assert len(set(connections)) == 1
    assert all(json.loads(reply.choices[0].message.content)["score"] in (1, 2, 3) for reply in replies)
    assert sum(reply.usage.prompt_tokens_details.cached_tokens > 200 for reply in replies) == 3


def test_one_call_has_the_whole_context_and_closing_a_stream_stops_the_writing():
    connection = start()
    with pytest.raises(openai.BadRequestError) as error:
        ask(connection, "word " * 9000)
    assert error.value.body["n_ctx"] == 8192

    address = connection.base_url.removesuffix("/v1")
    with ask(connection, stream=True, max_tokens=5000, extra_body={"ignore_eos": True}) as stream:
        next(stream)
        assert is_busy(address, connection.api_key)
    eventually(lambda: not is_busy(address, connection.api_key))
    metrics = httpx2.get(f"{address}/metrics", headers={"Authorization": f"Bearer {connection.api_key}"}).text
    assert float(metrics.split("\nllamacpp:n_decode_total ")[1].split()[0]) < 1000


def test_processes_share_it_and_it_goes_with_the_last(home, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    with (
        subprocess.Popen([sys.executable, "-c", USER], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", USER], **pipes) as second,
    ):
        address = first.stdout.readline()
        assert address.startswith(b"http://127.0.0.1:") and second.stdout.readline() == address
        process = server(home)
        first.kill()
        time.sleep(0.6)  # two of its looks
        assert not gone(process)
        second.kill()
        eventually(lambda: gone(process))
    assert not (home / "builtin/server.json").exists()


def test_it_comes_back_after_dying_and_after_idling_out(home):
    first = start()
    process = server(home)
    process.kill()
    eventually(lambda: not process.is_running())
    second = start()
    assert second.api_key != first.api_key

    process = server(home)
    long_ago = time.time() - IDLE_SECONDS - 1
    os.utime(home / "builtin/used", (long_ago, long_ago))
    eventually(lambda: gone(process))
    assert "Paris" in ask(start()).choices[0].message.content


def test_a_switch_lets_calls_in_flight_finish(home, tmp_path):
    other = shutil.copy(small_weights(), tmp_path / "my model.gguf")
    connection = start()
    old = server(home)
    options = {"stream": True, "max_tokens": 30, "extra_body": {"ignore_eos": True}}
    streams = [ask(connection, **options)]
    os.utime(home / "builtin/used", (0, 0))  # only the calls themselves hold the old server up
    with ThreadPoolExecutor() as pool:
        switched = pool.submit(start, other)
        streams.append(ask(connection, **options))
        assert [list(stream)[-1].choices[0].finish_reason for stream in streams] == ["length", "length"]
        assert "Paris" in ask(switched.result()).choices[0].message.content
    eventually(lambda: gone(old))


def test_a_cancelled_start_leaves_nothing_in_the_way(tmp_path):
    async def cancel_while_starting():
        task = asyncio.create_task(connect(str(weights), lambda *_: task.cancel()))
        await asyncio.wait([task])
        return task.cancelled()

    weights = shutil.copy(small_weights(), tmp_path / "copy.gguf")
    assert asyncio.run(cancel_while_starting())
    assert "Paris" in ask(start()).choices[0].message.content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no readable model file"),
        (b"<html>", "not a GGUF file"),
        (b"GGUF" + b"\1" * 99, "could not load"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    path = tmp_path / "model.gguf"
    if content:
        path.write_bytes(content)
    with pytest.raises(ModelError, match=f"{cause}.*endpoint") as error:
        start(path)
    assert error.value.setup


@pytest.mark.parametrize(
    ("code", "cause"),
    [("raise ImportError", "pip install xllamacpp"), ("import os; os._exit(9)", "could not load")],
)
def test_a_broken_library_is_named(tmp_path, monkeypatch, code, cause):
    (tmp_path / "xllamacpp.py").write_text(code)
    (tmp_path / "model.gguf").write_bytes(b"GGUF")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match=f"{cause}.*endpoint"):
        start(tmp_path / "model.gguf")


@pytest.mark.parametrize(
    "source",
    ["", "no such thing", "a/b/c", "~nobody-here/x.gguf", "x\0y", "~\0", pytest.param("z" * 9000, id="long")],
)
def test_nonsense_is_described_as_not_ready_and_refused(source):
    assert not describe(source).ready
    with pytest.raises(ModelError, match="no readable model file"):
        start(source)


def test_the_first_download_is_announced(tmp_path, monkeypatch):
    monkeypatch.setenv("REFLECTION_CACHE", str(tmp_path))
    assert describe(DEFAULT_SOURCE) == Description("granite-3.3-2b-instruct", False, 1_453_389_088)
    assert describe("some/thing:Q8_0") == Description("thing (Q8_0)", False, None)
