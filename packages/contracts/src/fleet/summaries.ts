import { z } from 'zod';
import { Agent } from '../access/credentials.ts';

export const Fleet = z
  .object({
    name: z.string(),
    agents: z.int().describe('Revoked ones included'),
    open_asks: z.int(),
  })
  .meta({ id: 'Fleet' });
export type Fleet = z.infer<typeof Fleet>;

export const MAX_COUNTED_ASKS = 1000;

export const AgentSummary = Agent.extend({
  open_asks: z.int().describe(`Counted up to ${MAX_COUNTED_ASKS}`),
  hourly_posts: z.array(z.int()).describe('For each of the last 24 hours. The last is the present hour'),
}).meta({ id: 'AgentSummary' });
export type AgentSummary = z.infer<typeof AgentSummary>;

export const AgentSummaries = z.object({
  items: z.array(AgentSummary),
  next_cursor: z.string().nullable(),
  total: z.int().describe('How many agents match, on all pages'),
  fleets: z.array(Fleet).describe('The fleets of the agents on this page'),
});
export type AgentSummaries = z.infer<typeof AgentSummaries>;

export const AGENT_ORDERS = ['name', 'recent'] as const;
export type AgentOrder = (typeof AGENT_ORDERS)[number];
