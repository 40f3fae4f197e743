import { z } from 'zod';
import { route } from './route.ts';

/** The limit on a body, both as it is sent and once it is unpacked. */
export const MAX_OTLP_BYTES = 25 * 1024 * 1024;
export const MAX_OTLP_SPANS = 50_000;
export const MAX_OTLP_RUNS = 10_000;

const ExportResponse = z.object({
  partialSuccess: z
    .object({ rejectedSpans: z.string(), errorMessage: z.string() })
    .optional()
    .describe('The spans whose ids are not valid. Do not send them again'),
});

const discarded = {
  method: 'POST',
  access: 'agent',
  description:
    'An SDK that is given one endpoint sends these too, and would log every refusal. Nothing is read or kept.',
  responses: { 200: { description: "An empty reply in the request's encoding", schema: z.object({}) } },
} as const;

export const otlpRoutes = {
  otlpTraces: route({
    method: 'POST',
    path: '/api/v1/ingest/otlp/v1/traces',
    access: 'agent',
    summary: 'Take OpenTelemetry traces',
    description:
      "The body is OTLP/HTTP's ExportTraceServiceRequest, as application/x-protobuf or application/json, plain or gzipped. Each agent or workflow span becomes a run. The reply has the request's encoding, and an error is a google.rpc.Status and not a problem document.",
    responses: { 200: { description: 'Applied, or safe in the queue', schema: ExportResponse } },
    problems: {
      400: 'The body is not what its Content-Type and Content-Encoding say',
      413: 'The body is too large, or has too many spans or fields',
      415: 'The Content-Type or the Content-Encoding is not supported',
      429: "Over the agent's rate or its fleet's. Send it again after Retry-After",
      503: 'The queue cannot take it. Send it again after Retry-After',
    },
  }),
  otlpMetrics: route({
    ...discarded,
    path: '/api/v1/ingest/otlp/v1/metrics',
    summary: 'Discard OpenTelemetry metrics',
  }),
  otlpLogs: route({
    ...discarded,
    path: '/api/v1/ingest/otlp/v1/logs',
    summary: 'Discard OpenTelemetry logs',
  }),
};
