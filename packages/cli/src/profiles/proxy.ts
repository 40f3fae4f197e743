import { type ClientOptions, UnreachableError } from '@agent-center/client';
import { describeProxy, fetchWithProxy, ProxyError, proxyFor } from '@agent-center/runtime/proxy';
import { directFetch } from './direct-fetch.ts';

/** A client's `fetch` for this server. It throws at once if the server is behind a proxy whose address is not valid. */
export function fetchFor(server: string): ClientOptions['fetch'] {
  if (!proxyFor(server)) return directFetch;
  return (url, request) =>
    fetchWithProxy(url, request).catch((error: unknown) => {
      if (!(error instanceof ProxyError)) throw error;
      // The status tells the client whether to try again.
      const response = error.status ? new Response(null, { status: error.status }) : undefined;
      throw new UnreachableError(server, error.reason, { cause: error, response });
    });
}

/** What to do about a server that could not be reached through a proxy. It is undefined if none was used. */
export function proxyAdvice({ url, cause }: UnreachableError): string | undefined {
  if (cause instanceof ProxyError) return cause.cure;
  const proxy = proxyFor(url);
  return (
    proxy &&
    `The request went through ${describeProxy(proxy)}. Check that the server runs. If it needs no proxy, name its host in NO_PROXY.`
  );
}
