"""Exports OpenTelemetry spans, and only where the standard variables ask for it. Imports nothing heavy otherwise."""

import os
import signal
import sys
import threading
from typing import Any

FLUSH_SECONDS = 2
_providers: list[Any] = []


def start(is_a_child: bool = False) -> None:
    """For a command. A program that uses the library sets up its own provider, and our spans go to that."""
    has_endpoint = os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    exporter = os.environ.get("OTEL_TRACES_EXPORTER") or ("otlp" if has_endpoint else "none")
    if _providers or exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return
    if cause := _unsuitable(exporter):
        _decline(cause)
        return
    try:
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider, export
    except ImportError:
        _decline('the extra "tracing" is missing. In the clone, run: pip install ".[tracing]"')
        return
    is_named = os.environ.get("OTEL_SERVICE_NAME") or "service.name" in os.environ.get("OTEL_RESOURCE_ATTRIBUTES", "")
    name = {} if is_named else {"service.name": "tieout-tools" if is_a_child else "tieout"}
    provider = TracerProvider(resource=Resource.create(name), shutdown_on_exit=False)
    target = OTLPSpanExporter() if exporter == "otlp" else export.ConsoleSpanExporter(out=sys.stderr)
    provider.add_span_processor(export.BatchSpanProcessor(target))
    trace.set_tracer_provider(provider)
    _providers.append(provider)
    signal.signal(signal.SIGTERM, _flush_and_end)


def _flush_and_end(number: int, _: object) -> None:
    """A server that has shut down on SIGTERM raises it again, and so never comes to its exit."""
    flush()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _unsuitable(exporter: str) -> str | None:
    if exporter not in ("otlp", "console"):
        return f"OTEL_TRACES_EXPORTER is {exporter!a:.40}. Use otlp, console or none."
    variables = ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL")
    if exporter == "otlp" and (variable := next(filter(os.environ.get, variables), None)):
        advice = f"{variable} is grpc. Use http/protobuf, and the collector's port for it."
        return advice if os.environ[variable] == "grpc" else None
    return None


def _decline(cause: str) -> None:
    """These variables are often set for other programs, so one that does not suit us stops no command."""
    print(f"tieout: no spans are exported, since {cause}", file=sys.stderr)


def is_on() -> bool:
    return bool(_providers)


def flush() -> None:
    """Before an exit. The SDK's own wait for a collector that is down has no useful limit."""
    for provider in _providers:
        sending = threading.Thread(target=provider.force_flush, daemon=True)
        sending.start()
        sending.join(FLUSH_SECONDS)
