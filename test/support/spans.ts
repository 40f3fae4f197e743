import { randomBytes } from 'node:crypto';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { Agent } from './actors.ts';

export const TRACES = '/ingest/otlp/v1/traces';

export interface SpanFields {
  name?: string;
  parent?: TestSpan;
  attributes?: Record<string, unknown>;
  /** In milliseconds. */
  start?: number;
  end?: number;
  /** The message of a status that is an error. */
  error?: string;
  exception?: { type?: string; message?: string; stacktrace?: string };
}

const RESOURCE = { attributes: { 'service.name': 'billing' } };
const SCOPE = { name: 'test' };
const hrTime = (ms: number) => [Math.floor(ms / 1000), (ms % 1000) * 1e6];

export interface TestSpan {
  spanContext: () => { traceId: string; spanId: string };
  runId: string;
}

/** A finished span, in the form that the official SDK hands to its exporters. */
export function span(fields: SpanFields = {}): TestSpan {
  const {
    name = 'step',
    parent,
    attributes = {},
    end = Date.now(),
    start = end - 1000,
    error,
    exception,
  } = fields;
  const traceId = parent?.spanContext().traceId ?? randomBytes(16).toString('hex');
  const spanId = randomBytes(8).toString('hex');
  const recorded = Object.entries(exception ?? {}).map(([key, value]) => [`exception.${key}`, value]);
  const made = {
    runId: `${traceId}-${spanId}`,
    name,
    kind: 0,
    spanContext: () => ({ traceId, spanId, traceFlags: 1 }),
    parentSpanContext: parent?.spanContext(),
    startTime: hrTime(start),
    endTime: hrTime(end),
    status: error === undefined && !exception ? { code: 0 } : { code: 2, message: error },
    attributes,
    events: exception
      ? [{ name: 'exception', time: hrTime(end), attributes: Object.fromEntries(recorded) }]
      : [],
    links: [],
    resource: RESOURCE,
    instrumentationScope: SCOPE,
  };
  return made;
}

export const agentSpan = (name: string, fields: SpanFields = {}): TestSpan =>
  span({
    ...fields,
    name: `invoke_agent ${name}`,
    attributes: { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name, ...fields.attributes },
  });

export const modelSpan = (input: number, output: number, fields: SpanFields): TestSpan =>
  span({
    ...fields,
    name: 'chat',
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.usage.input_tokens': input,
      'gen_ai.usage.output_tokens': output,
      ...fields.attributes,
    },
  });

export const ENCODINGS = {
  protobuf: { type: 'application/x-protobuf', serializer: ProtobufTraceSerializer },
  json: { type: 'application/json', serializer: JsonTraceSerializer },
};

export const encode = (spans: TestSpan[], encoding: keyof typeof ENCODINGS = 'protobuf'): Buffer =>
  Buffer.from(ENCODINGS[encoding].serializer.serializeRequest(spans as never));

/** Sends a body as it is, and gives the reply's body as bytes. */
export const sendBody = (agent: Agent, type: string, body: Buffer | string, path = TRACES) =>
  agent
    .ingest(path)
    .set('content-type', type)
    .serialize((bytes) => bytes)
    .responseType('blob')
    .send(body);

export const sendSpans = (agent: Agent, ...spans: TestSpan[]) =>
  sendBody(agent, ENCODINGS.protobuf.type, encode(spans));
