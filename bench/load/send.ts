import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_ATTEMPTS = 10;

export interface LoadRequest {
  /** The path under /api/v1. */
  path: string;
  token: string;
  body: string | Buffer;
  headers?: Record<string, string>;
}

/**
 * Posts a request, again after a 429 or 503, and returns the reply's body. It avoids `fetch`, which would take
 * more of the CPU that the services share with it.
 */
export async function send(url: string, { path, token, body, headers }: LoadRequest): Promise<any> {
  const options = { method: 'POST', headers: { ...headers, authorization: `Bearer ${token}` } };
  for (let attempt = 1; ; attempt++) {
    // A server that refuses a large body may answer first and then close, which is an error after the reply.
    const sent = request(`${url}/api/v1${path}`, options).on('error', () => undefined);
    const [reply] = await once(sent.end(body), 'response');
    const answer = await text(reply);
    if (reply.statusCode < 300) return answer && JSON.parse(answer);
    if (![429, 503].includes(reply.statusCode) || attempt === MAX_ATTEMPTS)
      throw new Error(`${path} answered ${reply.statusCode}: ${answer}`);
    await sleep(1000 * Number(reply.headers['retry-after'] ?? 1));
  }
}
