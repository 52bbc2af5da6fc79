"""A scripted endpoint that takes a fixed time a call and costs next to no processor time.

python -m benchmarks.slow_endpoint SECONDS   prints its address

Judges give 3 of 5, and no two drafts are alike, so every run takes all its drafts.
"""

import asyncio
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

_VERDICT = {
    "reason": "Thin.",
    "findings": [{"quote": "Draft", "problem": "Thin.", "fix": "Say more."}],
    "score": 3,
}
_USAGE = {"prompt_tokens": 300, "completion_tokens": 60, "total_tokens": 360}
_drafts = count(1)


def _reply(request: dict[str, Any]) -> bytes:
    judge = "response_format" in request
    text = json.dumps(_VERDICT) if judge else f"Draft {next(_drafts)}. " + "Some words follow. " * 12
    if request.get("stream"):
        chunks = [
            {"choices": [{"index": 0, "delta": {"content": text}}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": _USAGE},
        ]
        kind, body = (
            "text/event-stream",
            "".join(f"data: {json.dumps(c)}\n\n" for c in chunks) + "data: [DONE]\n\n",
        )
    else:
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        kind, body = "application/json", json.dumps({"choices": [choice], "usage": _USAGE})
    return f"HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode()


async def _serve(delay: float) -> None:
    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                asyncio.get_running_loop().call_later(delay, writer.write, _reply(json.loads(body)))
        writer.close()

    server = await asyncio.start_server(talk, "127.0.0.1", 0, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


@contextmanager
def running(delay: float) -> Iterator[str]:
    """The address of such an endpoint in a process of its own."""
    with subprocess.Popen(
        [sys.executable, __file__, str(delay)], stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
