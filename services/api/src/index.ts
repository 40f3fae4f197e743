import { basePathOf, implementer, type Runtime, type Service } from '@agent-center/runtime';
import type { IdentifyPod } from '@agent-center/runtime/kubernetes';
import { MessageQueue, type Transport } from '@agent-center/runtime/queue';
import type { Database } from '@agent-center/store';
import { sessionEndpoints } from './access/endpoints.ts';
import { createGuards } from './access/guards.ts';
import { agentEndpoints } from './agents/endpoints.ts';
import type { ApiContext } from './context.ts';
import { feedEndpoints } from './feed/endpoints.ts';
import { fleetEndpoints } from './fleet/endpoints.ts';
import { importEndpoints } from './import/endpoints.ts';
import { meEndpoints } from './me/endpoints.ts';
import { exposeBacklog } from './operations/backlog-metrics.ts';
import { operationEndpoints } from './operations/endpoints.ts';
import { queueEndpoints } from './operations/queue-endpoints.ts';
import { pages } from './pages.ts';
import { plotEndpoints } from './plots/endpoints.ts';
import { referenceEndpoints } from './reference/endpoints.ts';
import { streamEndpoints } from './stream/endpoints.ts';
import { Hub } from './stream/hub.ts';
import { triageEndpoints } from './triage/endpoints.ts';
import { viewerEndpoints } from './viewers/endpoints.ts';

export interface ApiOptions extends Runtime {
  db: Database;
  transport: Transport;
  pods?: IdentifyPod;
  /** The built dashboard. */
  webFolder: string;
}

export function startApi({ settings, log, metrics, db, transport, pods, webFolder }: ApiOptions): Service {
  const context: ApiContext = {
    settings,
    log,
    metrics,
    db,
    wakeups: transport.wakeups,
    on: implementer(createGuards(db, settings, pods)),
  };
  const hub = new Hub(context);
  const queue = new MessageQueue(transport, 'posts');
  // Here and not in the worker: the backlog matters most when no worker is up.
  exposeBacklog(metrics, [queue], db);

  return {
    endpoints: [
      ...feedEndpoints(context),
      ...triageEndpoints(context),
      ...streamEndpoints(context, hub),
      ...meEndpoints(context),
      ...agentEndpoints(context),
      ...viewerEndpoints(context),
      ...fleetEndpoints(context),
      ...plotEndpoints(context),
      ...sessionEndpoints(context),
      ...operationEndpoints(context),
      ...queueEndpoints(context, queue),
      ...importEndpoints(context),
      ...referenceEndpoints(context),
    ],
    pages: pages(webFolder, basePathOf(settings)),
    endStreams: () => hub.endAll(),
    stop: () => hub.stop(),
  };
}
