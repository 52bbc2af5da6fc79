"""A run as OpenTelemetry spans in the GenAI conventions, if the program or the standard variables ask for them."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from urllib.parse import urlsplit

from reflection.core.events import Called, Message, Stopped, ToolUsed
from reflection.core.task import as_text
from reflection.core.verdict import Verdict
from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.runs.run import Run

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_log = logging.getLogger("reflection")
_PROVIDERS = {  # the conventions' names, by host
    "api.openai.com": "openai",
    "api.anthropic.com": "anthropic",
    "generativelanguage.googleapis.com": "gcp.gemini",
    ".azure.com": "azure.ai.openai",
}


class _Span(NamedTuple):
    name: str
    start: float
    end: float
    attributes: Mapping[str, Any]
    error: str | None = None
    evaluations: Sequence[Mapping[str, Any]] = ()


def export(run: Run) -> None:
    """Its work since it last stopped. A fault in tracing never harms a run."""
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


def _tracer() -> "Tracer | None":
    """That of the program, if it has set OpenTelemetry up itself."""
    exporters, trace = _setting("OTEL_TRACES_EXPORTER"), sys.modules.get("opentelemetry.trace")
    if _setting("OTEL_SDK_DISABLED") == "true" or exporters == "none":
        return None
    if trace and not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return cast("Tracer", trace.get_tracer("reflection"))
    address = _setting("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or _setting("OTEL_EXPORTER_OTLP_ENDPOINT")
    return _own_tracer() if ("otlp" in exporters if exporters else address) else None


def _with_text() -> bool:
    return _setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") in (
        "true",
        "span_only",
        "span_and_event",
    )


@cache
def _own_tracer() -> "Tracer | None":
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        _log.warning("Spans need an extra; in a clone, run: pip install “.[otel]”.")
        return None
    if (_setting("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or _setting("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc":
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
        for evaluation in span.evaluations:
            begun.add_event("gen_ai.evaluation.result", evaluation, int(span.end * 1e9))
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
    evaluations = [
        {
            "gen_ai.evaluation.name": _name(run, verdict),
            "gen_ai.evaluation.score.value": verdict.score,
            "gen_ai.evaluation.score.label": "pass" if verdict.passed else "fail",
        }
        for verdict in (best.verdicts if best else [])
        if verdict.score is not None
    ]
    start, end = run.events[first].at, run.events[-1].at
    return _Span(f"invoke_agent {run.recipe.label}", start, end, attributes, run.error, evaluations)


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
        "gen_ai.provider.name": _provider(call.endpoint),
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


def _provider(endpoint: str) -> str:
    """One that the conventions don't name goes by its name here."""
    with suppress(BadInput):
        found = endpoints.find(endpoint)
        host = urlsplit(found.base_url).hostname or ""
        return next((name for end, name in _PROVIDERS.items() if host.endswith(end)), found.label)
    return endpoint


def _scores(run: Run, verdicts: list[Verdict]) -> dict[str, float | None]:
    return {f"reflection.score.{_name(run, verdict)}": verdict.score for verdict in verdicts}


def _name(run: Run, verdict: Verdict) -> str:
    """A checklist's items are made from the question, so they go by number unless text is wanted."""
    by_number = verdict.aspect in run.checklist and not _with_text()
    return f"{verdict.critic}.{run.checklist.index(verdict.aspect) + 1 if by_number else verdict.aspect}"


def _texts(messages: "list[Message] | tuple[Message, ...]", reply: str) -> dict[str, str]:
    def said(role: str, text: str | None) -> dict[str, Any]:
        return {"role": role, "parts": [{"type": "text", "content": text or ""}]}

    if not _with_text():
        return {}
    return {
        "gen_ai.input.messages": as_text([said(one["role"], one.get("content")) for one in messages]),
        "gen_ai.output.messages": as_text([{**said("assistant", reply), "finish_reason": "stop"}]),
    }
