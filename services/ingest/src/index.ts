import { type Message, type Outcome, routes, weightOf } from '@agent-center/contracts';
import { basePathOf, implementer, type Runtime, type Service } from '@agent-center/runtime';
import type { IdentifyPod } from '@agent-center/runtime/kubernetes';
import { MessageQueue, type Transport } from '@agent-center/runtime/queue';
import type { Database } from '@agent-center/store';
import { Gauge } from 'prom-client';
import { agentGuard } from './agents/guard.ts';
import { Roster } from './agents/roster.ts';
import { feedPassthrough } from './feed-passthrough.ts';
import { postingEndpoints } from './posting/endpoints.ts';
import { createIntake } from './posting/intake.ts';
import { Outbox } from './posting/outbox.ts';
import { RateLimiter } from './rate-limit/rate-limiter.ts';
import { localWindows, redisWindows } from './rate-limit/windows.ts';
import { webhookEndpoints } from './webhooks/endpoints.ts';

export interface IngestOptions extends Runtime {
  db: Database;
  transport: Transport;
  pods?: IdentifyPod;
  /** Whether the API is served from this process too. */
  besideApi: boolean;
}

export async function startIngest({
  settings,
  log,
  metrics,
  db,
  transport,
  pods,
  besideApi,
}: IngestOptions): Promise<Service> {
  const roster = new Roster(db);
  await roster.start(transport.wakeups, log);

  const limiter = new RateLimiter(
    settings.RATE_LIMIT_PER_MINUTE,
    transport.redis ? redisWindows(transport.redis) : localWindows(),
  );
  const outbox = new Outbox<Message, Outcome>({
    queue: new MessageQueue(transport, 'posts'),
    wakeups: transport.wakeups,
    weigh: weightOf,
    backlogLimit: settings.BACKLOG_LIMIT,
    waitMs: settings.INGEST_WAIT_MS,
  });
  new Gauge({
    name: 'agent_center_backlog_limit_jobs',
    help: 'The backlog at which messages are refused',
    labelNames: ['queue'],
    registers: [metrics],
  }).set({ queue: 'posts' }, settings.BACKLOG_LIMIT);
  const intake = createIntake(limiter, outbox, metrics);
  const on = implementer({ agent: agentGuard(roster, pods) });
  return {
    endpoints: [
      ...postingEndpoints(on, intake, basePathOf(settings)),
      ...webhookEndpoints(on, intake, roster, metrics),
      on(routes.checkToken, ({ caller }) => ({ status: 200, body: caller })),
      ...(besideApi ? [] : [feedPassthrough(settings.API_URL)]),
    ],
    stop: () => roster.stop(),
  };
}
