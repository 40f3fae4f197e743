import type { IncomingHttpHeaders } from 'node:http';

const WRITTEN_TOKEN = /^["']?(?:bearer(?:\s|%20|\+)+)?["']?([\w.~/=-]+)["']?$/i;

/**
 * The Authorization header that was meant. SDKs differ in whether they decode the `%20` in
 * OTEL_EXPORTER_OTLP_HEADERS, a file of variables keeps its quotes, and other collectors take a bare key.
 */
export function authorizationOf(headers: IncomingHttpHeaders): string | undefined {
  const written = headers.authorization ?? headers['x-api-key'] ?? headers['api-key'];
  const token = WRITTEN_TOKEN.exec(String(written ?? ''))?.[1];
  return token && `Bearer ${token}`;
}
