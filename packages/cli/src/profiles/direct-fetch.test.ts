import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Client } from '@agent-center/client';
import { expect, onTestFinished, test } from 'vitest';
import { directFetch } from './direct-fetch.ts';

const JSON_TYPE = { 'content-type': 'application/json' };

async function clientOf(answer: RequestListener) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/base`;
  return new Client({ url, token: 'an_test', fetch: directFetch });
}

test('a request and its reply arrive whole', async () => {
  const client = await clientOf(async (request, reply) => {
    const { url, headers } = request;
    const seen = JSON.stringify({ url, headers, body: await text(request) });
    reply.writeHead(200, { ...JSON_TYPE, 'Set-Cookie': ['a=1', 'b=2'] }).end(seen);
  });

  const { body, headers } = await client.call('POST /api/v1/session', {
    body: { password: '🚀' },
    headers: { 'idempotency-key': '\xc3\xa9' },
  });

  expect(body).toMatchObject({
    url: '/base/api/v1/session',
    headers: { authorization: 'Bearer an_test', 'content-length': '19', 'idempotency-key': '\xc3\xa9' },
    body: '{"password":"🚀"}',
  });
  expect(headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  expect([headers.has('Content-Type'), headers.get('retry-after')]).toEqual([true, null]);
});

test('a reverse proxy may compress the reply', async () => {
  const client = await clientOf(({ headers }, reply) => {
    const body = gzipSync(JSON.stringify({ asked: headers['accept-encoding'], title: '🚀' }));
    reply.writeHead(200, { ...JSON_TYPE, 'content-encoding': 'gzip' }).end(body);
  });

  expect((await client.call('GET /api/v1/me')).body).toEqual({ asked: 'gzip', title: '🚀' });
});

test.for<[string, RequestListener]>([
  ['it redirects to /login', (_, reply) => reply.writeHead(302, { location: '/login' }).end()],
  ['ECONNRESET', ({ socket }) => socket.destroy()],
  ['ECONNRESET', ({ socket }, reply) => reply.writeHead(200, JSON_TYPE).write('{', () => socket.destroy())],
])('a reply that is not whole, or not ours, says so: %s', async ([reason, answer]) => {
  const client = await clientOf(answer);
  await expect(client.call('GET /api/v1/me')).rejects.toThrow(
    `cannot be reached at ${client.url} (${reason})`,
  );
});

test('a signal ends a reply that stalls after its headers', async () => {
  const { url } = await clientOf((_, reply) => reply.writeHead(200, JSON_TYPE).write('{'));
  const stop = new AbortController();
  const response = await directFetch(url, { headers: [], signal: stop.signal });

  stop.abort();

  await expect(response.text()).rejects.toThrow('aborted');
});
