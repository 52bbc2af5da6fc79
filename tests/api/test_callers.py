"""Tasks, lists, events, schemas and tools over HTTP, with real clients."""

import json
import signal
import urllib.request
from contextlib import ExitStack

import openai
import pytest
from pydantic import BaseModel

from reflection import judge
from reflection.models import dialect
from reflection.service.review.deciding import review
from reflection.service.runs import history
from reflection.service.runs.follow_up import send_back
from reflection.store import runs
from tests.support.scripted import Held, Raw, chunk, error, wait_until

WHERE = [{"role": "user", "content": "Where is order 7?"}]
TOOLS = [{"type": "function", "function": {"name": "find_order"}}]


class Place(BaseModel):
    city: str


def write_places(endpoint, *drafts):
    judged, given = endpoint.judge, list(drafts)
    endpoint.judge = lambda seen: (
        (given.pop(0) if given[1:] else given[0]) if "city" in str(seen.schema) else judged(seen)
    )


def events(response):
    lines = (line.partition(": ") for line in response.iter_lines() if line and not line.startswith(":"))
    for (_, _, name), (_, _, data) in zip(lines, lines, strict=False):
        yield name, json.loads(data)


def test_a_run_takes_a_whole_task_and_never_a_file(endpoint, web, tmp_path):
    task = {"messages": WHERE, "context": ["In Lima."], "metadata": {"ticket": "T-7"}}
    path = web.post(
        "/runs", json={**task, "draft": "It is in Lima.", "checks": {"max_words": 2}, "max_iterations": 1}
    ).headers["location"]
    run = wait_until(lambda: (run := web.get(path.removeprefix("/v1")).json())["stop_reason"] and run)
    assert ({name: run[name] for name in task}, run["state"], endpoint.seen) == (task, "awaiting_review", [])
    (schema := tmp_path / "schema.json").write_text("{}")
    for bad in [
        {"checks": {"json": str(schema)}},
        {"checks": [f"json={schema}"]},
        {"checks": {"python": "f"}},
        {"checks": {"json": {"title": "x" * 100_000}}},
        {"docs": ["a"]},
        {"max_iterations": 11},
        {"metadata": 7},
        {"checks": {"max_wrds": 1}},
    ]:
        assert web.post("/runs", json={"question": "Why?", **bad}).status_code == 400, bad
    assert len(history.list_runs()) == 1


