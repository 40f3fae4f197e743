import { agentRoutes, meRoutes, sessionRoutes, viewerRoutes } from './credentials.ts';
import { feedRoutes, triageRoutes } from './feed.ts';
import { fleetRoutes, plotRoutes } from './fleet.ts';
import { guideRoutes, mcpRoutes } from './guide.ts';
import { ingestRoutes } from './ingest.ts';
import { operationRoutes } from './operations.ts';

/** Every route of every service, under its heading in the reference. */
export const routeGroups = {
  Posting: ingestRoutes,
  Reading: feedRoutes,
  Triage: triageRoutes,
  'The caller': meRoutes,
  Agents: agentRoutes,
  Viewers: viewerRoutes,
  Fleets: fleetRoutes,
  Plots: plotRoutes,
  Sessions: sessionRoutes,
  Operations: operationRoutes,
  MCP: mcpRoutes,
  Guides: guideRoutes,
};

export const routes = {
  ...ingestRoutes,
  ...feedRoutes,
  ...triageRoutes,
  ...meRoutes,
  ...agentRoutes,
  ...viewerRoutes,
  ...fleetRoutes,
  ...plotRoutes,
  ...sessionRoutes,
  ...operationRoutes,
  ...mcpRoutes,
  ...guideRoutes,
};
export type Routes = typeof routes;
