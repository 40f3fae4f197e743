import { type BulkResult, routes } from '@agent-center/contracts';
import { isOwnerAction } from '@agent-center/contracts/lifecycle';
import type { Endpoint } from '@agent-center/runtime';
import { isCardId, listBlockedCards, listBlockers, narrowed } from '@agent-center/store';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { checkFilter } from '../feed/check-filter.ts';
import { changeOwnerOfBlocker } from '../owners/blocker-owner.ts';
import { withOwnerNamed } from '../owners/owner-filter.ts';
import { CursorTime, readCursor, toPage } from '../paging.ts';
import { triageBy, triagePages } from '../triage/triage.ts';
import { requireBlocker, requireBlockerToChange } from './require-blocker.ts';

export { requireBlocker };

const Position = z.union([
  z.object({ id: z.string().refine(isCardId), waiting_since: CursorTime }),
  z.int().transform((id) => ({ id: String(id) })),
]);

export function blockerEndpoints(context: ApiContext): Endpoint[] {
  const { on, db } = context;
  return [
    on(routes.listBlockers, async ({ caller, query }) => {
      checkFilter(query, ['open']);
      const { fleet, cause, ...filter } = await withOwnerNamed(context, caller, query);
      return {
        status: 200,
        body: await listBlockers(db, narrowed(caller.grant, fleet), { ...filter, causes: cause }),
      };
    }),

    on(routes.getBlocker, async ({ caller, params, query }) => ({
      status: 200,
      body: await requireBlocker(db, narrowed(caller.grant, query.fleet), params.id),
    })),

    on(routes.listBlockedCards, async ({ caller, params, query: { fleet, limit, cursor, ...period } }) => {
      checkFilter(period, ['open']);
      const after = readCursor(Position, cursor);
      const grant = narrowed(caller.grant, fleet);
      const { cause } = await requireBlocker(db, grant, params.id);
      const found = await listBlockedCards(db, grant, cause, { ...period, limit: limit + 1, after });
      return { status: 200, body: toPage(found, limit, ({ id, waiting_since }) => ({ id, waiting_since })) };
    }),

    on(routes.triageBlocker, async ({ caller, params, body }) => {
      const { action, until, version, fleet, undoable } = body;
      const reply = ({ changed, skipped, undo }: BulkResult): { status: 200; body: BulkResult } => ({
        status: 200,
        body: { changed, skipped, undo: undoable ? undo : undefined },
      });
      if (isOwnerAction(action))
        return reply(await changeOwnerOfBlocker(context, caller, params.id, { ...body, action }));

      const triage = triageBy(caller, action, until);
      const { blocker, grant } = await requireBlockerToChange(db, caller, params.id, fleet);
      // Asks that join while this runs are left alone, since nobody has seen them.
      const scope = { db, grant, version: version ?? blocker.version };
      return reply(
        await triagePages(scope, triage, (limit, after) =>
          listBlockedCards(db, grant, blocker.cause, { limit, after }),
        ),
      );
    }),
  ];
}
