"""How "OpenAI-compatible" endpoints differ and fail, over real HTTP."""

import asyncio
import json
import random
import threading
import time

import pytest

from reflection import Recipe, areflect, reflect
from reflection.core.events import Called
from reflection.models import client, endpoints
from reflection.service.jobs import engine
from reflection.service.runs import background, history
from reflection.service.runs.start import execute, new_run
from tests.support.scripted import Held, Raw, chunk, error, refusing, verdict, wait_until

SHORT = {"max_words": 50}
STOP = chunk(finish="stop")


def written(endpoint, *replies, **settings):
    endpoint.drafts = list(replies)
    return reflect("Why?", recipe=Recipe(checks=SHORT, **settings))


def change(**settings):
    endpoints.save(endpoints.find("environment").model_copy(update=settings))


@pytest.fixture
def few_attempts(monkeypatch):
    monkeypatch.setattr(client, "MAX_ATTEMPTS", 2)


MISTRAL = {
    "message": {"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options", "include_usage"]}]}
}


@pytest.mark.parametrize(
    ("field", "refusal", "instead"),
    [
        ("max_tokens", error(400, param="max_tokens", code="unsupported_parameter"), "max_completion_tokens"),
        ("max_tokens", error(400, message="'max_tokens' is not supported here"), "max_completion_tokens"),
        ("temperature", error(400, param="temperature", code="unsupported_value"), None),
        ("temperature", error(400, message="`temperature` is deprecated for this model."), None),
        ("temperature", error(400, message="This model does not support temperature: value not found"), None),
        ("stream_options", Raw(422, MISTRAL), None),
    ],
)
def test_a_refused_field_costs_one_call_and_what_was_sent_is_recorded(endpoint, field, refusal, instead):
    refusing(endpoint, lambda body: refusal if field in body else None)
    runs = [reflect("Why?", recipe=Recipe(checks=SHORT, writer={"max_tokens": 99})) for _ in range(2)]
    assert ([run.output for run in runs], len(endpoint.seen)) == (["Fine."] * 2, 3)
    assert field in endpoint.seen[0].body
    sent = runs[0].all(Called)[0].call.settings
    assert field not in sent and (not instead or sent[instead] == 99)


def test_what_one_model_refuses_is_still_sent_to_another(endpoint):
    refusing(
        endpoint,
        lambda b: error(400, param="temperature") if "temperature" in b and b["model"] == "second" else None,
    )
    reflect("Why?", checks=SHORT, model="second")
    reflect("Why?", checks=SHORT)
    assert "temperature" in endpoint.seen[-1].body


def test_tools_with_a_reasoning_model(endpoint):
    refusal = error(
        400, param="reasoning_effort", message="Function tools with reasoning_effort are not supported"
    )
    refusing(
        endpoint, lambda body: refusal if "tools" in body and body.get("reasoning_effort") != "none" else None
    )
    assert reflect("Why?", tools=["python"]).stop_reason == "approved"
    assert "tools" in endpoint.seen[-1].body


@pytest.mark.parametrize("refused", [["json_schema"], ["json_schema", "json_object"]])
def test_formats_fall_back_to_the_prompt_alone(endpoint, refused):
    refusal = error(400, message="This response_format type is unavailable now")
    refusing(
        endpoint, lambda body: refusal if body.get("response_format", {}).get("type") in refused else None
    )
    assert reflect("Why?").stop_reason == "approved"
    formats = [seen.body.get("response_format", {}).get("type") for seen in endpoint.judged]
    assert formats == ["json_schema", "json_object", None][: len(refused) + 1]
    assert "json" in endpoint.judged[-1].text.lower()


def test_schemas_are_strict_and_have_no_bounds(endpoint, tmp_path):
    def check(schema):
        assert not schema.keys() & {"minimum", "maximum", "maxLength", "maxItems"}
        if schema["type"] == "object":
            assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
        for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            check(inner)

    (tmp_path / "why.txt").write_text("Why a vague answer?")
    critics = ["critique", "aspects", "ensemble", "constitution", "checklist"]
    reflect("Why?", critics=critics, docs=["why.txt"], max_iterations=1)
    schemas = [seen.schema for seen in endpoint.judged if seen.schema]
    assert len({json.dumps(schema) for schema in schemas}) == 4
    for schema in schemas:
        check(schema)


@pytest.mark.parametrize(
    "reply",
    [
        error(400, code="json_validate_failed", failed_generation=json.dumps(verdict(4))),
        Raw(200, [chunk(reasoning_content=json.dumps(verdict(4))), chunk(""), STOP]),
        "The format was ignored.\nScore: 4/5",
    ],
)
def test_a_verdict_in_an_odd_place_is_read(endpoint, reply):
    endpoint.judge = lambda seen: reply
    assert (reflect("Why?").self_score, len(endpoint.judged)) == (75, 1)


THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "hmm"}]}
SHAPES = {
    "reasoning": [chunk(reasoning="hmm"), chunk("Fine."), STOP],
    "reasoning_content": [chunk(reasoning_content="hmm"), chunk("Fine."), STOP],
    "split tag": [chunk("<th"), chunk("ink>hmm</thi"), chunk("nk>\n\nFine."), STOP],
    "closing tag only": [chunk("hmm</think>Fine."), STOP],
    "parts": [
        chunk([THINKING]),
        chunk([{"type": "text", "text": "Fi"}, {"type": "text", "text": "ne."}]),
        STOP,
    ],
    "azure": [{"choices": []}, chunk("Fine."), {"choices": [{"content_filter_results": {}}]}, STOP],
    "comments": [": PROCESSING", chunk("Fine."), ": PROCESSING", STOP],
    "not streamed": {"choices": [{"message": {"content": "Fine."}, "finish_reason": "stop"}]},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_reply_shapes_give_the_draft_alone(endpoint, shape):
    run = written(endpoint, Raw(200, SHAPES[shape]))
    assert (run.output, len(endpoint.seen)) == ("Fine.", 1)
    assert ("hmm" in run.all(Called)[0].call.reasoning) == ("hmm" in str(SHAPES[shape]))


def test_line_separators_and_split_emoji_survive(endpoint):
    halves = [f"data: {json.dumps(chunk(half))}" for half in ("\ud83d", "\ude00")]
    assert written(endpoint, Raw(200, [chunk("a\u2028b "), *halves, STOP])).output == "a\u2028b 😀"


def test_usage_that_repeats_is_counted_once(endpoint):
    chunks = [
        {**c, "usage": {"prompt_tokens": 7, "completion_tokens": n}}
        for n, c in enumerate([chunk("Fine."), STOP], 1)
    ]
    run = written(endpoint, Raw(200, chunks))
    assert (run.usage.input_tokens, run.usage.output_tokens, run.all(Called)[0].call.estimated) == (
        7,
        2,
        False,
    )


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_missing_usage_is_estimated_and_marked(endpoint, usage):
    call = written(endpoint, Raw(200, [chunk("word " * 20), {**STOP, "usage": usage}])).all(Called)[0].call
    assert (call.estimated, call.input_tokens, call.output_tokens) == (True, 1, 25)


def test_tool_calls_without_an_index_keep_their_signature(endpoint):
    signature = {"google": {"thought_signature": "abc"}}
    calls = [
        {"id": "a", "function": {"name": "python", "arguments": '{"code": '}, "extra_content": signature},
        {"function": {"arguments": '"1 + 1"}'}},
        {"id": "b", "function": {"name": "python", "arguments": '{"code": "2 + 2"}'}},
    ]
    first = Raw(200, [*(chunk(tool_calls=[call]) for call in calls), STOP])
    endpoint.judge = lambda seen: first if len(endpoint.judged) == 1 else 5
    reflect("Why?", tools=["python"])
    _, assistant, *results = endpoint.judged[1].body["messages"]
    assert assistant["tool_calls"][0]["extra_content"] == signature
    assert [(result["tool_call_id"], result["content"].strip()) for result in results] == [
        ("a", "2"),
        ("b", "4"),
    ]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(200, [chunk(reasoning="hmm"), chunk(finish="length")]), "raise writer.max_tokens"),
        (Raw(200, [chunk(""), STOP]), "empty reply"),
        (Raw(200, [chunk(refusal="I can't help."), STOP]), "refused to answer (I can't help."),
        (Raw(200, [chunk("Half"), chunk(finish="content_filter")]), "content filter"),
        (error(400, code="content_filter"), "content filter"),
        (Raw(200, {"error": "Unexpected endpoint or method. (POST /chat/completions)"}), "/v1"),
        (Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]), "refused the API key"),
        (error(429, code="insufficient_quota"), "no quota left"),
        (error(429, {"retry-after": 172800}, message="slow down"), "asks to wait 172,800 s"),
        (error(400, code="context_length_exceeded"), "prompt is too long"),
        (
            Raw(400, {"object": "error", "message": "The maximum context length is 4096 tokens."}),
            "prompt is too long",
        ),
        (error(400, type="exceed_context_size_error"), "prompt is too long"),
        (error(404, message='model "llama9" not found, try pulling it first'), "has no model"),
        (error(400, message="Something else."), "Something else"),
    ],
)
def test_a_lasting_fault_is_named_and_not_retried(endpoint, reply, cause):
    run = written(endpoint, reply)
    assert (run.stop_reason, run.output, len(endpoint.seen)) == ("error", None, 1)
    assert cause in run.error