def test_runs_are_listed_by_state_and_metadata_a_page_at_a_time(endpoint, web):
    ids = [
        judge("Why?", endpoint.drafts[n % 2], metadata={"n": n, "shop": "a&b" if n < 4 else "c"}).id
        for n in range(6)
    ]

    def listed(**query):
        return [ids.index(run["id"]) for run in web.get("/runs", params=query).json()["data"]]

    assert listed(state="awaiting_review", **{"metadata.shop": "a&b"}) == [2, 0]
    assert (listed(**{"metadata.n": 3}), listed(**{"metadata.shop": "a"})) == ([3], [])
    first = web.get("/runs?limit=4").json()
    judge("Later?", "Yes.")
    assert (first["has_more"], listed(after=first["last_id"])) == (True, [1, 0])
    assert [
        web.get(f"/runs?{bad}").status_code for bad in ("state=waiting", "limit=101", "ticket=7", "after=zz")
    ] == [400] * 3 + [404]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_an_exact_id_is_listed_first_also_page_by_page(endpoint, web, store, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    for ticket in ("ZD-47119", "ZD-4711", "ZD-47110"):
        judge("Why?", "A precise answer.", metadata={"ticket": ticket})
    found, after = [], {}
    while page := web.get("/runs", params={"search": "zd-4711", "limit": 1, **after}).json()["data"]:
        found.append(page[0]["metadata"]["ticket"])
        after = {"after": page[0]["id"]}
    assert found == ["ZD-4711", "ZD-47110", "ZD-47119"]


def test_events_follow_an_answer_through_a_send_back_and_resume(endpoint, web):
    run = judge("Why?", "A vague answer.")
    endpoint.drafts, got = ["A precise answer."], []
    with web.stream("GET", f"/runs/{run.id}/events") as response:
        for name, event in events(response):
            got.append((name, event))
            if event.get("state") == "awaiting_review":
                send_back(run.id, "More.") if event["run_id"] == run.id else review(
                    event["run_id"], "approved"
                )
    assert (got[0][1]["kind"], got[-1][1]["final_answer"]) == ("started", "A precise answer.")
    assert web.get(f"/runs/{run.id}").json()["final_answer"] == "A precise answer."
    for place in (2, len(run.events), len(got) - 3):
        with web.stream(
            "GET", f"/runs/{run.id}/events", headers={"last-event-id": got[place][0]}
        ) as response:
            assert list(events(response)) == got[place + 1 :]
    statuses = [
        web.get(f"/runs/{run.id}/events", headers={"last-event-id": last}).status_code
        for last in (got[-1][0], "x")
    ]
    assert (statuses, web.get("/runs/abc/events").status_code) == ([204, 400], 404)


def test_a_decision_on_the_callers_id_acts_on_the_answer_that_now_waits(endpoint, web, cli):
    run = judge("Why?", "A vague answer.")
    endpoint.drafts = ["A precise answer."]
    linked = send_back(run.id, "More.").sent_to
    wait_until(lambda: history.get_run(linked).stop_reason)
    decided = web.post(f"/runs/{run.id}/review", json={"decision": "approved"}).json()
    assert (decided["id"], decided["state"], decided["final_answer"]) == (run.id, "done", "A precise answer.")
    assert web.post(f"/runs/{run.id}/review", json={"decision": "rejected"}).status_code == 409
    assert json.loads(cli("review", run.id, "--override", "Mine.", "--json")[1])["final_answer"] == "Mine."
    assert history.get_run(linked).review.text == "Mine."


def test_idle_streams_read_no_run_and_hear_of_a_deletion(endpoint, web, monkeypatch):
    run, watch, looks = judge("Why?", "A vague answer."), history.watch, []
    count, polls = runs.event_counts, []
    monkeypatch.setattr(history, "watch", lambda run_id: looks.append(run_id) or watch(run_id))
    monkeypatch.setattr(runs, "event_counts", lambda *given: polls.append(1) or count(*given))
    with ExitStack() as opened:
        streams = [opened.enter_context(web.stream("GET", f"/runs/{run.id}/events")) for _ in range(10)]
        before = len(polls)
        wait_until(lambda: len(polls) > before + 3)
        assert len(looks) == 10
        assert web.delete(f"/runs/{run.id[:6]}").status_code == 400
        assert web.delete(f"/runs/{run.id}").json() == {"id": run.id, "deleted": True}
        assert all(b"event: error" in stream.read() for stream in streams)
    assert web.delete(f"/runs/{run.id}").status_code == 404


def test_open_streams_do_not_keep_the_app_from_ending(endpoint, app):
    run, url = judge("Why?", "A vague answer."), f"{app.start().url}/v1"
    endpoint.drafts = [Held("Never finished")]
    body = json.dumps({"model": "self-reflection", "messages": WHERE, "stream": True}).encode()
    chat = urllib.request.Request(f"{url}/chat/completions", body, {"content-type": "application/json"})
    with (
        urllib.request.urlopen(f"{url}/runs/{run.id}/events") as stream,
        urllib.request.urlopen(chat) as reply,
    ):
        stream.readline()
        app.process.send_signal(signal.SIGTERM)
        wait_until(lambda: not app.process.is_running, 20)
        assert b'"stopped"' in stream.read()
        assert b"shutting_down" in reply.read()
    assert history.list_runs()[0].state == "running"  # and so is resumed at the next start


def test_the_openai_package_parses_a_reply(endpoint, client):
    write_places(endpoint, "It is Lima.", '{"city": "Lima"}')
    reply = client.chat.completions.parse(
        model="self-reflection", messages=WHERE, response_format=Place, metadata={"a": "b"}
    )
    assert (reply.choices[0].message.parsed, reply.judged) == (Place(city="Lima"), True)
    assert endpoint.seen[0].body["response_format"]["json_schema"]["strict"] is True
    assert history.get_run(reply.run_id).metadata == {"a": "b"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "wanted",
    [
        {
            "type": "json_schema",
            "json_schema": {"name": "place", "strict": True, "schema": Place.model_json_schema()},
        },
        {"type": "json_object"},
        {"type": "json_schema"},
        {"type": "json_schema", "json_schema": {"schema": {"type": 7}}},
    ],
)
def test_prose_is_never_given_for_json(endpoint, client, wanted, stream):
    judged = endpoint.judge
    endpoint.judge = lambda seen: judged(seen) if seen.draft else "It is Lima."
    with pytest.raises(openai.APIError, match="response_format") as raised:
        list(
            client.chat.completions.create(
                model="self-reflection", messages=WHERE, response_format=wanted, stream=stream
            )
        )
    assert raised.value.param == "response_format"


@pytest.mark.parametrize("method", ["json_schema", "function_calling"])
def test_langchain_gets_structured_output_that_was_judged(endpoint, port, method):
    from langchain_openai import ChatOpenAI

    write_places(endpoint, '{"city": "Rome"}', '{"city": "Lima"}')
    endpoint.scores = {'{"city": "Rome"}': 1}
    model = ChatOpenAI(model="self-reflection", base_url=f"http://127.0.0.1:{port}/v1", api_key="unused")
    assert model.with_structured_output(Place, method=method).invoke("Where?") == Place(city="Lima")


@pytest.mark.parametrize("stream", [False, True])
def test_a_tool_call_goes_straight_back_and_the_final_text_is_judged_beside_its_result(
    endpoint, client, stream
):
    def ask(messages):
        if not stream:
            return client.chat.completions.create(model="self-reflection", messages=messages, tools=TOOLS)
        with client.chat.completions.stream(
            model="self-reflection", messages=messages, tools=TOOLS
        ) as chunks:
            return chunks.get_final_completion()

    call = {"index": 0, "id": "a", "function": {"name": "find_order", "arguments": '{"n": 7}'}}
    calls = Raw(200, [chunk(tool_calls=[call], finish="tool_calls"), "data: [DONE]"])
    drafts = iter([calls, *endpoint.drafts])
    endpoint.writer = lambda seen: next(drafts)
    first = ask(WHERE)
    [wanted] = first.choices[0].message.tool_calls
    assert (first.choices[0].finish_reason, wanted.function.arguments) == ("tool_calls", '{"n": 7}')
    assert (endpoint.judged, history.list_runs(), stream or first.judged) == ([], [], stream)
    second = ask(
        [*WHERE, first.choices[0].message, {"role": "tool", "tool_call_id": wanted.id, "content": "In Lima."}]
    )
    assert second.choices[0].message.content == "A precise answer."
    assert ["tools" in seen.body for seen in endpoint.written] == [True, True, False]
    assert [turn["role"] for turn in endpoint.written[2].body["messages"]] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]
    assert set(endpoint.written[1].body["messages"][1]["tool_calls"][0]["function"]) == {"name", "arguments"}
    assert ["In Lima." in seen.text for seen in endpoint.judged] == [True, True]
    assert history.get_run(history.list_runs()[0].id).usage.calls == 4


