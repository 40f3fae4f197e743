import { routes } from '@agent-center/contracts';
import { type Endpoint, isLocal, requestIdOf, unavailable } from '@agent-center/runtime';

const TIMEOUT_MS = 15_000;
const REQUEST_HEADERS = ['authorization', 'cookie'];
const REPLY_HEADERS = [
  'content-type',
  'cache-control',
  'retry-after',
  'www-authenticate',
  'x-ignored-parameters',
];

/**
 * Passes `GET /api/v1/notifications` on to the API. It arrives at ingest because it shares its path with
 * posting, and an Ingress routes by path and not by method.
 */
export function feedPassthrough(apiUrl: string | undefined): Endpoint {
  return {
    route: routes.listCards,
    async serve(req, res) {
      if (!apiUrl)
        throw unavailable(
          'The feed is read from the API. Send this there, or set API_URL on ingest to pass it on.',
        );
      const headers = new Headers({ 'x-request-id': requestIdOf(res) });
      for (const name of REQUEST_HEADERS) if (req.headers[name]) headers.set(name, String(req.headers[name]));
      // An API with no password trusts local callers, and this process may be local to it. The header stops a
      // remote caller from inheriting that trust.
      if (!isLocal(req)) headers.set('x-forwarded-for', req.ip ?? 'unknown');

      try {
        const query = new URL(req.url, apiUrl).search;
        const reply = await fetch(apiUrl + routes.listCards.path + query, {
          headers,
          signal: AbortSignal.timeout(TIMEOUT_MS),
        });
        const body = Buffer.from(await reply.arrayBuffer());
        for (const [name, value] of reply.headers)
          if (REPLY_HEADERS.includes(name)) res.setHeader(name, value);
        res.writeHead(reply.status).end(body);
      } catch (error) {
        throw unavailable('The API cannot be reached. Retry shortly; posting is not affected.', error);
      }
    },
  };
}
