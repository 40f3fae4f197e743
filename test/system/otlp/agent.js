// An agent that knows only OpenTelemetry. One of its runs succeeds, one fails and one is interrupted.
import {
  diag,
  DiagConsoleLogger,
  DiagLogLevel,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

const { PROMPT, OTEL_EXPORTER_OTLP_PROTOCOL } = process.env;
const { OTLPTraceExporter } = await (OTEL_EXPORTER_OTLP_PROTOCOL === 'http/json'
  ? import('@opentelemetry/exporter-trace-otlp-http')
  : import('@opentelemetry/exporter-trace-otlp-proto'));

diag.setLogger(new DiagConsoleLogger(), DiagLogLevel.WARN);
const provider = new BasicTracerProvider({
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
});
const tracer = provider.getTracer('agent');

function run(name, error) {
  const agent = tracer.startSpan(name, {
    attributes: { 'openinference.span.kind': 'AGENT', 'input.value': PROMPT },
  });
  const attributes = {
    'llm.token_count.prompt': 100,
    'llm.token_count.completion': 7,
    'output.value': PROMPT,
  };
  for (let call = 0; call < 2; call++)
    tracer.startSpan('model', { attributes }, trace.setSpan(ROOT_CONTEXT, agent)).end();
  if (error) {
    agent.recordException(error);
    agent.setStatus({ code: SpanStatusCode.ERROR });
  }
  agent.end();
}

run('succeeds');
run('fails', new RangeError('No ledger 12'));
run('pauses', AbortSignal.abort().reason);
await provider.shutdown();
