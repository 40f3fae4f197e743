import { expect, test, vi } from 'vitest';
import { Transport } from './transport.ts';

async function requestWith(url: string, token: string): Promise<unknown[]> {
  vi.stubEnv('AGENT_CENTER_URL', url);
  vi.stubEnv('AGENT_CENTER_TOKEN', token);
  vi.stubEnv('AGENT_CENTER_TOKEN_FILE', '');
  const fetch = vi.spyOn(globalThis, 'fetch').mockResolvedValue(Response.json({}));
  try {
    await new Transport().call('GET /api/v1/ingest/me');
    return fetch.mock.calls.flatMap(([sentTo, request]) => [sentTo, request?.headers]);
  } finally {
    fetch.mockRestore();
  }
}

test.for([
  ['http://feed.test/\n', '\ufeffan_1\r\n'],
  ['"http://feed.test/"', '"an_1"'],
  ["'http://feed.test'", "'Bearer an_1'"],
] as const)('%j and %j are an address and a token', async ([url, token]) => {
  expect(await requestWith(url, token)).toEqual([
    'http://feed.test/api/v1/ingest/me',
    [['authorization', 'Bearer an_1']],
  ]);
});

test.for([
  ['feed.test:8765', 'an_1', "is not a server's address"],
  ['http://me:secret@feed.test', 'an_1', /^Take the user name and password out of the server's address.$/],
  ['http://feed.test', 'an_…', 'stray character'],
] as const)('%j with %j is refused', async ([url, token, advice]) => {
  await expect(requestWith(url, token)).rejects.toThrow(advice);
});
