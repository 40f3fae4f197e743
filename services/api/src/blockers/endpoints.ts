import { type Blocker, routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  type Database,
  findBlocker,
  type Grant,
  isCardId,
  listBlockedCards,
  listBlockers,
  narrowed,
} from '@agent-center/store';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { CursorTime, readCursor, toPage } from '../paging.ts';
import { triageBy, triagePages } from '../triage/triage.ts';

const Position = z.union([
  z.object({ id: z.string().refine(isCardId), waiting_since: CursorTime }),
  z.int().transform((id) => ({ id: String(id) })),
]);

/** A blocker in fleets that the reader may not see gets the same answer as one that does not exist. */
export async function requireBlocker(db: Database, grant: Grant, id: string): Promise<Blocker> {
  const blocker = await findBlocker(db, grant, id);
  if (!blocker)
    throw new Problem('not-found', 'No blocker has that id, or a card with it. List the blockers again.');
  return blocker;
}

export function blockerEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.listBlockers, async ({ caller, query: { fleet, limit, cause } }) => ({
      status: 200,
      body: await listBlockers(db, narrowed(caller.grant, fleet), { limit, causes: cause }),
    })),

    on(routes.getBlocker, async ({ caller, params, query }) => ({
      status: 200,
      body: await requireBlocker(db, narrowed(caller.grant, query.fleet), params.id),
    })),

    on(routes.listBlockedCards, async ({ caller, params, query: { fleet, limit, cursor } }) => {
      const after = readCursor(Position, cursor);
      const grant = narrowed(caller.grant, fleet);
      const { cause } = await requireBlocker(db, grant, params.id);
      const found = await listBlockedCards(db, grant, cause, { limit: limit + 1, after });
      return { status: 200, body: toPage(found, limit, ({ id, waiting_since }) => ({ id, waiting_since })) };
    }),

    on(
      routes.triageBlocker,
      async ({ caller, params, body: { action, until, version, fleet, undoable } }) => {
        const triage = triageBy(caller, action, until);
        const grant = narrowed(caller.grant, fleet);
        const blocker = await requireBlocker(db, grant, params.id);
        // Asks that join while this runs are left alone, since nobody has seen them.
        const scope = { db, grant, version: version ?? blocker.version };
        const { undo, ...result } = await triagePages(scope, triage, (limit, after) =>
          listBlockedCards(db, grant, blocker.cause, { limit, after }),
        );
        return { status: 200, body: undoable ? { ...result, undo } : result };
      },
    ),
  ];
}
