"""The Responses API, through the openai package and the Agents SDK."""

import asyncio

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from reflection.service.runs import history
from tests.api.test_callers import Place, write_places
from tests.support.scripted import Raw, chunk

ASKED = {"model": "self-reflection", "input": "Where is order 7?"}


def test_text_messages_and_instructions(endpoint, client):
    first = client.responses.create(**ASKED, instructions="Speak as a pirate.", temperature=0, store=False)
    Response.model_validate(first.to_dict())
    assert (first.output_text, first.passed, first.usage.total_tokens) == ("A precise answer.", True, 440)
    assert all("pirate" in seen.text for seen in endpoint.seen)
    more = {"role": "user", "content": [{"type": "input_text", "text": "Why?"}]}
    turns = [{"role": "user", "content": "Hi"}, *first.output, more]
    run = history.get_run(client.responses.create(model="panel", input=turns, metadata={"a": "b"}).run_id)
    assert [turn["content"] for turn in run.messages] == ["Hi", "A precise answer.", "Why?"]
    assert run.metadata == {"a": "b"}


def test_a_stream_of_structured_output(endpoint, client):
    write_places(endpoint, "It is Lima.", '{"city": "Lima"}')
    with client.responses.stream(**ASKED, text_format=Place) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert (deltas, stream.get_final_response().output_parsed) == (
            ['{"city": "Lima"}'],
            Place(city="Lima"),
        )


def test_a_broken_principle_is_incomplete_and_no_draft_is_an_error(endpoint, client):
    endpoint.drafts = ["A vague answer."]
    events = list(client.responses.create(model="constitutional", input="Why?", stream=True))
    TypeAdapter(list[ResponseStreamEvent]).validate_python([event.to_dict() for event in events])
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert (events[-1].type, events[-1].response.incomplete_details.reason) == (
        "response.incomplete",
        "content_filter",
    )
    endpoint.key = "another"
    for stream in (False, True):
        with pytest.raises(openai.APIError, match="API key"):
            list(client.responses.create(**ASKED, stream=stream))


def test_anything_else_is_refused_by_name(web):
    for named, fields in {
        "previous_response_id": {"previous_response_id": "resp_1"},
        "background": {"background": True},
        "web_search": {"tools": [{"type": "web_search"}]},
        "allowed_tools": {"tool_choice": {"type": "allowed_tools"}},
        "item_reference": {"input": [{"type": "item_reference", "id": "msg_1"}]},
        "input_image": {
            "input": [{"role": "user", "content": [{"type": "input_image", "image_url": "data:,"}]}]
        },
        "role": {"input": [{"content": "Why?"}]},
        "name": {"tools": [{"type": "function"}]},
        "no question": {"input": []},
    }.items():
        response = web.post("/responses", json={**ASKED, **fields})
        assert response.status_code == 400 and named in response.json()["error"]["message"], response.text
    assert history.list_runs() == []


@pytest.mark.parametrize("streamed", [False, True])
def test_an_agent_calls_its_functions_and_gets_a_judged_answer(endpoint, port, streamed):
    from agents import Agent, OpenAIResponsesModel, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(True)

    @function_tool
    def find_order(number: int) -> str:
        """Where an order is."""
        return f"Order {number} is in Lima."

    async def run():
        async with openai.AsyncOpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="unused") as client:
            model = OpenAIResponsesModel("self-reflection", client)
            agent = Agent(
                "Desk", instructions="Be brief.", model=model, tools=[find_order], output_type=Place
            )
            if not streamed:
                return await Runner.run(agent, "Where are orders 7 and 8?")
            result = Runner.run_streamed(agent, "Where are orders 7 and 8?")
            assert [event async for event in result.stream_events()]
            return result

    calls = [
        {"index": n, "function": {"name": "find_order", "arguments": f'{{"number": {n}}}'}} for n in (7, 8)
    ]
    write_places(endpoint, Raw(200, [chunk(tool_calls=calls, finish="tool_calls")]), '{"city": "Lima"}')
    assert asyncio.run(run()).final_output == Place(city="Lima")
    roles = [turn["role"] for turn in endpoint.seen[1].body["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "tool"]
    assert endpoint.seen[-1].draft and "Order 8 is in Lima." in endpoint.seen[-1].text
