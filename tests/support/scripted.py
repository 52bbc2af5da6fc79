"""A scripted OpenAI-compatible endpoint on loopback. It belongs to the tests; the product never shows it."""

import json
import math
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP reply exactly as given. A list or a generator as the body is sent as server-sent events."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Held:
    """Streams `first`, waits until `release` is set, then streams `rest`."""

    first: str
    rest: str = ""
    release: threading.Event = field(default_factory=threading.Event)


@dataclass
class Seen:
    body: dict
    headers: dict
    path: str = ""

    @property
    def text(self):
        return "\n".join(str(message.get("content") or "") for message in self.body["messages"])

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def is_judge(self):
        revises = "<new_answer>" in str(self.body["messages"][-1].get("content"))
        return (self.body.get("temperature") == 0 and not revises) or "response_format" in self.body

    @property
    def restates(self):
        return str(self.body["messages"][-1]["content"]).startswith("Restate")

    @property
    def draft(self):
        found = re.search(r"<answer>\n(.*)\n</answer>", self.text, re.S)
        return found[1] if found else ""


def chunk(content=None, finish=None, **delta):
    delta = delta if content is None else {"content": content, **delta}
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def error(status, headers=None, **fields):
    return Raw(status, {"error": fields}, headers or {})


def refusing(endpoint, refuse):
    """`refuse(body)` gives the endpoint's error for a request that it won't take."""
    writer, judge = endpoint.writer, endpoint.judge
    endpoint.drafts = ["Fine."]
    endpoint.writer = lambda seen: refuse(seen.body) or writer(seen)
    endpoint.judge = lambda seen: refuse(seen.body) or judge(seen)


def weighted(**odds):
    """A one-token reply with the probability of each rival, as llama.cpp and OpenAI send it."""
    token = max(odds, key=odds.get)
    rivals = [{"token": name, "logprob": math.log(share)} for name, share in odds.items()]
    reply = chunk(token, finish="length")
    reply["choices"][0]["logprobs"] = {"content": [{"token": token, "top_logprobs": rivals}]}
    return Raw(200, [reply, "data: [DONE]"])


def verdict(score, quote="", problem="It is vague.", fix="Be specific."):
    findings = [] if score >= 4 else [{"quote": quote, "problem": problem, "fix": fix}]
    return {"reason": f"Worth {score}.", "findings": findings, "score": score}


def restatement(passes, **aspects):
    return {"passes": passes, "aspects": [{"name": name, **given} for name, given in aspects.items()]}


class Endpoint:
    """`drafts` are the writer's replies in turn; `scores` maps a draft to a 1..5 score, or to a reply.

    Set `writer` or `judge` to a function of the request for anything else.
    """

    def __init__(self):
        self.drafts = ["A vague answer.", "A precise answer."]
        self.scores = {"A vague answer.": 2}
        self.models = ["scripted", "second"]
        self.key = None
        self.listing = None  # a Raw reply to GET /models or a function of its headers, in place of `models`
        self.seen = []
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def written(self):
        return [seen for seen in self.seen if not seen.is_judge]

    @property
    def judged(self):
        return [seen for seen in self.seen if seen.is_judge]

    def writer(self, seen):
        return self.drafts[min(len(self.written), len(self.drafts)) - 1]

    def judge(self, seen):
        return self.scores.get(seen.draft, 5)

    def answer(self, seen):
        with self._lock:
            self.seen.append(seen)
        if self.key and seen.headers.get("authorization") != f"Bearer {self.key}":
            given = seen.headers.get("authorization", "").removeprefix("Bearer ")
            return Raw(401, {"error": {"message": f"Incorrect API key provided: {given}"}})
        if seen.body["model"] not in self.models:
            return Raw(404, {"error": {"message": "The model does not exist", "code": "model_not_found"}})
        reply = self.judge(seen) if seen.is_judge else self.writer(seen)
        if isinstance(reply, int):
            one = verdict(reply, quote=" ".join(seen.draft.split()[1:2]))
            names = list(seen.schema["properties"]) if seen.schema else ["score"]
            reply = one if "score" in names else dict.fromkeys(names, one)
            if names == ["findings"]:  # it has no idea for polishing
                reply = {"findings": []}
            if seen.restates:
                reply = restatement(one["score"] >= 4, overall=one)
        return json.dumps(reply) if isinstance(reply, dict) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    daemon_threads = True

    def handle_error(self, request, address):
        with suppress(ConnectionError):
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_GET(self):
        endpoint = self.server.endpoint
        if endpoint.listing:
            return self.send_raw(
                endpoint.listing(self.headers) if callable(endpoint.listing) else endpoint.listing
            )
        if endpoint.key and self.headers.get("authorization") != f"Bearer {endpoint.key}":
            return self.send_raw(Raw(401, {"error": {"message": "Incorrect API key provided"}}))
        return self.send_raw(Raw(200, {"data": [{"id": name} for name in endpoint.models]}))

    def do_POST(self):
        if not (sent := self.rfile.read(int(self.headers["content-length"]))):  # its client was killed
            return None
        body = json.loads(sent)
        if not re.fullmatch(r"(/v1|/openai/deployments/\w+)/chat/completions(\?.*)?", self.path):
            return self.send_raw(Raw(404, "Not Found"))
        seen = Seen(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        reply = self.server.endpoint.answer(seen)
        if reply is None:  # hang up with no reply
            self.close_connection = True
            return None
        return self.send_raw(reply) if isinstance(reply, Raw) else self.send_events(self.stream(reply, seen))

    def stream(self, reply, seen):
        if isinstance(reply, Held):
            yield chunk(reply.first)
            while not (reply.release.wait(0.02) or self.server.endpoint.closed.is_set()):
                pass
            reply = reply.rest
        for start in range(0, len(reply), 40):
            yield chunk(reply[start : start + 40])
        yield chunk(finish="stop")
        size = len(seen.text.encode()) // 4  # too few for a long prompt would mean that it was cut
        yield {
            "choices": [],
            "usage": {
                "prompt_tokens": 100 if size < 1990 else size // 512 * 512 + 256,
                "completion_tokens": 10,
            },
        }
        yield "data: [DONE]"

    def send_raw(self, raw):
        if isinstance(raw.body, list | Iterator) and raw.status == 200:
            return self.send_events(raw.body)
        data = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        for name, value in {"content-length": len(data), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        return self.wfile.write(data)

    def send_events(self, events):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for event in events:
            line = event if isinstance(event, str) else f"data: {json.dumps(event, ensure_ascii=False)}"
            data = f"{line}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return result
