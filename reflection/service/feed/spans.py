"""A run as OpenTelemetry spans in the GenAI conventions, if the program or the standard variables ask for them."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from reflection.core.events import Called, Message, Stopped, ToolUsed
from reflection.core.task import as_text
from reflection.core.verdict import Verdict
from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.runs.run import Run

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

Attributes = dict[str, Any]
_log = logging.getLogger("reflection")
_PROVIDERS = {  # the conventions' names, by host
    "api.openai.com": "openai",
    "api.anthropic.com": "anthropic",
    "generativelanguage.googleapis.com": "gcp.gemini",
    ".azure.com": "azure.ai.openai",
}


def export(run: Run) -> None:
    """Its work since it last stopped. A fault in tracing never harms a run."""
    try:
        if tracer := _tracer():
            _record(tracer, run)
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
    wanted = _setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT")
    return wanted in ("true", "span_only", "span_and_event")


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


def _record(tracer: "Tracer", run: Run) -> None:
    from opentelemetry import trace

    def begin(name: str, at: float, attributes: Attributes, error: str | None, parent: Any = None) -> Any:
        given = {key: value for key, value in attributes.items() if value is not None}
        operation = given["gen_ai.operation.name"]
        kind = trace.SpanKind.CLIENT if operation == "chat" else trace.SpanKind.INTERNAL
        span = tracer.start_span(f"{operation} {name}", parent, kind, given, start_time=int(at * 1e9))
        if error:  # its words may quote a message
            span.set_attribute("error.type", "_OTHER")
            span.set_status(trace.StatusCode.ERROR, error if _with_text() else None)
        return span

    first = max((n for n, event in enumerate(run.events[:-1], 1) if isinstance(event, Stopped)), default=0)
    root = begin(run.recipe.label, run.events[first].at, _of_run(run), run.error)
    inside, end = trace.set_span_in_context(root), int(run.events[-1].at * 1e9)
    for event in run.events[first:]:
        match event:
            case Called(call=call, inherited=False):
                step = begin(call.model, event.at - call.seconds, _of_call(run, event), call.error, inside)
            case ToolUsed(inherited=False):
                error = None if event.ok else event.result or "It failed."
                step = begin(event.tool, event.at - event.seconds, _of_tool(event), error, inside)
            case _:
                continue
        step.end(int(event.at * 1e9))
    for verdict in run.best_draft.verdicts if run.best_draft else ():
        if verdict.score is not None:
            root.add_event(
                "gen_ai.evaluation.result",
                _evaluation(_name(run, verdict), verdict.score, verdict.passed),
                end,
            )
    root.end(end)


def _evaluation(name: str, score: float | None, passed: bool) -> Attributes:
    return {
        "gen_ai.evaluation.name": name,
        "gen_ai.evaluation.score.value": score,
        "gen_ai.evaluation.score.label": "pass" if passed else "fail",
    }


def _of_run(run: Run) -> Attributes:
    best, metadata = run.best_draft, run.metadata if _with_text() else {}
    return {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": "reflection-studio",
        "gen_ai.agent.name": run.recipe.label,
        **_evaluation("self_score", run.self_score, run.passed),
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


def _of_tool(event: ToolUsed) -> Attributes:
    texts = {"gen_ai.tool.call.arguments": event.arguments, "gen_ai.tool.call.result": event.result}
    named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": event.tool}
    return named | (texts if _with_text() else {})


def _of_call(run: Run, event: Called) -> Attributes:
    call = event.call
    judged = run.drafts[event.iteration - 1].verdicts if 0 < event.iteration <= len(run.drafts) else []
    own = [v for v in judged if v.critic == event.critic and event.aspect in ("", v.aspect)]
    return {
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


def _texts(messages: Sequence[Message], reply: str) -> dict[str, str]:
    def said(role: str, text: str | None) -> dict[str, Any]:
        return {"role": role, "parts": [{"type": "text", "content": text or ""}]}

    if not _with_text():
        return {}
    return {
        "gen_ai.input.messages": as_text([said(one["role"], one.get("content")) for one in messages]),
        "gen_ai.output.messages": as_text([{**said("assistant", reply), "finish_reason": "stop"}]),
    }
