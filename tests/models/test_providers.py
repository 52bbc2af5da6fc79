"""What particular providers send, over real HTTP: waits, quotas, refusals, tool calls and usage."""

import json
import time

import pytest

from reflection import Recipe, reflect
from reflection.core.events import Called
from reflection.models import client, endpoints, prices, transport
from tests.support.scripted import Raw, chunk, error, refusing, verdict

STOP = chunk(finish="stop")
SLOW_DOWN = "You exceeded your current quota, please check your plan and billing details."


def written(endpoint, *replies, **settings):
    endpoint.drafts = list(replies)
    return reflect("Why?", recipe=Recipe(checks={"max_words": 50}, **settings), store=False)


def whole(text):
    return Raw(200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})


def gemini_429(*details):
    return Raw(429, [{"error": {"code": 429, "message": SLOW_DOWN, "details": list(details)}}])


def routed(status, raw):
    return error(status, message="Provider returned error", code=status, metadata={"raw": raw})


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted and not made."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr(client, "sleep", note)
    return noted


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (gemini_429({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34s"}), 34),
        (gemini_429({"retryDelay": "7.5s"}), 7.5),
        (error(429, {"retry-after-ms": 45500, "retry-after": 46}), 45.5),
        (error(429, {"retry-after-ms": "soon", "retry-after": 9}), 9),
        (error(429, message="Rate limit reached. Please try again in 1m26.4s. Visit the docs."), 86.4),
        (error(429, message="Please try again in 820ms."), 0.82),
        (error(429, message="Please retry after 20 seconds. 3 more ways are listed."), 20),
        (error(429, message="Limit of 15 per 60s. Please wait 42 seconds before retrying."), 42),
        (error(503, message="Loading. Try again in 2 minutes"), 120),
        (routed(429, json.dumps({"error": {"message": "Please retry in 12.5s."}})), 12.5),
        (error(429, message="Try again in 1.2.3 moments, or retry after 2026-01-01"), 0),
    ],
)
def test_it_waits_as_long_as_it_is_told(endpoint, waits, reply, seconds):
    assert written(endpoint, reply, "Fine.").output == "Fine."
    assert waits == [pytest.approx(seconds, abs=0.11)]


def test_a_quota_for_a_minute_is_outlasted_and_a_lasting_one_is_quoted(endpoint, waits):
    endpoint.writer = lambda seen: gemini_429() if sum(waits) < 60 else "Fine."
    assert written(endpoint).output == "Fine."
    waits.clear()
    endpoint.writer = lambda seen: gemini_429()
    assert "check your plan" in written(endpoint).error
    assert 60 < sum(waits) < 80 and len(waits) < 25
    waits.clear()
    assert written(endpoint, budget={"seconds": 30}).error and sum(waits) < 30


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(429, code="credit_balance_exhausted", message="Top up."), "no quota left (Top up)"),
        (error(429, code="project_spend_limit_exceeded", message="Spent."), "no quota left (Spent)"),
        (error(429, code="organization_usage_limit_exceeded", message="Used."), "no quota left (Used)"),
        (error(400, message="Your credit balance is too low to access the API."), "no quota left"),
        (gemini_429({"quotaId": "GenerateRequestsPerDayPerProject"}, {"retryDelay": "3s"}), "no quota left"),
        (error(429, message="Request too large for m: Limit 30000, Requested 45000."), "Requested 45000"),
        (Raw(429, {"error": "Your team has reached its monthly spending limit."}), "no quota left"),
        (error(429, code="1113", message="Insufficient balance. Please recharge."), "no quota left"),
        (
            Raw(200, {"choices": [{**chunk("Half", "stop")["choices"][0], "error": {"code": 402}}]}),
            "no quota",
        ),
        (error(413, code="rate_limit_exceeded", message="Limit 6000."), "too large"),
        (error(429, message="Tokens per day: try again in 2h3m."), "asks to wait 7,380 s"),
        (error(403, message="Country, region, or territory not supported"), "not allow the request (Country"),
        (Raw(403, "<html>Blocked: streaming tools, temperature</html>"), "not allow the request (a web"),
        (error(403, code="model_not_found", message="No access to the model"), "has no model"),
        (error(403, message="Flagged", metadata={"flagged_input": "a tool"}), "content filter"),
        (error(404, type="not_found_error", message="model: claude-9"), "has no model"),
        (error(404, message="No endpoints found matching your data policy"), "your data policy); use"),
        (routed(400, json.dumps({"error": {"message": "Roles must alternate"}})), "Roles must alternate"),
        (routed(400, "plain words"), "plain words"),
        (routed(400, {"detail": "an object"}), "an object"),
        (routed(400, json.dumps({"error": {"code": "context_length_exceeded"}})), "prompt is too long"),
        (error(400, message="Bad role in {'stream': True}"), "Bad role"),
        (Raw(200, [chunk("Half"), chunk(finish="model_length")]), "raise writer.max_tokens"),
        (Raw(200, [chunk("Half"), chunk(finish="MAX_TOKENS")]), "raise writer.max_tokens"),
        (Raw(200, [chunk("Half"), chunk(finish="content_filter: RECITATION")]), "content filter"),
    ],
)
def test_a_lasting_fault_fails_at_once_in_its_own_words(endpoint, waits, reply, words):
    run = written(endpoint, reply)
    assert (run.output, len(endpoint.seen)) == (None, 1)
    assert words in run.error


