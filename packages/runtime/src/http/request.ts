import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

const REQUEST_ID = 'x-request-id';

export function pathOf({ url = '/' }: IncomingMessage): string {
  const query = url.indexOf('?');
  return query < 0 ? url : url.slice(0, query);
}

/** Echoes the client's request id, or makes one. */
export function assignRequestId(req: IncomingMessage, res: ServerResponse): void {
  const given = req.headers[REQUEST_ID];
  res.setHeader(REQUEST_ID, typeof given === 'string' && /^[ -~]{1,200}$/.test(given) ? given : randomUUID());
}

export function requestIdOf(res: ServerResponse): string {
  return String(res.getHeader(REQUEST_ID));
}

export function bearerTokenOf(req: IncomingMessage): string | undefined {
  return /^bearer\s+(\S+)$/i.exec(req.headers.authorization ?? '')?.[1];
}
