import { expect, test } from 'vitest';
import { nothingAt } from './not-found.ts';

test.for([
  ['/v1/traces', 'OTEL_EXPORTER_OTLP_ENDPOINT'],
  ['/api/v1/ingest/otlp', 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT'],
  ['/api/v1/ingest/otlp//v1/traces', 'Traces go to /api/v1/ingest/otlp/v1/traces.'],
  ['/api/v1/ingest/otlp/v1/traces/v1/traces', 'OTEL_EXPORTER_OTLP_ENDPOINT'],
  ['/api/v1/api/v1/notifications', 'Take /api/v1 off'],
  // The address is right, and a proxy sent the request to the wrong service.
  ['/api/v1/ingest/otlp/v1/traces', '/openapi.json'],
] as const)('the answer at %s says "%s"', ([path, advice]) => {
  expect(nothingAt(path).message).toContain(advice);
});
