import { blockerRoutes } from './blockers.ts';
import { channelRoutes } from './channels.ts';
import { configRoutes } from './config.ts';
import { agentRoutes, meRoutes, viewerRoutes } from './credentials.ts';
import { deliveryRoutes } from './deliveries.ts';
import { destinationRoutes, deviceRoutes } from './pings.ts';
import { digestRoutes } from './digest.ts';
import { erasingRoutes } from './erasing.ts';
import { escalationRoutes } from './escalations.ts';
import { exportRoutes } from './export.ts';
import { feedRoutes } from './feed.ts';
import { fleetRoutes, plotRoutes } from './fleet.ts';
import { grantRoutes } from './grants.ts';
import { guideRoutes, mcpRoutes } from './guide.ts';
import { importRoutes } from './import.ts';
import { ingestRoutes } from './ingest.ts';
import { listenRoutes } from './listening.ts';
import { operationRoutes } from './operations.ts';
import { peopleRoutes } from './people.ts';
import { otlpRoutes } from './otlp.ts';
import { ownerRoutes } from './owners.ts';
import { ruleRoutes } from './rules.ts';
import { runRoutes } from './runs.ts';
import { seenRoutes } from './seen.ts';
import { auditRoutes, sessionRoutes } from './sessions.ts';
import { emitRoutes } from './signals.ts';
import { taskRoutes } from './tasks.ts';
import { timelineRoutes } from './timeline.ts';
import { triageRoutes } from './triage.ts';
import { webhookRoutes } from './webhooks.ts';

/** Every route of every service, under its heading in the reference. */
export const routeGroups = {
  Posting: ingestRoutes,
  Webhooks: webhookRoutes,
  OpenTelemetry: otlpRoutes,
  Reading: feedRoutes,
  Runs: runRoutes,
  Digest: digestRoutes,
  'New to you': seenRoutes,
  Triage: triageRoutes,
  Owners: ownerRoutes,
  Blockers: blockerRoutes,
  'Notes and timelines': timelineRoutes,
  Rules: ruleRoutes,
  Push: deviceRoutes,
  Forwarding: destinationRoutes,
  Escalations: escalationRoutes,
  Emitting: emitRoutes,
  Listening: listenRoutes,
  Channels: channelRoutes,
  Tasks: taskRoutes,
  Deliveries: deliveryRoutes,
  Grants: grantRoutes,
  'The caller': meRoutes,
  Agents: agentRoutes,
  Viewers: viewerRoutes,
  People: peopleRoutes,
  Fleets: fleetRoutes,
  Plots: plotRoutes,
  Sessions: sessionRoutes,
  Configuration: configRoutes,
  Audit: auditRoutes,
  Erasing: erasingRoutes,
  Operations: operationRoutes,
  Export: exportRoutes,
  Import: importRoutes,
  MCP: mcpRoutes,
  Guides: guideRoutes,
};

export const routes = {
  ...ingestRoutes,
  ...webhookRoutes,
  ...otlpRoutes,
  ...feedRoutes,
  ...runRoutes,
  ...digestRoutes,
  ...seenRoutes,
  ...triageRoutes,
  ...ownerRoutes,
  ...blockerRoutes,
  ...timelineRoutes,
  ...ruleRoutes,
  ...deviceRoutes,
  ...destinationRoutes,
  ...escalationRoutes,
  ...emitRoutes,
  ...listenRoutes,
  ...channelRoutes,
  ...taskRoutes,
  ...deliveryRoutes,
  ...grantRoutes,
  ...meRoutes,
  ...agentRoutes,
  ...viewerRoutes,
  ...peopleRoutes,
  ...fleetRoutes,
  ...plotRoutes,
  ...sessionRoutes,
  ...configRoutes,
  ...auditRoutes,
  ...erasingRoutes,
  ...operationRoutes,
  ...exportRoutes,
  ...importRoutes,
  ...mcpRoutes,
  ...guideRoutes,
};
export type Routes = typeof routes;
