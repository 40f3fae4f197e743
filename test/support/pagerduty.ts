import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';

// Written from PagerDuty's OpenAPI document and developer pages for the Events API v2. It is stricter than the
// real service in one way: it refuses a field that those do not name.

const MAX_BYTES = 512 * 1024;
const keys = { routing_key: z.string().length(32), dedup_key: z.string().min(1).max(255) };

const Event = z.union([
  z.strictObject({ ...keys, event_action: z.enum(['acknowledge', 'resolve']) }),
  z.strictObject({
    ...keys,
    event_action: z.literal('trigger'),
    client: z.string().optional(),
    client_url: z.url().optional(),
    links: z.array(z.strictObject({ href: z.url(), text: z.string().optional() })).optional(),
    payload: z.strictObject({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(['critical', 'error', 'warning', 'info']),
      timestamp: z.iso.datetime({ offset: true }).optional(),
      component: z.string().optional(),
      group: z.string().optional(),
      class: z.string().optional(),
      custom_details: z.record(z.string(), z.unknown()).optional(),
    }),
  }),
]);

interface Incident {
  key: string;
  status: 'triggered' | 'acknowledged' | 'resolved';
  /** The event that opened it. */
  trigger: any;
  /** The actions that applied to it, in order. */
  actions: string[];
}

/** Stands in for one PagerDuty service on loopback, until the test ends. */
export async function startPagerDuty() {
  const routing_key = randomBytes(16).toString('hex');
  const incidents: Incident[] = [];
  const invalid: unknown[] = [];
  /** While `status` is set, every request gets it, and is counted in `refused`. */
  const outage = { status: undefined as number | undefined, refused: 0 };

  /** Once an incident is resolved, a trigger with its key opens another, and any other event is dropped. */
  function apply(event: z.infer<typeof Event>): void {
    const { dedup_key: key, event_action: action } = event;
    const open = incidents.find((each) => each.key === key && each.status !== 'resolved');
    open?.actions.push(action);
    if (open && action !== 'trigger') open.status = action === 'resolve' ? 'resolved' : 'acknowledged';
    if (!open && action === 'trigger')
      incidents.push({ key, status: 'triggered', trigger: event, actions: [action] });
  }

  const server = createServer(async (req, res) => {
    const body = await text(req);
    const answer = (status: number, json: object) =>
      void res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    if (req.method !== 'POST' || req.url !== '/v2/enqueue') return answer(404, {});
    if (outage.status) return answer(outage.status, { refused: (outage.refused += 1) });
    const { data: event, error } = Event.safeParse(JSON.parse(body));
    if (error || Buffer.byteLength(body) > MAX_BYTES) invalid.push(error?.issues ?? 'too large');
    if (event?.routing_key !== routing_key) return answer(400, { status: 'invalid event' });
    apply(event);
    answer(202, { status: 'success', message: 'Event processed', dedup_key: event.dedup_key });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(invalid).toEqual([]);
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, routing_key, incidents, outage, statuses: () => incidents.map(({ status }) => status) };
}
