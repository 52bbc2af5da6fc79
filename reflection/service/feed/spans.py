"""A run as OpenTelemetry spans in the GenAI conventions, if the standard variables ask for them."""

import logging
import os
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from reflection.core.events import Called, Message, Stopped, ToolUsed
from reflection.core.task import as_text
from reflection.core.verdict import Verdict
from reflection.runs.run import Run

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_log = logging.getLogger("reflection")


class _Span(NamedTuple):
    name: str
    start: float
    end: float
    attributes: Mapping[str, Any]
    error: str | None = None


def export(run: Run) -> None:
    """Its work since it last stopped. A fault in tracing never harms a run."""
    if not _is_asked_for():
        return
    try:
        if tracer := _tracer():
            first = max(
                (n + 1 for n, event in enumerate(run.events[:-1]) if isinstance(event, Stopped)), default=0
            )
            _record(tracer, _whole(run, first), list(_steps(run, first)))
    except Exception:
        _log.exception("A run's spans could not be made")


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip().lower()


def _is_asked_for() -> bool:
    exporters = _setting("OTEL_TRACES_EXPORTER")
    address = _setting("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or _setting("OTEL_EXPORTER_OTLP_ENDPOINT")
    return _setting("OTEL_SDK_DISABLED") != "true" and ("otlp" in exporters if exporters else bool(address))


def _with_text() -> bool:
    return _setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") in (
        "true",
        "span_only",
        "span_and_event",
    )


@cache
def _tracer() -> "Tracer | None":
    """That of the program, if it has set OpenTelemetry up itself."""
    try:
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        _log.warning("Spans need an extra; in a clone, run: pip install “.[otel]”.")
        return None
    if not isinstance(provider := trace.get_tracer_provider(), TracerProvider):
        if (
            _setting("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or _setting("OTEL_EXPORTER_OTLP_PROTOCOL")
        ) == "grpc":
            _log.warning("Spans are sent as http/protobuf, not gRPC; give the collector's HTTP address.")
        is_named = _setting("OTEL_SERVICE_NAME") or "service.name=" in _setting("OTEL_RESOURCE_ATTRIBUTES")
        provider = TracerProvider(
            resource=Resource.create({} if is_named else {"service.name": "reflection-studio"})
        )
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider.get_tracer("reflection")


def _record(tracer: "Tracer", whole: _Span, steps: list[_Span]) -> None:
    from opentelemetry import trace

    def begin(span: _Span, context: Any = None) -> Any:
        given = {name: value for name, value in span.attributes.items() if value is not None}
        kind = trace.SpanKind.CLIENT if span.name.startswith("chat") else trace.SpanKind.INTERNAL
        begun = tracer.start_span(span.name, context, kind, given, start_time=int(span.start * 1e9))
        if span.error:  # its words may quote a message
            begun.set_attribute("error.type", "_OTHER")
            begun.set_status(trace.StatusCode.ERROR, span.error if _with_text() else None)
        return begun

    root = begin(whole)
    for step in steps:
        begin(step, trace.set_span_in_context(root)).end(int(step.end * 1e9))
    root.end(int(whole.end * 1e9))


def _whole(run: Run, first: int) -> _Span:
    best, metadata = run.best_draft, run.metadata if _with_text() else {}
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": "reflection-studio",
        "gen_ai.agent.name": run.recipe.label,
        "gen_ai.evaluation.name": "self_score",
        "gen_ai.evaluation.score.value": run.self_score,
        "gen_ai.evaluation.score.label": "pass" if run.passed else "fail",
        "reflection.run_id": run.id,
        **{
            f"reflection.{name}": getattr(run, name)
            for name in ("state", "stop_reason", "confidence", "best")
        },
        **{f"reflection.draft_{draft.iteration}.score": draft.score for draft in run.drafts},
        **_scores(run, best.verdicts if best else []),
        **{f"reflection.metadata.{name}": as_text(value) for name, value in metadata.items()},
        **_texts(run.messages, run.output or ""),
    }
    return _Span(
        f"invoke_agent {run.recipe.label}", run.events[first].at, run.events[-1].at, attributes, run.error
    )


def _steps(run: Run, first: int) -> Iterator[_Span]:
    for event in run.events[first:]:
        if isinstance(event, Called) and not event.inherited:
            yield _chat(run, event)
        elif isinstance(event, ToolUsed) and not event.inherited:
            texts = {"gen_ai.tool.call.arguments": event.arguments, "gen_ai.tool.call.result": event.result}
            named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": event.tool}
            attributes = named | (texts if _with_text() else {})
            error = None if event.ok else event.result or "It failed."
            yield _Span(f"execute_tool {event.tool}", event.at - event.seconds, event.at, attributes, error)


def _chat(run: Run, event: Called) -> _Span:
    call = event.call
    judged = run.drafts[event.iteration - 1].verdicts if 0 < event.iteration <= len(run.drafts) else []
    own = [v for v in judged if v.critic == event.critic and event.aspect in ("", v.aspect)]
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",  # the protocol, whoever serves it
        "gen_ai.request.model": call.model,
        "gen_ai.request.temperature": call.settings.get("temperature"),
        "gen_ai.usage.input_tokens": call.input_tokens,
        "gen_ai.usage.output_tokens": call.output_tokens,
        "reflection.role": event.critic or "writer",
        "reflection.iteration": event.iteration,
        **_scores(run, own),
        **_texts(call.messages, call.reply),
    }
    return _Span(f"chat {call.model}", event.at - call.seconds, event.at, attributes, call.error)


def _scores(run: Run, verdicts: list[Verdict]) -> dict[str, float | None]:
    """A checklist's items are made from the question, so they go by number unless text is wanted."""
    numbers = {} if _with_text() else {item: str(number) for number, item in enumerate(run.checklist, 1)}
    return {f"reflection.score.{v.critic}.{numbers.get(v.aspect, v.aspect)}": v.score for v in verdicts}


def _texts(messages: "list[Message] | tuple[Message, ...]", reply: str) -> dict[str, str]:
    def said(role: str, text: str | None) -> dict[str, Any]:
        return {"role": role, "parts": [{"type": "text", "content": text or ""}]}

    if not _with_text():
        return {}
    return {
        "gen_ai.input.messages": as_text([said(one["role"], one.get("content")) for one in messages]),
        "gen_ai.output.messages": as_text([{**said("assistant", reply), "finish_reason": "stop"}]),
    }
