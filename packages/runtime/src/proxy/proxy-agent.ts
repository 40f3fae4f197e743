import { unescape } from 'node:querystring';
import type { Dispatcher, ProxyAgent } from 'undici';
import { type HttpProxy, proxyFor } from './choose-proxy.ts';
import { proxyErrorIn } from './proxy-error.ts';

/** The value of an Authorization header for the user name and password in an address, if it has any. */
export function basicAuthOf({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}

/** undici is loaded on demand, because that takes about as long as all the rest of a short command. */
export async function openProxyAgent(
  { url }: HttpProxy,
  options: Partial<ProxyAgent.Options> = {},
): Promise<Dispatcher> {
  const { ProxyAgent } = await import('undici');
  // Plain http is not tunnelled, since most proxies allow tunnels only to port 443.
  return new ProxyAgent({ uri: url.origin, token: basicAuthOf(url), proxyTunnel: false, ...options });
}

/** By the proxy's address, so that requests share connections. */
const agents = new Map<string, Promise<Dispatcher>>();

/** `fetch`, through the proxy that the environment names for the address. It throws a `ProxyError` if that fails. */
export async function fetchWithProxy(url: string, request: RequestInit): Promise<Response> {
  const proxy = proxyFor(url);
  if (!proxy) return fetch(url, request);
  const agent = agents.get(proxy.url.href) ?? openProxyAgent(proxy);
  agents.set(proxy.url.href, agent);
  // Node's own fetch is another version of undici, which may not work with this one's agents.
  const undici = await import('undici');
  try {
    return await undici.fetch(url, { ...(request as object), dispatcher: await agent });
  } catch (error) {
    throw proxyErrorIn(error, proxy, new URL(url)) ?? error;
  }
}
