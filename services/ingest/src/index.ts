import {
  GrantedAgent,
  MAX_JOB_WEIGHT,
  type Message,
  type Outcome,
  routes,
  weightOf,
} from '@agent-center/contracts';
import { basePathOf, implementer, type Runtime, type Service } from '@agent-center/runtime';
import type { IdentifyPod } from '@agent-center/runtime/kubernetes';
import type { Transport } from '@agent-center/runtime/queue';
import type { Scrubber } from '@agent-center/secrets/scrubber';
import type { Database } from '@agent-center/store';
import { Gauge } from 'prom-client';
import { agentGuard } from './agents/guard.ts';
import { AgentCache } from './agents/agent-cache.ts';
import { feedPassthrough } from './feed-passthrough.ts';
import { startHeartbeat } from './deadlines/heartbeat.ts';
import { otlpEndpoints } from './otlp/endpoints.ts';
import { postingEndpoints } from './posting/endpoints.ts';
import { createIntake } from './posting/intake.ts';
import { Producer } from './posting/producer.ts';
import { PostLimits } from './rate-limit/post-limits.ts';
import { RateLimiter } from './rate-limit/rate-limiter.ts';
import { startThrottleReporter } from './rate-limit/throttle-reporter.ts';
import { windowsOn } from './rate-limit/windows.ts';
import { emitterGuard } from './awareness/emitter.ts';
import { signalEndpoints } from './awareness/endpoints.ts';
import { createSignalIntake } from './awareness/intake.ts';
import { webhookEndpoints } from './webhooks/endpoints.ts';

export interface IngestOptions extends Runtime {
  db: Database;
  transport: Transport;
  scrubber: Scrubber;
  pods?: IdentifyPod;
  /** Whether every service runs in this process. */
  isEmbedded: boolean;
}

export async function startIngest(options: IngestOptions): Promise<Service> {
  const { settings, log, metrics, db, transport, scrubber, pods, isEmbedded } = options;
  const limitsNamed = (name: string): PostLimits =>
    new PostLimits(
      new RateLimiter(settings.RATE_LIMIT_PER_MINUTE, windowsOn(transport.redis, name)),
      windowsOn(transport.redis, `fleet-${name}`),
    );
  const rateLimits = { posts: limitsNamed('rate'), reports: limitsNamed('report-rate') };
  const agentCache = new AgentCache(db, settings, (fleets) => {
    for (const each of Object.values(rateLimits)) each.setFleets(fleets);
  });
  await agentCache.start(transport.wakeups, log);

  const producer = new Producer<Message, Outcome>({
    queue: transport.messageQueue('posts'),
    wakeups: transport.wakeups,
    weigh: weightOf,
    maxJobWeight: MAX_JOB_WEIGHT,
    backlogLimit: settings.BACKLOG_LIMIT,
    waitMs: settings.INGEST_WAIT_MS,
  });
  const limits = new Gauge({
    name: 'agent_center_backlog_limit_jobs',
    help: 'The backlog at which messages are refused',
    labelNames: ['queue'],
    registers: [metrics],
  });
  limits.set({ queue: 'posts' }, settings.BACKLOG_LIMIT);
  limits.set({ queue: 'signals' }, settings.SIGNAL_BACKLOG_LIMIT);

  const heartbeat = startHeartbeat(transport);
  const throttles = startThrottleReporter(db, options);
  const intake = createIntake(rateLimits, producer, metrics, heartbeat.recordRefusal, throttles.report);
  const agent = agentGuard(agentCache, pods);
  const on = implementer({ agent, emitter: emitterGuard(agent, settings, isEmbedded) });
  return {
    endpoints: [
      ...postingEndpoints(on, intake, scrubber, basePathOf(settings)),
      ...webhookEndpoints(on, intake, scrubber, agentCache, metrics),
      ...otlpEndpoints(on, intake, scrubber, options),
      ...signalEndpoints(
        on,
        createSignalIntake(options, transport, throttles.report),
        scrubber,
        basePathOf(settings),
      ),
      // The cached agent also holds its lane, which is of no use to it.
      on(routes.checkToken, ({ caller }) => ({ status: 200, body: GrantedAgent.parse(caller) })),
      ...(isEmbedded ? [] : [feedPassthrough(settings.API_URL)]),
    ],
    stop: async () => void (await Promise.all([heartbeat.stop(), agentCache.stop(), throttles.stop()])),
  };
}
