"""Exports OpenTelemetry spans, and only where the standard variables ask for it. Imports nothing heavy otherwise."""

import os
import sys
from typing import Any

from tieout.domain.errors import InvalidRequest

_providers: list[Any] = []


def start(is_a_child: bool = False) -> None:
    """For a command. A program that uses the library sets up its own provider, and our spans go to that."""
    has_endpoint = os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    exporter = os.environ.get("OTEL_TRACES_EXPORTER") or ("otlp" if has_endpoint else "none")
    if _providers or exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return
    if exporter not in ("otlp", "console"):
        raise InvalidRequest("bad_setting", f"OTEL_TRACES_EXPORTER is {exporter!a:.40}. Use otlp, console or none.")
    try:
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider, export
    except ImportError:
        print('tieout: no spans are exported without the extra "tracing": pip install ".[tracing]"', file=sys.stderr)
        return
    is_named = os.environ.get("OTEL_SERVICE_NAME") or "service.name" in os.environ.get("OTEL_RESOURCE_ATTRIBUTES", "")
    name = {} if is_named else {"service.name": "tieout-tools" if is_a_child else "tieout"}
    provider = TracerProvider(resource=Resource.create(name))
    target = OTLPSpanExporter() if exporter == "otlp" else export.ConsoleSpanExporter(out=sys.stderr)
    provider.add_span_processor(export.BatchSpanProcessor(target))
    trace.set_tracer_provider(provider)
    _providers.append(provider)


def is_on() -> bool:
    return bool(_providers)


def flush() -> None:
    """Before an exit that runs no handlers."""
    for provider in _providers:
        provider.force_flush(2_000)