@pytest.mark.parametrize(("picked", "finish"), [("find_order", "tool_calls"), ("none", "stop")])
def test_a_model_without_functions_may_pick_a_tool_or_none(endpoint, client, picked, finish):
    writer, judged = endpoint.writer, endpoint.judge
    endpoint.writer = lambda seen: (
        error(400, message="tools are not supported") if "tools" in seen.body else writer(seen)
    )
    endpoint.judge = lambda seen: (
        {"call": {"tool": picked, "arguments": {}}} if "Pick one" in seen.text else judged(seen)
    )
    reply = client.chat.completions.create(model="self-reflection", messages=WHERE, tools=TOOLS)
    assert reply.choices[0].finish_reason == finish
    assert not dialect.dialect_of(endpoint.url, "scripted", 0).concessions


def test_json_object_and_one_call_at_a_time_are_passed_on(endpoint, client):
    judged = endpoint.judge
    endpoint.judge = lambda seen: judged(seen) if seen.draft else {"city": "Lima"}
    asked = {"model": "self-reflection", "messages": WHERE}
    assert client.chat.completions.create(**asked, response_format={"type": "json_object"}).passed
    assert endpoint.seen[0].body["response_format"] == {"type": "json_object"}
    calls = [
        {"index": n, "id": str(n), "function": {"name": "find_order", "arguments": "{}"}} for n in (0, 1)
    ]
    endpoint.writer = lambda seen: Raw(200, [chunk(tool_calls=calls, finish="tool_calls")])
    reply = client.chat.completions.create(**asked, tools=TOOLS, parallel_tool_calls=False)
    assert (endpoint.seen[-1].body["parallel_tool_calls"], len(reply.choices[0].message.tool_calls)) == (
        False,
        1,
    )


@pytest.mark.parametrize(
    ("recipe", "finish"), [("constitutional", "content_filter"), ("self-reflection", "stop")]
)
def test_a_client_can_tell_a_draft_that_failed(endpoint, client, recipe, finish):
    endpoint.drafts = ["A vague answer."]
    reply = client.chat.completions.create(model=recipe, messages=WHERE)
    *_, last = client.chat.completions.create(model=recipe, messages=WHERE, stream=True)
    assert {(one.choices[0].finish_reason, one.passed) for one in (reply, last)} == {(finish, False)}


def test_a_writer_that_fails_on_a_tool_turn_names_its_run(endpoint, client):
    endpoint.key = "another"
    with pytest.raises(openai.APIError, match="API key") as raised:
        client.chat.completions.create(model="self-reflection", messages=WHERE, tools=TOOLS)
    assert history.get_run(raised.value.body["run_id"]).stop_reason == "error"


def test_a_small_model_that_picks_an_answered_call_again_answers_and_is_grounded_in_its_result(
    endpoint, client
):
    endpoint.writer = lambda seen: (
        error(400, message="tools are not supported") if "tools" in seen.body else "It is in Lima."
    )
    supported, pick = (
        {"1": {"status": "supported", "passage": 1}},
        {"call": {"tool": "find_order", "arguments": {"n": 7}}},
    )
    endpoint.judge = lambda seen: pick if "Pick" in seen.text else supported
    first = client.chat.completions.create(model="grounded", messages=WHERE, tools=TOOLS).choices[0].message
    result = {"role": "tool", "tool_call_id": first.tool_calls[0].id, "content": "Order 7 is in Lima."}
    reply = client.chat.completions.create(model="grounded", messages=[*WHERE, first, result], tools=TOOLS)
    claim = history.get_run(reply.run_id).drafts[0].verdicts[1].claims[0]
    assert (reply.choices[0].message.content, claim.passage.file) == ("It is in Lima.", "tool result 1")
