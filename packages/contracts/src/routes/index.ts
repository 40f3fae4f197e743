import { agentRoutes, meRoutes, sessionRoutes, viewerRoutes } from './credentials.ts';
import { feedRoutes, triageRoutes } from './feed.ts';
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
  ...sessionRoutes,
  ...operationRoutes,
  ...mcpRoutes,
  ...guideRoutes,
};
export type Routes = typeof routes;
