import { channelRoutes, grantRoutes, listenRoutes } from './channels.ts';
import { agentRoutes, meRoutes, sessionRoutes, viewerRoutes } from './credentials.ts';
import { feedRoutes, triageRoutes } from './feed.ts';
import { fleetRoutes, plotRoutes } from './fleet.ts';
import { guideRoutes, mcpRoutes } from './guide.ts';
import { importRoutes } from './import.ts';
import { ingestRoutes } from './ingest.ts';
import { operationRoutes } from './operations.ts';
import { emitRoutes } from './signals.ts';
import { deliveryRoutes, taskRoutes } from './tasks.ts';
import { webhookRoutes } from './webhooks.ts';

/** Every route of every service, under its heading in the reference. */
export const routeGroups = {
  Posting: ingestRoutes,
  Webhooks: webhookRoutes,
  Reading: feedRoutes,
  Triage: triageRoutes,
  Emitting: emitRoutes,
  Listening: listenRoutes,
  Channels: channelRoutes,
  Tasks: taskRoutes,
  Deliveries: deliveryRoutes,
  Grants: grantRoutes,
  'The caller': meRoutes,
  Agents: agentRoutes,
  Viewers: viewerRoutes,
  Fleets: fleetRoutes,
  Plots: plotRoutes,
  Sessions: sessionRoutes,
  Operations: operationRoutes,
  Import: importRoutes,
  MCP: mcpRoutes,
  Guides: guideRoutes,
};

export const routes = {
  ...ingestRoutes,
  ...webhookRoutes,
  ...feedRoutes,
  ...triageRoutes,
  ...emitRoutes,
  ...listenRoutes,
  ...channelRoutes,
  ...taskRoutes,
  ...deliveryRoutes,
  ...grantRoutes,
  ...meRoutes,
  ...agentRoutes,
  ...viewerRoutes,
  ...fleetRoutes,
  ...plotRoutes,
  ...sessionRoutes,
  ...operationRoutes,
  ...importRoutes,
  ...mcpRoutes,
  ...guideRoutes,
};
export type Routes = typeof routes;
