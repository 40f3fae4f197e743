import { basePathOf, implementer, type Runtime, type Service } from '@agent-center/runtime';
import type { IdentifyPod } from '@agent-center/runtime/kubernetes';
import type { Transport } from '@agent-center/runtime/queue';
import type { Scrubber } from '@agent-center/secrets/scrubber';
import type { Database } from '@agent-center/store';
import { sessionEndpoints } from './access/endpoints.ts';
import { createGuards } from './access/guards.ts';
import { signOnEndpoints } from './access/sign-on.ts';
import { agentEndpoints } from './agents/endpoints.ts';
import { localAgentEndpoint } from './agents/local-agent.ts';
import { awarenessEndpoints } from './awareness/index.ts';
import { blockerEndpoints } from './blockers/endpoints.ts';
import { mergingEndpoints } from './blockers/merging.ts';
import { configEndpoints } from './config/endpoints.ts';
import type { ApiContext } from './context.ts';
import { digestEndpoints } from './digest/endpoints.ts';
import { startErasing } from './erasing/endpoints.ts';
import { escalationEndpoints } from './escalations/endpoints.ts';
import { exportEndpoints } from './export/endpoints.ts';
import { feedEndpoints } from './feed/endpoints.ts';
import { fleetEndpoints } from './fleet/endpoints.ts';
import { fleetSettingsEndpoints } from './fleet/settings.ts';
import { importEndpoints } from './import/endpoints.ts';
import { meEndpoints } from './me/endpoints.ts';
import { auditEndpoint } from './operations/audit.ts';
import { registerBacklogMetrics } from './operations/backlog-metrics.ts';
import { operationEndpoints } from './operations/endpoints.ts';
import { queueEndpoints } from './operations/queue-endpoints.ts';
import { ownerEndpoints } from './owners/endpoints.ts';
import { pages } from './pages.ts';
import { peopleEndpoints } from './people/endpoints.ts';
import { watchLostAsks } from './people/lost-asks.ts';
import { seenEndpoints } from './people/seen.ts';
import { deviceEndpoints } from './pings/devices.ts';
import { destinationEndpoints } from './pings/destinations.ts';
import { plotEndpoints } from './plots/endpoints.ts';
import { referenceEndpoints } from './reference/endpoints.ts';
import { ruleEndpoints } from './rules/endpoints.ts';
import { runEndpoints } from './runs/endpoints.ts';
import { streamEndpoints } from './stream/endpoints.ts';
import { StreamManager } from './stream/stream-manager.ts';
import { timelineEndpoints } from './timeline/endpoints.ts';
import { triageEndpoints } from './triage/endpoints.ts';
import { viewerEndpoints } from './viewers/endpoints.ts';

export { applyConfigAsAdmin } from './config/apply.ts';

export interface ApiOptions extends Runtime {
  db: Database;
  transport: Transport;
  scrubber: Scrubber;
  pods?: IdentifyPod;
  /** The folder that holds the built dashboard. */
  webFolder: string;
  /** Whether every service runs in this process. */
  isEmbedded: boolean;
}

export function startApi(options: ApiOptions): Service {
  const { settings, log, metrics, db, transport, pods, webFolder, isEmbedded } = options;
  const guards = createGuards(db, settings, pods);
  const context: ApiContext = {
    settings,
    log,
    metrics,
    db,
    wakeups: transport.wakeups,
    scrubber: options.scrubber,
    on: implementer(guards),
  };
  const streams = new StreamManager(context);
  const lostAsks = watchLostAsks(context);
  const closing = new AbortController();
  const queues = {
    posts: transport.messageQueue('posts'),
    signals: transport.messageQueue('signals'),
  };
  // The API reports the backlog, and not the worker, because the backlog matters most when no worker is up.
  registerBacklogMetrics(metrics, Object.values(queues), db);
  const erasing = startErasing(context, Object.values(queues));

  return {
    endpoints: [
      ...feedEndpoints(context),
      ...runEndpoints(context),
      ...triageEndpoints(context),
      ...ownerEndpoints(context),
      ...blockerEndpoints(context),
      ...mergingEndpoints(context),
      ...timelineEndpoints(context),
      ...ruleEndpoints(context),
      ...deviceEndpoints(context),
      ...destinationEndpoints(context),
      ...escalationEndpoints(context),
      ...streamEndpoints(context, streams),
      ...meEndpoints(context),
      ...agentEndpoints(context),
      localAgentEndpoint(context, isEmbedded),
      ...awarenessEndpoints(context, closing.signal),
      ...viewerEndpoints(context),
      ...peopleEndpoints(context),
      ...seenEndpoints(context, queues.posts),
      ...fleetEndpoints(context),
      ...fleetSettingsEndpoints(context),
      ...plotEndpoints(context),
      ...digestEndpoints(context),
      ...sessionEndpoints(context),
      ...signOnEndpoints(context),
      ...configEndpoints(context),
      auditEndpoint(context),
      ...erasing.endpoints,
      ...operationEndpoints(context),
      ...queueEndpoints(context, queues),
      ...exportEndpoints(context, guards, closing.signal),
      ...importEndpoints(context),
      ...referenceEndpoints(context),
    ],
    pages: pages(webFolder, basePathOf(settings)),
    endStreams() {
      streams.endAll();
      closing.abort();
    },
    stop: async () => void (await Promise.all([streams.stop(), lostAsks.stop(), erasing.stop()])),
  };
}
