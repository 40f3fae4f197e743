/** Paths, and the service that a front door must send each to. */
export const OWNERS = [
  ['/api/v1/notifications', 'ingest'],
  ['/api/v1/notifications/', 'ingest'],
  ['/api/v1/ingest/resolve', 'ingest'],
  ['/api/v1/ingest/webhooks/github/ci', 'ingest'],
  ['/api/v1/ingest/webhooks/cloudevents', 'ingest'],
  ['/api/v1/ingest/otlp/v1/traces', 'ingest'],
  ['/v1/ingest/notifications', 'ingest'],
  ['/mcp', 'mcp-gateway'],
  ['/api/v1/notifications/facets', 'api'],
  ['/api/v1/stream', 'api'],
  ['/mcp-guide', 'api'],
  ['/', 'api'],
];
