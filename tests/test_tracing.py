"""Spans from real commands, as a collector on loopback receives them."""

import json
import subprocess
import sys
from dataclasses import dataclass

import httpx2
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from support.loopback import Loopback
from support.models import plain_answer
from support.team import Api, environment
from tieout import telemetry
from tieout.cli.main import main
from tieout.settings import SAMPLE_FOLDER

QUESTION = "How did Apple do in 2012? No chart, my dear Wigglesworth"
KEY = "sk-typed-0123456789abcdef"
LIST_MODULES = """
import sys
from tieout.cli.main import main
main(["plan", "How did Apple do in 2012?", "--demo"])
print([name for name in sys.modules if name.startswith(("opentelemetry.sdk", "opentelemetry.exporter"))])
"""


@dataclass(frozen=True)
class Span:
    service: str
    name: str
    trace: bytes
    id: bytes
    parent: bytes


class Collector(Loopback):
    def __init__(self):
        self.bodies = []
        super().__init__()

    def respond(self, path, headers, body):
        self.bodies += [body] * (path == "/v1/traces")
        return 200, b""

    def spans(self):
        return [
            Span(service, span.name, span.trace_id, span.span_id, span.parent_span_id)
            for body in self.bodies
            for group in ExportTraceServiceRequest.FromString(body).resource_spans
            for service in (each.value.string_value for each in group.resource.attributes if each.key == "service.name")
            for scope in group.scope_spans
            for span in scope.spans
        ]

    def trace_of(self, root):
        (trace,) = {span.trace for span in self.spans() if span.name == root}
        return [span for span in self.spans() if span.trace == trace]


@pytest.fixture
def collector():
    server = Collector()
    yield server
    server.stop()


def exporting(collector, model):
    return {
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_BSP_SCHEDULE_DELAY": "600000",  # so that only the exit sends them
        "TIEOUT_DATA": str(SAMPLE_FOLDER),
        "TIEOUT_OPENAI_URL": model.url,
        "OPENAI_API_KEY": "secret-openai",
    }


def python(folder, settings, *arguments):
    env = environment(folder, settings)
    return subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True, check=True).stdout


def assert_joined(trace, report):
    """Each step of the report is a span, and each tool's has the server's own beneath it."""
    by_id, names = {span.id: span for span in trace}, [span.name for span in trace]
    assert sum(span.parent not in by_id for span in trace) == 1
    steps = [f"{step['kind']} {step['name']}" for step in report["trace"]]
    assert all(names.count(name) == steps.count(name) for name in steps)
    served = [span for span in trace if span.service == "tieout-tools" and span.name.startswith("tools/call")]
    callers = [by_id[by_id[span.parent].parent].name for span in served]
    callers = [name for name in callers if name != "tool locate_figures"]  # it adds places, and is no step
    assert served and sorted(callers) == sorted(name for name in steps if name.startswith("tool "))


def test_a_question_is_one_trace_from_the_planner_through_the_tool_server_to_the_checker(collector, model, tmp_path):
    ask = ["-m", "tieout", "ask", QUESTION, "--provider", "openai", "--json"]
    report = json.loads(python(tmp_path, exporting(collector, model), *ask))
    trace = collector.trace_of("question")
    assert {span.name.split()[0] for span in trace} >= {"planner", "critic", "tool", "model", "writer", "checker"}
    assert_joined(trace, report)
    assert not [body for body in collector.bodies if b"secret-openai" in body or b"Wigglesworth" in body]


def test_a_server_that_is_stopped_sends_the_spans_of_its_briefs_and_no_typed_key(collector, model, tmp_path):
    model.drafts = [401, plain_answer]  # the refusal repeats the key
    body = {"ticker": "ZORV", "sections": ["financials", "valuation"], "provider": "openai"}
    with Api(tmp_path, exporting(collector, model)) as api:
        url, headers = f"{api.ready().url}/research", {"X-Provider-Key": KEY}
        report = httpx2.post(url, json=body, headers=headers, trust_env=False, timeout=60).json()
        api.process.terminate()
        api.process.wait(30)
    trace = collector.trace_of("brief")
    assert [span.name for span in trace].count("section") == 2
    assert_joined(trace, report)
    assert KEY in json.dumps(model.briefs[0][0]) and not [each for each in collector.bodies if KEY.encode() in each]


def test_unless_it_is_asked_for_no_exporter_is_even_imported(tmp_path):
    settings = {"OTEL_SERVICE_NAME": "another project's", "TIEOUT_MCP": "inprocess"}
    assert python(tmp_path, settings, "-c", LIST_MODULES).splitlines()[-1] == "[]"


@pytest.mark.parametrize(("name", "value"), [("OTEL_SDK_DISABLED", "true"), ("OTEL_TRACES_EXPORTER", "none")])
def test_the_standard_switches_turn_it_off_though_there_is_an_endpoint(collector, monkeypatch, name, value):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
    monkeypatch.setenv(name, value)
    telemetry.start()
    assert not telemetry.is_on()


@pytest.mark.parametrize(
    ("name", "value"), [("OTEL_TRACES_EXPORTER", "zipkin"), ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")]
)
def test_what_cannot_be_exported_is_said_and_does_not_stop_the_command(collector, monkeypatch, capsys, name, value):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
    monkeypatch.setenv(name, value)
    assert main(["plan", "How did Apple do in 2012?", "--demo"]) == 0
    assert name in capsys.readouterr().err and not telemetry.is_on()
