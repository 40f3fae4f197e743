import { MAX_OTLP_SPANS } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import fc from 'fast-check';
import protobuf from 'protobufjs/minimal.js';
import { expect, test } from 'vitest';
import { agentSpan, encode, modelSpan } from '../../../../../test/support/spans.ts';
import { decodeJson } from './json.ts';
import { decodeProtobuf } from './protobuf.ts';

const DECODERS = { json: decodeJson, protobuf: decodeProtobuf };
const decode = (encoding, body) => [...DECODERS[encoding](Buffer.from(body))].filter(Boolean);
const inJson = (spans: string) => `{"resourceSpans":[{"scopeSpans":[{"spans":[${spans}]}]}]}`;
const field = (number, bytes) =>
  protobuf.Writer.create()
    .uint32((number << 3) | 2)
    .bytes(bytes)
    .finish();
const repeated = (bytes, times) => Buffer.alloc(bytes.length * times, Buffer.from(bytes));

const agent = agentSpan('Zoë "}]\\', {
  start: 1e12,
  end: 1e12 + 2500,
  exception: { type: 'E', message: 'No' },
});
const SPANS = [
  modelSpan(2 ** 40, 1.5, {
    parent: agent,
    attributes: { 'gen_ai.input.messages': 'A prompt', list: [1, 2] },
  }),
  agent,
];

test('both encodings give the same spans, with only the attributes that are wanted', () => {
  const spans = decode('protobuf', encode(SPANS));

  expect(decode('json', encode(SPANS, 'json'))).toEqual(spans);
  expect(spans).toMatchObject([
    {
      parentId: agent.spanContext().spanId,
      attributes: { 'gen_ai.usage.input_tokens': '1099511627776', 'gen_ai.usage.output_tokens': '1.5' },
    },
    {
      name: 'invoke_agent Zoë "}]\\',
      start: 1e12,
      end: 1e12 + 2500,
      status: 'error',
      exception: { 'exception.type': 'E', 'exception.message': 'No' },
      resource: { 'service.name': 'billing' },
    },
  ]);
  expect(JSON.stringify(spans)).not.toContain('A prompt');
});

test('JSON may have a BOM, spaces, capitals in ids, numbers either way, nulls and unknown fields', () => {
  const span = {
    traceId: 'AB'.repeat(16),
    startTimeUnixNano: 1.7e18,
    endTimeUnixNano: '1700000001000000000',
    status: { code: 'STATUS_CODE_ERROR' },
    events: null,
    attributes: [{ key: 'llm.token_count.prompt', value: { intValue: '7' } }],
    future: { spans: [{}] },
  };
  const request = { future: [[[[[[{}]]]]]], resourceSpans: [{ scopeSpans: [{ spans: [span] }, {}] }] };

  expect(decode('json', `\ufeff${JSON.stringify(request, null, 2).replaceAll('\n', '\r\n')}`)).toMatchObject([
    {
      traceId: 'ab'.repeat(16),
      start: 1.7e12,
      end: 1.7e12 + 1000,
      status: 'error',
      attributes: { 'llm.token_count.prompt': '7' },
    },
  ]);
});

test("a Collector's full batch may have a resource for every span", () => {
  const resource = field(1, repeated(field(1, field(1, Buffer.from('k8s.pod.name'))), 20));
  const resourceSpans = field(1, Buffer.concat([resource, field(2, field(2, Buffer.alloc(0)))]));

  expect(decode('protobuf', repeated(resourceSpans, 8192))).toHaveLength(8192);
});

test('protobuf may be empty, or have unknown fields', () => {
  expect(decode('protobuf', '')).toEqual([]);
  expect(decode('protobuf', Buffer.concat([field(99, Buffer.from('new')), encode(SPANS)]))).toHaveLength(2);
});

test.for([
  ['json', '', /cannot be parsed/],
  ['json', '[]', /not an object/],
  ['json', '{"resourceSpans":7}', /not a list/],
  ['json', '{"resource_spans":[]}', /lowerCamelCase/],
  ['json', inJson('{"name": A prompt}'), /: it cannot be parsed\. Send/],
  ['json', inJson('{}{}'), /cannot be parsed/],
  ['json', inJson(`{"a":${'['.repeat(100_000)}`), /nested/],
  ['json', inJson('{},'.repeat(1e6)), /over 50000 spans/],
  ['json', inJson(`{"attributes":[${'{},'.repeat(1e5)}{}]}`), /fields in one span/],
  ['protobuf', inJson(''), /not OTLP's protobuf/],
  ['protobuf', encode(SPANS).subarray(0, -1), /not OTLP's protobuf/],
  ['protobuf', field(1, field(2, repeated([0x12, 0], MAX_OTLP_SPANS + 1))), /over 50000 spans/],
  ['protobuf', field(1, field(2, field(2, repeated([0x4a, 0], 1e6)))), /fields in one span/],
] as const)('%s that is wrong or too large is refused with the cause (%#)', ([encoding, body, message]) => {
  expect(() => decode(encoding, body)).toThrow(message);
});

test.for(['json', 'protobuf'] as const)('damaged %s is either read or refused', (encoding) => {
  const whole = encode(SPANS, encoding);
  const errors = fc
    .sample(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { seed: 4318, numRuns: 500 })
    .flatMap(([at, byte]) => {
      try {
        decode(encoding, whole.with(at, byte));
        return [];
      } catch (error) {
        return [error];
      }
    });

  expect(errors).not.toEqual([]);
  expect(errors.filter((error) => !(error instanceof Problem))).toEqual([]);
});

test.for(['ERROR', 'error', 'STATUS_CODE_ERROR', '2'])(
  'a status that is written as "%s" is an error',
  (code) => {
    const attributes = [
      { key: 'signal', value: { stringValue: 'spans' } },
      { key: 'service.name', value: { stringValue: 'billing' } },
    ];
    const resourceSpans = [{ resource: { attributes }, scopeSpans: [{ spans: [{ status: { code } }] }] }];

    expect([...decodeJson(Buffer.from(JSON.stringify({ resourceSpans })))].filter(Boolean)).toMatchObject([
      { status: 'error', resource: { 'service.name': 'billing' } },
    ]);
  },
);
