"""An agent that knows only OpenTelemetry. One of its runs succeeds, one fails and one is interrupted."""

import contextlib
import logging
import os
import sys

from langgraph.errors import GraphInterrupt
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

logging.basicConfig(stream=sys.stdout, level=logging.WARNING)
traces = TracerProvider()
traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
tracer = traces.get_tracer("agent")
metrics = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter())])
metrics.get_meter("agent").create_counter("calls").add(1, {"prompt": os.environ["PROMPT"]})


def run(name: str, error: Exception | None = None) -> None:
    agent = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": name,
        "gen_ai.input.messages": os.environ["PROMPT"],
    }
    model = {"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 7}
    with contextlib.suppress(Exception), tracer.start_as_current_span("invoke_agent", attributes=agent):
        for _ in range(2):
            with tracer.start_as_current_span("chat", attributes=model) as span:
                span.add_event("gen_ai.choice", {"message": os.environ["PROMPT"]})
        if error:
            raise error


run("succeeds")
run("fails", ValueError("No ledger 12"))
run("pauses", GraphInterrupt())
