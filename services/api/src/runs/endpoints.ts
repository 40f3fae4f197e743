import { routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  countRunsByFleet,
  isCardId,
  listRuns,
  narrowed,
  readRun,
  type RunScope,
  sumRunCounts,
} from '@agent-center/store';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import { resolveAgent } from '../agents/resolve-agent.ts';
import type { ApiContext } from '../context.ts';
import { CursorTime, positionIn, writeCursor } from '../paging.ts';
import { checkPeriod } from '../period.ts';

const RunPosition = z.strictObject({
  section: z.int().min(0).max(2),
  at: CursorTime,
  id: z.string().refine(isCardId),
});

const cursorOf = (order: string, next: unknown): string | null =>
  next === undefined ? null : writeCursor([order, next]);

export function runEndpoints({ on, db }: ApiContext): Endpoint[] {
  /** An agent that the reader does not have is no error, and has no runs. */
  async function scopeOf(caller: Reader, filter: { agent?: string; fleet?: string }): Promise<RunScope> {
    const grant = narrowed(caller.grant, filter.fleet);
    if (!filter.agent) return { grant };
    const agent = await resolveAgent(db, grant, filter.agent);
    return agent ? { grant: [agent.fleet], agentId: agent.id } : { grant: [] };
  }

  return [
    on(routes.listRuns, async ({ caller, query }) => {
      checkPeriod(query);
      const after = positionIn(RunPosition, query);
      const { items, next } = await listRuns(db, await scopeOf(caller, query), { ...query, after });
      return { status: 200, body: { items, next_cursor: cursorOf(query.order, next) } };
    }),

    on(routes.countRuns, async ({ caller, query }) => ({
      status: 200,
      body: sumRunCounts(await countRunsByFleet(db, await scopeOf(caller, query), new Date())),
    })),

    on(routes.getRun, async ({ caller, params, query }) => {
      checkPeriod(query);
      const after = positionIn(z.int().min(0), query);
      const found = await readRun(db, caller.grant, params.id, { ...query, after });
      if (!found)
        throw new Problem(
          'not-found',
          'There is no run with that id. It may have been pruned. To find one by its run_id, use /api/v1/runs?run_id=.',
        );
      const { run, steps, next } = found;
      return { status: 200, body: { ...run, steps, next_cursor: cursorOf(query.order, next) } };
    }),
  ];
}
