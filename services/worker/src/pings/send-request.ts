import type { LookupAddress } from 'node:dns';
import { choosePath, type Settings } from '@agent-center/runtime';
import {
  basicAuthOf,
  type HttpProxy,
  openProxyAgent,
  ProxyError,
  proxyErrorIn,
} from '@agent-center/runtime/proxy';
import type { Dispatcher } from 'undici';
import type { PingRequest } from './formats/request.ts';

const TIMEOUT_MS = 15_000;

export interface PingResponse {
  status: number;
  retryAfterMs: number;
  /** Set if the answer may be this proxy's own, as it may for plain http outside a tunnel. */
  proxy?: HttpProxy;
}

/** The proxy would not connect to a bare address, as one that allows hosts by name does not. */
export class AddressRefusedError extends Error {}

/**
 * It follows no redirect and reads no body, so a destination cannot point it at a private address, and
 * nothing that a server answers can leak into the log of pings.
 */
async function post(
  { url, headers, body }: PingRequest,
  origin: string,
  dispatcher: Dispatcher,
): Promise<PingResponse> {
  try {
    const response = await dispatcher.request({
      method: 'POST',
      origin,
      path: url.pathname + url.search,
      headers: { host: url.host, 'user-agent': 'agent-center', authorization: basicAuthOf(url), ...headers },
      body,
    });
    response.body.on('error', () => undefined);
    return { status: response.statusCode, retryAfterMs: Number(response.headers['retry-after']) * 1000 || 0 };
  } finally {
    await dispatcher.destroy();
  }
}

/** A signal that is given to the sockets ends a request at any stage, even while it connects. */
interface SocketOptions {
  signal: AbortSignal;
  timeout: number;
}

async function postDirectly(
  request: PingRequest,
  addresses: LookupAddress[],
  socket: SocketOptions,
): Promise<PingResponse> {
  const { Agent } = await import('undici');
  const agent = new Agent({
    connect: {
      ...socket,
      autoSelectFamily: true,
      lookup: (_name, _options, found) => process.nextTick(found, null, addresses),
    },
  });
  return post(request, request.url.origin, agent);
}

/** Given an `address`, the proxy gets only that. The name travels inside a tunnel, where it does not route. */
async function postThrough(
  proxy: HttpProxy,
  request: PingRequest,
  socket: SocketOptions,
  address?: LookupAddress,
): Promise<PingResponse> {
  const { protocol, hostname, port } = request.url;
  const host = address?.family === 6 ? `[${address.address}]` : (address?.address ?? hostname);
  const agent = await openProxyAgent(proxy, { proxyTls: socket, proxyTunnel: Boolean(address) });
  try {
    const response = await post(request, new URL(`${protocol}//${host}:${port}`).origin, agent);
    return address || protocol === 'https:' ? response : { ...response, proxy };
  } catch (error) {
    const failure = proxyErrorIn(error, proxy, request.url);
    throw address && failure?.status === 403 ? new AddressRefusedError() : (failure ?? error);
  }
}

/** Goes on to the next address if the proxy cannot reach one. Nothing has been sent by then. */
async function postToFirstReachable(
  proxy: HttpProxy,
  request: PingRequest,
  socket: SocketOptions,
  [address, ...others]: LookupAddress[],
): Promise<PingResponse> {
  try {
    return await postThrough(proxy, request, socket, address);
  } catch (error) {
    if (others.length === 0 || !(error instanceof ProxyError) || (error.status ?? 0) < 500) throw error;
    return postToFirstReachable(proxy, request, socket, others);
  }
}

/** `send` must give up when its signal aborts. */
export async function withTimeout<Result>(
  evicted: AbortSignal,
  send: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  // This is not AbortSignal.timeout, which Node 20 can collect as garbage when only AbortSignal.any refers to it.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), TIMEOUT_MS);
  try {
    return await send(AbortSignal.any([evicted, late.signal]));
  } finally {
    clearTimeout(timer);
  }
}

export async function sendRequest(
  request: PingRequest,
  settings: Settings,
  evicted: AbortSignal,
): Promise<PingResponse> {
  const { proxy, addresses = [] } = await choosePath(request.url, settings);
  return withTimeout(evicted, (signal) => {
    const socket = { signal, timeout: TIMEOUT_MS };
    if (!proxy) return postDirectly(request, addresses, socket);
    // Many proxies have no IPv6.
    const ipv4First = addresses.toSorted((a, b) => a.family - b.family);
    return postToFirstReachable(proxy, request, socket, ipv4First);
  });
}
