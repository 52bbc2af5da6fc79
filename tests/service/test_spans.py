"""Spans, decoded from the OTLP that a program of its own sends."""

import os
import subprocess
import sys

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.scripted import Raw, chunk

pytestmark = pytest.mark.slow

PROGRAM = '''
from reflection import reflect

def stock(item: str) -> str:
    """Units in stock."""
    return "SECRET result"

reflect("SECRET question?", critics=["critique"],
        tools=[stock], metadata={"ticket": "SECRET id"}, api_key="sk-key-012345678")
'''


@pytest.fixture
def spans(endpoint, receiver):
    call = {"index": 0, "id": "a", "function": {"name": "stock", "arguments": '{"item": "SECRET"}'}}
    asks, judge = Raw(200, [chunk(tool_calls=[call], finish="tool_calls"), "data: [DONE]"]), endpoint.judge
    endpoint.judge = lambda seen: (
        asks if "tools" in seen.body and len(seen.body["messages"]) == 1 else judge(seen)
    )

    def run(set_up="", **variables):
        subprocess.run(
            [sys.executable, "-c", set_up + PROGRAM],
            env={**os.environ, "OTEL_EXPORTER_OTLP_ENDPOINT": receiver.url, **variables},
            check=True,
        )
        sent = b"".join(body for _, body, _ in receiver.posts)
        assert b"sk-key" not in sent
        batches = ExportTraceServiceRequest.FromString(sent).resource_spans
        return [span for batch in batches for scope in batch.scope_spans for span in scope.spans], sent

    return run


def attributes(span):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in span.attributes}


def test_a_run_is_one_trace_with_scores_and_no_text_unless_they_are_switched_off(
    spans, endpoint, other_endpoint
):
    switched_off = f"""
import os, reflection
os.environ["OTEL_TRACES_EXPORTER"] = "none"
assert reflection.reflect("Untraced?", base_url="{other_endpoint.url}").passed
del os.environ["OTEL_TRACES_EXPORTER"]
"""
    found, sent = spans(switched_off)
    [root] = [span for span in found if not span.parent_span_id]
    steps = [span for span in found if span is not root]
    assert (root.name, {span.name for span in steps}) == (
        "invoke_agent self-reflection",
        {"chat scripted", "execute_tool stock"},
    )
    assert all(
        span.parent_span_id == root.span_id and span.end_time_unix_nano <= root.end_time_unix_nano
        for span in steps
    )
    assert attributes(root)["gen_ai.evaluation.score.value"] == 100
    assert (root.events[0].name, attributes(root.events[0])["gen_ai.evaluation.name"]) == (
        "gen_ai.evaluation.result",
        "critique.accuracy",
    )
    chats = [attributes(span) for span in steps if span.name.startswith("chat")]
    assert [
        one["reflection.score.critique.accuracy"] for one in chats if one["reflection.role"] == "critique"
    ] == [25, 100]
    assert {one["gen_ai.provider.name"] for one in chats} == {endpoint.url.split("/")[2]}
    assert (len(chats), b"SECRET" in sent, b"answer." in sent) == (len(endpoint.seen), False, False)


def test_a_program_with_its_own_provider_gets_them_with_text_when_asked_for(spans, receiver):
    set_up = f"""
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider, export
trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(export.BatchSpanProcessor(OTLPSpanExporter("{receiver.url}")))
"""
    _, sent = spans(
        set_up, OTEL_EXPORTER_OTLP_ENDPOINT="", OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT="true"
    )
    assert all(
        text in sent for text in (b"SECRET question", b"SECRET result", b"SECRET id", b"A precise answer.")
    )
