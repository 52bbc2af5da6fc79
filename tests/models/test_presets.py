"""Ollama, Gemini, Anthropic, Azure, OpenRouter and thinking models, as their users meet them."""

import asyncio
import json
import threading
import time

import pytest

from reflection import Recipe, areflect, judge, reflect
from reflection.core.events import Called
from reflection.errors import BadInput, ModelError
from reflection.models import endpoints
from reflection.service import connections
from tests.support.scripted import Raw, chunk, error, refusing, verdict

KEY, SHORT = "sk-test-0123456789", {"max_words": 50}
FILLER = "The shop opens at nine. "


def like_ollama(endpoint, keeps=2050, fingerprint="fp_ollama", chars_a_token=4.5):
    """With a context of 4,096 tokens: it drops earlier turns, and then cuts what is left."""

    def counted(reply):
        def answer(seen):
            sizes = [int(len(message["content"]) / chars_a_token) for message in seen.body["messages"]]
            while sum(sizes) > 4096 and len(sizes) > 1:
                del sizes[0]
            usage = {"prompt_tokens": keeps if sum(sizes) > 4096 else sum(sizes), "completion_tokens": 1}
            return Raw(200, [{**chunk(reply, "stop"), "system_fingerprint": fingerprint, "usage": usage}])

        return answer

    endpoint.writer, endpoint.judge = counted("Fine."), counted(json.dumps(verdict(5)))


@pytest.mark.parametrize("fingerprint", ["fp_ollama", None])
@pytest.mark.parametrize(
    ("keeps", "chars_a_token", "chars"), [(2050, 4.5, 20_000), (4096, 4.2, 17_500), (2050, 1, 5000)]
)
def test_a_cut_prompt_gives_no_verdict_and_no_draft(endpoint, keeps, chars_a_token, chars, fingerprint):
    like_ollama(endpoint, keeps, fingerprint, chars_a_token)
    context = (FILLER * 1000)[:chars]
    judged = judge("Why?", "Because.", context=context)
    assert (judged.stop_reason, judged.confidence, judged.self_score) == ("critic_failed", "low", None)
    assert "OLLAMA_CONTEXT_LENGTH" in judged.drafts[0].verdicts[0].reason
    written = reflect("Why?", context=context, checks=SHORT)
    assert (written.stop_reason, written.output) == ("error", None) and "cut the prompt" in written.error


def test_one_lost_turn_is_a_cut(endpoint):
    like_ollama(endpoint, chars_a_token=3.5)
    turns = [("user", "I am Ada. " * 20), ("assistant", "Hello."), ("user", FILLER * 595)]
    assert "cut the prompt" in reflect([{"role": r, "content": c} for r, c in turns], checks=SHORT).error


def test_a_long_prompt_in_few_tokens_is_whole_and_costs_one_more_call_once(endpoint):
    like_ollama(endpoint, chars_a_token=3)
    first, second = (reflect(FILLER * 400, checks=SHORT) for _ in range(2))
    assert (first.passed, second.passed, len(endpoint.seen)) == (True, True, 3)
    assert first.usage.input_tokens > 2 * second.usage.input_tokens


def test_a_server_that_answers_one_at_a_time_loses_no_call(endpoint, other_endpoint, monkeypatch):
    assert endpoints.max_calls(connections.connect("Ollama", base_url=other_endpoint.url)) == 1
    assert endpoints.max_calls(endpoints.find("http://127.0.0.1:11434/v1")) == 1
    monkeypatch.setattr("reflection.loop.caller.RETRY_SECONDS", 0.45)
    endpoints.save(endpoints.find("environment").model_copy(update={"timeout": 0.5}))
    busy = threading.Lock()

    def in_turn(seen):
        if not busy.acquire(timeout=0.55):
            return None  # its client has left
        time.sleep(0.06)
        busy.release()
        return "Fine."

    async def all_at_once():
        return await asyncio.gather(*(areflect("Why?", checks=SHORT, store=False) for _ in range(16)))

    endpoint.writer = in_turn
    assert all(run.passed for run in asyncio.run(all_at_once())) and len(endpoint.seen) > 16


@pytest.mark.parametrize(
    "nothing",
    [
        Raw(200, [chunk(reasoning="Hm"), chunk(finish="length")]),
        Raw(200, [chunk("<think>"), chunk(finish="length")]),
        error(
            400, message="Could not finish the message because max_tokens or model output limit was reached."
        ),
    ],
)
def test_our_cap_is_lifted_for_a_model_that_spends_it_on_thought(endpoint, nothing):
    endpoint.judge = lambda seen: nothing if seen.body.get("max_tokens", 9999) < 500 else "Yes"
    recipe = Recipe(yes_no=True, brief=True, critic={"max_tokens": 2000})
    assert judge("Why?", "Because.", recipe=recipe).passed
    assert max(len(seen.body["messages"]) for seen in endpoint.seen) == 1
    endpoint.seen.clear()
    assert judge("Why?", "Because.", recipe=recipe).passed
    assert {seen.body["max_tokens"] for seen in endpoint.seen} == {2000}


def test_a_built_in_writer_does_not_cap_a_hosted_critic(endpoint):
    recipe = Recipe(writer={"endpoint": "built-in"}, critic={"endpoint": "environment"})
    assert judge("Why?", "Because.", recipe=recipe).passed
    assert ["max_tokens" in seen.body for seen in endpoint.seen] == [False]