PASSING = {
    "429": error(429, {"retry-after": 0}, message="slow down"),
    "500": error(500, message="oops"),
    "gateway page": Raw(502, "<html>Bad gateway</html>"),
    "array": Raw(503, [{"error": {"code": 503, "message": "overloaded"}}]),
    "reset": None,
    "200 with an error": Raw(200, {"error": {"code": 502, "message": "provider down"}}),
    "200 with a page": Raw(200, "<html>Sign in</html>"),
    "error in mid-stream": Raw(200, [chunk("Half"), {"error": {"message": "lost"}}]),
    "no finish reason": Raw(200, [chunk("Half"), "data: [DONE]"]),
}


@pytest.mark.parametrize("fault", [*PASSING, "stall"])
def test_a_passing_fault_is_retried_and_half_a_draft_is_dropped(endpoint, fault):
    change(timeout=1 if fault == "stall" else 60)
    run = written(endpoint, PASSING.get(fault, Held("Half")), "Whole.")
    assert (run.output, run.usage.calls) == ("Whole.", 1)
    assert "tried again" in run.all(Called)[0].call.notes[0]


def test_retries_end_and_are_made_in_one_layer(endpoint, few_attempts):
    assert "/v1" in written(endpoint, PASSING["200 with a page"]).error
    assert "2 times in a row" in written(endpoint, PASSING["500"]).error
    assert len(endpoint.seen) == 4


def test_a_wait_is_shown_with_its_cause_and_can_be_stopped(endpoint):
    endpoint.drafts = [error(429, {"retry-after": 200})]
    run_id = background.launch(new_run("Why?", Recipe()))
    waiting = wait_until(lambda: "".join(live.waiting for live in history.watch(run_id)[1].live.values()))
    assert "limiting the rate of calls. Waiting 200 s" in waiting
    background.stop(run_id)
    assert wait_until(lambda: history.get_run(run_id).stop_reason) == "cancelled"


def test_when_one_critic_fails_for_good_the_others_count(endpoint, few_attempts):
    endpoint.judge = lambda seen: (
        PASSING["500"] if "clarity" in seen.text else endpoint.scores.get(seen.draft, 5)
    )
    run = reflect("Why?", critics=["aspects"])
    assert (run.stop_reason, run.output, run.self_score) == ("critic_failed", "A precise answer.", 100)


def many(count, **arguments):
    async def all_at_once():
        return await asyncio.gather(*(areflect(f"Question {n}?", **arguments) for n in range(count)))

    return asyncio.run(all_at_once())


@pytest.mark.slow
def test_many_runs_end_the_same_with_a_fifth_of_calls_failing(endpoint):
    dice, failing = random.Random(1), [0.0]

    def flaky(reply):
        return lambda seen: dice.choice(list(PASSING.values())) if dice.random() < failing[0] else reply(seen)

    endpoint.writer = flaky(lambda seen: f"Draft {random.Random(seen.text).random()}")
    endpoint.judge = flaky(lambda seen: random.Random(seen.text).choice([3, 4, 5]))
    calm = [{**run.to_dict(), "id": ""} for run in many(40, store=False)]
    calls, failing[0] = len(endpoint.seen), 0.2
    assert [{**history.get_run(run.id).to_dict(), "id": ""} for run in many(40)] == calm
    assert len(endpoint.seen) - calls > 1.1 * calls


def counting(endpoint, allowed=1000):
    """Counts the calls in flight, and answers 429 to those over `allowed`."""
    lock, state = threading.Lock(), {"now": 0, "peak": 0, "refused": 0}

    def writer(seen):
        with lock:
            if state["now"] >= allowed:
                state["refused"] += 1
                return error(429)
            state["now"] += 1
            state["peak"] = max(state["peak"], state["now"])
        time.sleep(0.05)
        with lock:
            state["now"] -= 1
        return "Fine."

    endpoint.writer = writer
    return state


def test_calls_in_flight_are_limited(endpoint, monkeypatch):
    monkeypatch.setenv("REFLECTION_MAX_CALLS", "3")
    state = counting(endpoint)
    assert all(run.passed for run in many(12, checks=SHORT, store=False))
    assert 1 < state["peak"] <= 3


def test_the_limit_backs_off_on_429(endpoint):
    state = counting(endpoint, allowed=2)
    assert all(run.passed for run in many(24, checks=SHORT, store=False))
    assert 0 < state["refused"] < 48


def test_a_person_is_not_stuck_behind_a_batch(endpoint):
    change(max_calls=4)
    held = Held("Slow", " row.")
    endpoint.writer = lambda seen: held if "Row" in seen.text else "Quick."
    rows = [
        engine.spawn(execute(new_run("Row?", Recipe(checks=SHORT), batch="b"), None, {})) for _ in range(20)
    ]
    wait_until(lambda: len(endpoint.seen) == 3)
    assert (reflect("Why?", checks=SHORT).output, len(endpoint.seen)) == ("Quick.", 4)
    held.release.set()
    assert {row.result(60).output for row in rows} == {"Slow row."}
