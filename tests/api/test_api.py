"""The routes, on a real port, through the real openai client."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from reflection import Recipe
from reflection.api import replying
from reflection.api.bodies import MAX_BODY_BYTES
from reflection.errors import StoreError
from reflection.service import recipes
from reflection.service.jobs import lease
from reflection.service.jobs.sweep import JobKind
from reflection.service.runs import history
from tests.support.scripted import Held, wait_until

WHY = [{"role": "user", "content": "Why?"}]
JSON = {"content-type": "application/json"}


def test_an_overridden_answer_gets_back_to_whoever_asked(endpoint, web, cli):
    endpoint.judge = lambda seen: 1
    started = web.post("/runs", json={"question": "Why?", "recipe": "multi-aspect"})
    path = f"/runs/{started.json()['id']}"
    assert (started.status_code, started.headers["location"]) == (201, f"/v1{path}")
    wait_until(lambda: web.get(path).json()["state"] == "awaiting_review")
    assert web.get(path).json()["final_answer"] is None
    decision = {"decision": "overridden", "text": "Because.", "note": "Shorter.", "reviewer": "Ada"}
    assert web.post(f"{path}/review", json=decision).json()["review"] == decision
    run = web.get(path).json()
    assert (run["state"], run["final_answer"]) == ("done", "Because.")
    assert run == json.loads(cli("show", run["id"], "--json")[1])
    assert web.post(f"{path}/review", json={"decision": "rejected"}).status_code == 409
    approved = web.post(f"{path}/review", json={"decision": "approved", "replace": True}).json()
    assert (approved["final_answer"], approved["review"]["decision"]) == ("Because.", "overridden")
    again = web.post(f"{path}/review", json={"decision": "rejected", "replace": True}).json()
    assert (again["final_answer"], again["review"]["reviewer"]) == (None, "API")


def test_a_chat_gives_the_best_draft_and_both_sides_get_the_context(endpoint, client):
    endpoint.drafts, endpoint.scores = ["Poor.", "Fair.", "Worse."], {"Poor.": 1, "Fair.": 2, "Worse.": 1}
    messages = [
        {"role": "developer", "content": "Speak as a pirate."},
        {"role": "user", "content": [{"type": "text", "text": "My ship is Polly."}], "name": "jim"},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": "It has 3 masts.", "tool_call_id": "1"},
        {"role": "user", "content": [{"type": "text", "text": "Which"}, {"type": "text", "text": "ship?"}]},
    ]
    reply = client.chat.completions.create(model="self-reflection", messages=messages, temperature=0, seed=1)
    assert (reply.choices[0].message.content, reply.needs_help) == ("Fair.", True)
    assert (reply.usage.prompt_tokens, reply.usage.total_tokens) == (600, 660)
    assert history.get_run(reply.run_id).question == "Which\nship?"
    assert endpoint.written[0].body["messages"][0] == {"role": "system", "content": "Speak as a pirate."}
    assert all(word in seen.text for seen in endpoint.seen for word in ("pirate", "Polly", "3 masts"))


@pytest.mark.parametrize("usage", [True, False])
def test_a_stream_gives_the_same(client, usage):
    options = {"model": "self-reflection", "messages": WHY, "stream_options": {"include_usage": usage}}
    with client.chat.completions.stream(**options) as stream:
        chunks = [event.chunk for event in stream if event.type == "chunk"]
        whole = stream.get_final_completion()
    assert (whole.choices[0].message.content, whole.choices[0].finish_reason) == ("A precise answer.", "stop")
    assert [chunk.usage.total_tokens for chunk in chunks if not chunk.choices] == [440] * usage
    assert chunks[-1].needs_help is False
    assert {chunk.run_id for chunk in chunks} == {history.list_runs()[0].id}


@pytest.mark.parametrize("stream", [True, False])
def test_a_client_that_leaves_stops_its_run(endpoint, port, stream, monkeypatch):
    monkeypatch.setattr(replying, "KEEP_ALIVE_SECONDS", 0.05)
    endpoint.drafts = [Held("A slow")]
    connection = http.client.HTTPConnection("127.0.0.1", port)
    body = json.dumps({"model": "self-reflection", "messages": WHY, "stream": stream})
    connection.request("POST", "/v1/chat/completions", body, JSON)
    wait_until(lambda: endpoint.seen)
    if stream:
        with connection.getresponse() as response:
            assert any(line.startswith(b":") for line in response)
    connection.close()
    run_id = history.list_runs()[0].id
    assert wait_until(lambda: history.get_run(run_id).stop_reason) == "cancelled"


@pytest.mark.parametrize("stream", [True, False])
def test_a_run_with_no_draft_is_an_error_that_is_not_repeated(endpoint, client, stream):
    endpoint.key = "another"
    with pytest.raises(openai.APIError, match="API key") as raised:
        list(client.chat.completions.create(model="self-reflection", messages=WHY, stream=stream))
    assert raised.value.code == "no_draft"
    assert [run.id for run in history.list_runs()] == [raised.value.body["run_id"]]


def test_models_are_recipes_and_never_files(client, tmp_path):
    recipes.save_recipe(Recipe(), "team/replies")
    assert {"team/replies", "panel"} <= {model.id for model in client.models.list()}
    assert client.models.retrieve("team/replies").id == "team/replies"
    Recipe().save(tmp_path / "mine.yaml")
    with pytest.raises(openai.NotFoundError) as raised:
        client.chat.completions.create(model=str(tmp_path / "mine.yaml"), messages=WHY)
    assert (raised.value.code, raised.value.param) == ("model_not_found", "model")


def test_bad_requests_get_openais_errors_and_start_nothing(web):
    image = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]
    answered = [*WHY, {"role": "assistant", "content": "So."}]
    for response, status, words in [
        (web.post("/embeddings", json={}), 404, "no such route"),
        (web.get(str(web.base_url).rstrip("/")), 404, "no such route"),
        (web.get("/chat/completions"), 405, "use POST"),
        (web.get("/runs/abc"), 404, "abc"),
        (web.post("/runs", content='{"question": "Why?"}'), 415, "Content-Type"),
        (web.post("/runs", content="{", headers=JSON), 400, "not valid JSON"),
        (web.post("/runs", content="[" * 100_000, headers=JSON), 400, "not valid JSON"),
        (web.post("/runs", content=b'{"question": "\xff"}', headers=JSON), 400, "not valid JSON"),
        (web.post("/runs", json=[]), 400, "object"),
        (web.post("/runs", json={}), 400, "no “question”"),
        (web.post("/runs", json={"question": " "}), 400, "empty"),
        (web.post("/runs", json={"question": "x" * 200_001}), 400, "limit"),
        (web.post("/runs", json={"question": "Why?", "base_url": "x"}), 400, "no “base_url”"),
        (web.post("/runs", json={"question": "Why?", "recipe": {"docs": "a"}}), 400, "“recipe”"),
        (web.post("/runs", json={"question": "Why?", "recipe": "a.yaml"}), 404, "no recipe"),
        (web.post("/runs/abc/review", json={"decision": "fine"}), 400, "'approved'"),
        (web.post("/runs/abc/review", json={"decision": "approved", "text": "Mine."}), 400, "override"),
        (web.post("/chat/completions", json={"model": "panel", "messages": []}), 400, "no question"),
        (web.post("/chat/completions", json={"model": "panel", "messages": answered}), 400, "no question"),
        (web.post("/chat/completions", json={"model": "panel", "messages": image}), 400, "only text"),
    ]:
        error = response.json()["error"]
        assert (response.status_code, set(error)) == (status, {"message", "type", "param", "code"}), error
        assert words in error["message"]
    assert history.list_runs() == []


@pytest.mark.parametrize("chunked", [True, False])
def test_a_long_body_is_refused_before_it_ends(port, chunked):
    size = MAX_BODY_BYTES + 1
    head = b"POST /v1/runs HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    pieces = b"transfer-encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (size, b" " * size)
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(head + (pieces if chunked else b"content-length: %d\r\n\r\n" % size))
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chat_outlasts_a_short_outage_and_after_a_long_one_names_its_run(
    endpoint, web, postgres, postgres_url, monkeypatch
):
    monkeypatch.setenv("REFLECTION_DATABASE_URL", postgres_url)
    monkeypatch.setattr(JobKind, "is_queued", lambda *_: False)  # this server has no worker
    watch, failed_looks = history.watch, []

    def counted_watch(run_id):
        try:
            return watch(run_id)
        except StoreError:
            failed_looks.append(run_id)
            raise

    def chat_through_outage(is_over):
        held, before = Held("A precise", " answer."), len(endpoint.seen)
        endpoint.writer = lambda seen: held
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(
                web.post, "/chat/completions", json={"model": "self-reflection", "messages": WHY}
            )
            wait_until(lambda: len(endpoint.seen) > before)
            with postgres.outage(postgres_url):
                held.release.set()
                wait_until(lambda: is_over(reply))
            return reply.result()

    monkeypatch.setattr(history, "watch", counted_watch)
    reply = chat_through_outage(lambda _: len(failed_looks) >= 5)
    assert (reply.json()["choices"][0]["message"]["content"], len(endpoint.seen)) == ("A precise answer.", 2)

    monkeypatch.setattr(lease, "OUTAGE_SECONDS", 0)
    reply = chat_through_outage(lambda reply: reply.done())
    assert (reply.status_code, reply.headers["x-should-retry"]) == (503, "false")
    assert reply.json()["error"]["run_id"] == history.list_runs()[0].id