@pytest.mark.parametrize(
    "reply",
    [
        "<thought>Hm.</thought>Fine.",
        "[THINK]Hm.[/THINK]Fine.",
        "<|channel>thought\nHm.<channel|>Fine.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Fine.",
    ],
)
def test_reasoning_in_other_marks_stays_out_of_the_answer(endpoint, reply):
    endpoint.drafts = [reply]
    assert reflect("Why?", checks=SHORT).output == "Fine."


def test_a_model_that_refuses_tools_with_any_reasoning_effort_gets_plain_tools(endpoint):
    def refuse(body):
        if "reasoning_effort" in body:
            return error(400, param="reasoning_effort", message="Unsupported value: 'none'.")
        return "tools" in body and error(
            400, message="Function tools with reasoning_effort are not supported"
        )

    picks = iter([{"tool": "python", "arguments": {"code": "6 * 7"}}, {"tool": "none"}])
    endpoint.judge = lambda seen: {"call": next(picks)} if "call" in seen.schema["properties"] else 5
    refusing(endpoint, refuse)
    assert reflect("Why?", tools=["python"]).passed and "42" in endpoint.seen[-1].text


def test_one_system_message_is_sent_at_the_start(endpoint):
    turns = [("system", "Be kind."), ("user", "Hi"), ("assistant", "Hello"), ("developer", "Be brief.")]
    reflect([{"role": r, "content": c} for r, c in [*turns, ("user", "Why?")]])
    assert endpoint.seen[0].body["messages"][0]["content"] == "Be kind.\n\nBe brief."
    assert not any(m["role"] == "system" for seen in endpoint.seen for m in seen.body["messages"][1:])


def test_gemini_gets_the_cheapest_model_that_it_will_serve(other_endpoint):
    names = ("2.5-pro", "embedding-001", "2.5-flash", "2.5-flash-lite", "2.5-flash-image")
    other_endpoint.models = [f"models/gemini-{name}" for name in names]
    gone = Raw(404, [{"error": {"code": 404, "message": "This model is no longer available to new users."}}])
    refusing(other_endpoint, lambda body: gone if "lite" in body["model"] else None)
    with pytest.raises(ModelError, match=r"has no model .*no longer available to new users"):
        connections.connect("Gemini", base_url=other_endpoint.url, model="models/gemini-2.5-flash-lite")
    assert connections.connect("Gemini", base_url=other_endpoint.url).model == "models/gemini-2.5-flash"


def test_anthropic_lists_by_its_own_header_and_an_extra_header_is_kept_as_a_key(
    endpoint, other_endpoint, home
):
    other_endpoint.models = ["claude-opus-4-1", "claude-haiku-4-5", "claude-sonnet-4-5"]
    listed = Raw(200, {"data": [{"id": name} for name in other_endpoint.models]})
    other_endpoint.listing = lambda sent: listed if sent["x-api-key"] == KEY else error(401, message="Bearer")
    needs = error(400, message="anthropic-workspace-id is required with this key")
    other_endpoint.writer = lambda seen: "Fine." if "anthropic-workspace-id" in seen.headers else needs
    given = {"base_url": other_endpoint.url, "key": KEY}
    with pytest.raises(ModelError, match="anthropic-workspace-id is required"):
        connections.connect("Anthropic", **given)
    with pytest.raises(BadInput, match="Name: value"):
        connections.connect("Anthropic", **given, headers="wrkspc_01234")
    saved = connections.connect("Anthropic", **given, headers="Anthropic-Workspace-Id: wrkspc_01234\r\n")
    endpoints.save(saved, "sk-a-newer-key")
    recipe = Recipe(writer={"endpoint": "Anthropic"}, critic={"endpoint": "environment"})
    assert (saved.model, reflect("Why?", recipe=recipe).passed) == ("claude-haiku-4-5", True)
    other_endpoint.writer = lambda seen: Raw(307, "", {"location": f"{endpoint.url}/chat/completions"})
    reflect("Why?", recipe=recipe)
    assert "wrkspc" not in str([seen.headers for seen in endpoint.seen])
    assert [p.name for p in home.iterdir() if p.is_file() and b"wrkspc" in p.read_bytes()] == ["keys.json"]


def test_a_router_that_reserves_the_whole_output_is_asked_again_with_a_cap(endpoint):
    words = "This request requires more credits, or fewer max_tokens. You can only afford 1500."
    refusing(endpoint, lambda body: body.get("max_tokens", 65536) > 1500 and error(402, message=words))
    run = reflect("Why?")
    assert (run.passed, len(endpoint.seen), run.all(Called)[0].call.settings["max_tokens"]) == (True, 3, 1500)
    endpoint.writer = lambda seen: error(402, message=words)
    assert "no quota left" in reflect("Why?").error and len(endpoint.seen) == 4


def test_an_address_from_azures_portal_works(other_endpoint):
    host, path = other_endpoint.url.removesuffix("/v1"), "/openai/deployments/second/chat/completions"
    path += "?api-version=2025-01-01-preview"
    assert connections.connect("Azure OpenAI", base_url=host + path, key=KEY).model == "second"
    assert reflect("Why?", base_url=host + path).passed
    assert {(seen.path, seen.headers["api-key"]) for seen in other_endpoint.seen} == {(path, KEY)}
    assert endpoints.clean_url(f"{host}/openai/responses?api-version=2025-04-01") == f"{host}/openai/v1"
    with pytest.raises(BadInput, match="no password or query"):
        endpoints.clean_url(f"{host}{path}&api-key={KEY}")
