import { gzipSync } from 'node:zlib';
import { MAX_OTLP_BYTES } from '@agent-center/contracts';
import protobuf from 'protobufjs';
import { describe, expect } from 'vitest';
import { test } from '../../support/scenario.ts';
import { agentSpan, encode, ENCODINGS, modelSpan, sendBody, sendSpans } from '../../support/spans.ts';

const Status = protobuf
  .parse('syntax = "proto3"; message Status { int32 code = 1; string message = 2; }')
  .root.lookupType('Status');
const BOMB = gzipSync(Buffer.alloc(MAX_OTLP_BYTES + 1), { level: 1 });

describe.for(['protobuf', 'json'] as const)('in %s', (encoding) => {
  const { type, serializer } = ENCODINGS[encoding];

  function statusIn({ status, headers, body }) {
    expect(headers['content-type']).toBe(type);
    return { status, ...(encoding === 'json' ? JSON.parse(body) : Status.decode(body)) };
  }

  test('spans with invalid ids are a partial success, and the rest are taken', async ({ agent, inbox }) => {
    const invalid = {
      ...agentSpan('invalid'),
      spanContext: () => ({ traceId: '0'.repeat(32), spanId: 'ab' }),
    };

    const { body } = await sendBody(agent, type, gzipSync(encode([invalid, agentSpan('valid')], encoding)))
      .set('content-encoding', 'GZIP')
      .expect(200)
      .expect('content-type', type);

    const { rejectedSpans, errorMessage } = serializer.deserializeResponse(body).partialSuccess;
    expect([Number(rejectedSpans), errorMessage]).toEqual([1, expect.stringContaining('trace id')]);
    expect((await inbox.get('/runs')).body.items).toMatchObject([{ name: 'valid' }]);
  });

  test('each refusal is a Status that says why', async ({ agent }) => {
    const refusal = async (body, headers = {}) => statusIn(await sendBody(agent, type, body).set(headers));
    const status = (status, code, message) => ({ status, code, message: expect.stringMatching(message) });

    expect(await refusal('', { authorization: 'Bearer an_wrong' })).toEqual(status(401, 16, /unknown/));
    expect(await refusal('{"a')).toEqual(status(400, 3, /not OTLP/));
    expect(await refusal('{}', { 'content-encoding': 'gzip' })).toEqual(status(400, 3, /not gzip/));
    expect(await refusal('{}', { 'content-encoding': 'zstd' })).toEqual(status(415, 3, /Use gzip/));
    expect(await refusal(BOMB, { 'content-encoding': 'gzip' })).toEqual(status(413, 8, /25 MiB/));
  });

  test('over the rate limit runs are refused, and their retry counts once', async ({
    admin,
    agent,
    fleet,
    inbox,
  }) => {
    const body = encode([agentSpan('a', { error: 'No' }), agentSpan('b')], encoding);
    const send = () => sendBody(agent, type, body);
    await admin.put(`/fleets/${fleet}`, { rate_limit_per_minute: 1 }).expect(200);

    let refused;
    await expect.poll(async () => (refused = await send()).status).toBe(429);

    expect(statusIn(refused)).toMatchObject({ code: 8 });
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
    expect(await inbox.cards({ type: 'run.failed' })).toMatchObject([{ occurrences: 1 }]);
    await sendSpans(agent, modelSpan(1, 1, { parent: agentSpan('c') })).expect(200);
  });

  test.for(['metrics', 'logs'])('%s are answered with success', async (signal, { agent }) => {
    const { body } = await sendBody(agent, type, 'Never read', `/ingest/otlp/v1/${signal}`)
      .expect(200)
      .expect('content-type', type);
    expect(String(body)).toBe(encoding === 'json' ? '{}' : '');
  });
});

test('spans that are no runs count against the rate limit too, even a few at a time', async ({
  admin,
  agent,
  fleet,
}) => {
  await admin.put(`/fleets/${fleet}`, { rate_limit_per_minute: 1 }).expect(200);
  const send = () => sendSpans(agent, ...Array.from({ length: 30 }, () => modelSpan(1, 1, {})));

  await expect.poll(async () => (await send()).status).toBe(429);
});

test('another Content-Type is refused', async ({ agent }) => {
  const { body } = await sendBody(agent, 'application/grpc', '').expect(415);
  expect(JSON.parse(body)).toMatchObject({ code: 3, message: expect.stringContaining('http/protobuf') });
});

test('the token may be written in the ways that people write it', async ({ agent }) => {
  const { token } = agent.record;
  for (const written of [
    token,
    `bearer%20${token}`,
    `Bearer+${token}`,
    `"Bearer ${token}"`,
    `Bearer '${token}'`,
  ])
    await sendSpans(agent).set('authorization', written).expect(200);
  await sendSpans(agent).unset('authorization').set('x-api-key', token).expect(200);
  await sendSpans(agent).unset('authorization').expect(401);
});
