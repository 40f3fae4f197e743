import { routes } from '@agent-center/contracts';
import { Problem } from './problem.ts';

const TRACES = routes.otlpTraces.path;

/** Clients add a path to the address that they are given, so a wrong address shows in the path. */
function adviceOn(path: string): string {
  if (path !== TRACES && /\/otlp(\/|$)|\/v1\/traces$/.test(path))
    return `Traces go to ${TRACES}. End OTEL_EXPORTER_OTLP_ENDPOINT with /api/v1/ingest/otlp, and give the whole path in OTEL_EXPORTER_OTLP_TRACES_ENDPOINT or in code.`;
  if (path.startsWith('/api/v1/api/v1/')) return "Take /api/v1 off the end of the server's address.";
  return '/openapi.json lists the routes.';
}

export const nothingAt = (path: string): Problem =>
  new Problem('not-found', `This service has nothing at ${path}. ${adviceOn(path)}`);
