import http from 'node:http';
import https from 'node:https';
import { permittedAddresses, type Settings } from '@agent-center/runtime';
import type { Outgoing } from './formats/request.ts';

const TIMEOUT_MS = 15_000;

export interface Answer {
  status: number;
  retryAfterMs: number;
}

/** Follows no redirect and reads no body, so a destination can neither steer it nor make it an informer. */
export async function post({ url, headers, body }: Outgoing, settings: Settings): Promise<Answer> {
  const addresses = await permittedAddresses(url, settings);
  const options: https.RequestOptions & { autoSelectFamily: true } = {
    method: 'POST',
    headers: { 'user-agent': 'agent-center', ...headers },
    agent: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    autoSelectFamily: true,
    lookup: (_name, _options, found) => process.nextTick(found, null, addresses),
  };
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      response.destroy();
      resolve({
        status: response.statusCode ?? 0,
        retryAfterMs: Number(response.headers['retry-after']) * 1000 || 0,
      });
    });
    request.on('error', reject).end(body);
  });
}
