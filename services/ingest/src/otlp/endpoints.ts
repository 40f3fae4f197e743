import type { ServerResponse } from 'node:http';
import { routes } from '@agent-center/contracts';
import { type Endpoint, formatProblemsAs, Problem, RESPONDED, type Runtime } from '@agent-center/runtime';
import { Scrub, type Scrubber } from '@agent-center/secrets/scrubber';
import { Counter } from 'prom-client';
import type { ImplementForAgents } from '../agents/guard.ts';
import { envelopeFor } from '../posting/envelope.ts';
import type { Intake } from '../posting/intake.ts';
import { authorizationOf } from './authorization.ts';
import type { Encoding, PartialSuccess } from './encodings.ts';
import { FleetTurns, type Hold } from './fleet-turns.ts';
import { messagesOfSpans } from './map/messages.ts';
import { isGzipped, readBody, unpack } from './read-body.ts';
import { SpanCharges } from './span-charges.ts';

const INVALID_IDS =
  'A span needs a trace id of 16 bytes and a span id of 8, which are not all zeros. In JSON they are hexadecimal, not base64.';

/** A server that is sent no spans never loads the protobuf library. */
const loadEncodings = (): Promise<typeof import('./encodings.ts')> => import('./encodings.ts');

function answer(res: ServerResponse, encoding: Encoding, partial?: PartialSuccess): typeof RESPONDED {
  const body = encoding.success(partial);
  res
    .writeHead(200, { 'content-type': encoding.contentType, 'content-length': Buffer.byteLength(body) })
    .end(body);
  return RESPONDED;
}

/** Adapts an endpoint to exporters: to how they send a token, and to how they read an error, the guard's included. */
function forExporters({ route, serve }: Endpoint): Endpoint {
  return {
    route,
    async serve(req, res) {
      const { encodingOf, EITHER_ERROR } = await loadEncodings();
      formatProblemsAs(res, encodingOf(req) ?? EITHER_ERROR);
      req.headers.authorization = authorizationOf(req.headers);
      return serve(req, res);
    },
  };
}

export function otlpEndpoints(
  on: ImplementForAgents,
  intake: Intake,
  scrubber: Scrubber,
  { settings, metrics }: Runtime,
): Endpoint[] {
  const turns = new FleetTurns();
  const charges = new SpanCharges();
  const spans = new Counter({
    name: 'agent_center_spans_total',
    help: 'Spans in the OTLP requests that were taken, by what became of them',
    labelNames: ['result'],
    registers: [metrics],
  });
  for (const result of ['run', 'reduced', 'dropped', 'rejected']) spans.inc({ result }, 0);

  const traces = on(routes.otlpTraces, async ({ caller, requestId, req, res }) => {
    const encoding = (await loadEncodings()).encodingOf(req);
    if (!encoding)
      throw new Problem(
        'unsupported-encoding',
        'Send application/x-protobuf or application/json, such as with OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.',
      );
    const isPacked = isGzipped(req);
    const read = (hold: Hold): Promise<Buffer> => readBody(req, hold);
    const { messages, counts } = await turns.run(caller.fleet, read, async (body) =>
      messagesOfSpans(encoding.decode(isPacked ? await unpack(body) : body), {
        now: Date.now(),
        scrub: new Scrub(scrubber),
        linkTemplate: settings.TRACE_URL_TEMPLATE,
        newEnvelope: () => envelopeFor({ caller, requestId, headers: {} }, undefined),
      }),
    );

    const last = messages.at(-1);
    if (last) {
      // Waiting for the last outcome holds a sender to the workers' pace. It cannot send a part again, hence `whole`.
      last.reply = 'id';
      const charge = charges.of(caller.id, messages);
      await intake(caller, messages, { whole: true, postsForSpans: charge.posts });
      charge.settle();
    }
    for (const [result, count] of Object.entries(counts)) spans.inc({ result }, count);
    const { rejected } = counts;
    return answer(
      res,
      encoding,
      rejected > 0 ? { rejectedSpans: rejected, errorMessage: INVALID_IDS } : undefined,
    );
  });

  const discarded = [routes.otlpMetrics, routes.otlpLogs].map((route) =>
    on(route, async ({ req, res }) => {
      const { encodingOf, JSON_ENCODING } = await loadEncodings();
      return answer(res, encodingOf(req) ?? JSON_ENCODING);
    }),
  );
  return [traces, ...discarded].map(forExporters);
}