@pytest.mark.parametrize("reason", ["insufficient_system_resource", "abort", "network_error", "incomplete"])
def test_a_reply_that_stopped_for_another_reason_is_not_whole(endpoint, waits, reason):
    half = Raw(200, [chunk("Half"), chunk(finish=reason), STOP])
    assert written(endpoint, half, "Whole.").output == "Whole."
    assert f"broke off its reply ({reason})" in written(endpoint, half).error


@pytest.mark.parametrize("reason", ["STOP", "eos", "end_turn", "stop_sequence", "COMPLETE"])
def test_other_words_for_stop(endpoint, reason):
    assert written(endpoint, Raw(200, [chunk("Fine."), chunk(finish=reason)])).output == "Fine."


def test_a_key_that_may_not_ask_for_logprobs_does_without(endpoint):
    refusal = error(403, message="You are not allowed to request logprobs from this model")
    endpoint.judge = lambda seen: refusal if "logprobs" in seen.body else "Yes"
    run = reflect("Why?", recipe=Recipe(yes_no=True, max_iterations=1))
    assert "logprobs" in endpoint.judged[0].body and "logprobs" not in endpoint.judged[-1].body
    assert not any(event.call.error for event in run.all(Called))


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, message="Your organization must be verified to stream this model."),
        error(400, param="stream", code="unsupported_value"),
        error(403, message="Streaming is not allowed for this key"),
    ],
)
def test_a_model_that_may_not_stream_answers_whole(endpoint, refusal):
    endpoint.writer = lambda seen: whole("Fine.")
    endpoint.judge = lambda seen: whole(json.dumps(verdict(5)))
    refusing(endpoint, lambda body: refusal if body.keys() & {"stream", "stream_options"} else None)
    assert (reflect("Why?").stop_reason, len(endpoint.seen)) == ("approved", 3)


def test_a_router_with_no_tool_use_gets_plain_tools(endpoint):
    refusal = error(404, code=404, message="No endpoints found that support tool use.")
    picks = iter([{"tool": "python", "arguments": {"code": "6 * 7"}}, {"tool": "none"}])
    endpoint.judge = lambda seen: {"call": next(picks)} if "call" in seen.schema["properties"] else 5
    refusing(endpoint, lambda body: refusal if "tools" in body else None)
    assert reflect("Why?", tools=["python"]).passed
    assert "42" in endpoint.seen[-1].text


def test_keep_alives_count_as_life_but_not_for_ever(endpoint, waits, monkeypatch):
    def thinking(comments):
        for _ in range(comments):
            yield ": OPENROUTER PROCESSING"
            time.sleep(0.03)
        yield from (chunk("Thought out."), STOP)

    endpoints.save(endpoints.find("environment").model_copy(update={"timeout": 1}))
    written(endpoint, "The client is loaded now.")
    endpoint.writer = lambda seen: Raw(200, thinking(45))
    assert written(endpoint).output == "Thought out."
    monkeypatch.setattr(transport, "_MAX_THINKING_SECONDS", 0)
    monkeypatch.setattr(client, "MAX_ATTEMPTS", 1)
    endpoint.writer = lambda seen: Raw(200, thinking(10_000))
    assert "sent nothing" in written(endpoint).error


def part(index, call_id, name, arguments):
    return {"index": index, "id": call_id, "function": {"name": name, "arguments": arguments}}


ONE, TWO, OPEN = '{"code": "1 + 1"}', '{"code": "2 + 2"}', '{"code": '
CALLS = {
    "one index": [part(0, "a", "python", ONE), part(0, "b", "python", TWO)],
    "one index, no ids": [part(0, "", "python", ONE), part(0, "", "python", TWO)],
    "objects": [part(0, "a", "python", json.loads(ONE)), part(1, "b", "python", json.loads(TWO))],
    "one index, in parts": [
        *(part(0, "a", "python", ""), part(0, None, None, ONE)),
        *(part(0, "b", "python", OPEN), part(0, None, None, '"2 + 2"}')),
    ],
    "from 1, interleaved": [
        *(part(1, "a", "python", OPEN), part(2, "b", "python", OPEN)),
        *(part(1, None, None, '"1 + 1"}'), part(2, None, None, '"2 + 2"}')),
    ],
    "name repeated": [
        part(0, "a", "python", OPEN),
        part(0, "a", "python", '"1 + 1"}'),
        part(1, "b", "python", TWO),
    ],
    "an id for each part": [
        part(0, "a", "python", OPEN),
        part(0, "x", "", '"1 + 1"}'),
        part(1, "b", "python", TWO),
    ],
}


@pytest.mark.parametrize("shape", CALLS)
def test_parallel_tool_calls_stay_apart(endpoint, shape):
    first = Raw(200, [*(chunk(tool_calls=[call]) for call in CALLS[shape]), chunk(finish="tool_calls")])
    call = written(endpoint, first).all(Called)[0].call
    assert [one["function"] for one in call.tool_calls] == [
        {"name": "python", "arguments": arguments} for arguments in (ONE, TWO)
    ]


MISSING = error(400, message="The `reasoning_content` in the thinking mode must be passed back to the API.")
UNKNOWN = error(400, message="for 'role:assistant': property 'reasoning_content' is unsupported")


@pytest.mark.parametrize(
    ("thought", "wanted", "refusal"), [("hmm", "hmm", MISSING), ("", "", MISSING), ("hmm", None, UNKNOWN)]
)
def test_reasoning_goes_back_with_tool_calls_where_it_is_taken(endpoint, thought, wanted, refusal):
    first = Raw(
        200, [chunk(reasoning_content=thought), chunk(tool_calls=[part(0, "a", "python", ONE)]), STOP]
    )
    endpoint.judge = lambda seen: first if len(endpoint.judged) == 1 else 5

    def refuse(body):
        sent = [turn.get("reasoning_content") for turn in body["messages"] if turn.get("tool_calls")]
        return refusal if sent not in ([], [wanted]) else None

    refusing(endpoint, refuse)
    assert reflect("Why?", tools=["python"]).passed
    assert endpoint.seen[-1].body["messages"][1].get("reasoning_content") == wanted


def test_concessions_that_undo_each_other_end(endpoint):
    first = Raw(200, [chunk(tool_calls=[part(0, "a", "python", ONE)]), STOP])
    endpoint.judge = lambda seen: first if len(endpoint.judged) == 1 else MISSING
    assert not reflect("Why?", tools=["python"], max_iterations=1).passed
    assert len(endpoint.judged) < 8


def test_thinking_and_cache_writes_are_counted_and_priced(endpoint, monkeypatch):
    def cost_at(address, model, **usage):
        """The call goes to loopback, and is priced as if it had gone to `address`."""
        there = endpoints.Endpoint(name="there", base_url=address)
        monkeypatch.setattr(prices, "cost", lambda _, *rest: listed(there, *rest))
        endpoint.models = [model]
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, **usage}
        return written(endpoint, Raw(200, [chunk("Fine."), {**STOP, "usage": usage}]), model=model).usage

    listed = prices.cost
    gemini, router = "https://generativelanguage.googleapis.com/v1beta/openai", "https://openrouter.ai/api/v1"
    plain = cost_at(gemini, "gemini-2.5-flash", total_tokens=1100)
    thought = cost_at(gemini, "models/gemini-2.5-flash", total_tokens=1900)
    assert (plain.output_tokens, thought.output_tokens) == (100, 900)
    assert thought.cost == cost_at(gemini, "gemini-2.5-flash", completion_tokens=900).cost > plain.cost
    claude = (router, "anthropic/claude-sonnet-4.5")
    assert cost_at(*claude, prompt_tokens_details={"cache_write_tokens": 800}).cost > cost_at(*claude).cost


def test_a_guessed_model_that_is_not_deployed_asks_for_a_name(other_endpoint):
    other_endpoint.listing = Raw(200, {"data": [{"id": "in-the-catalogue"}]})
    assert "No model was named" in reflect("Why?", base_url=other_endpoint.url).error
