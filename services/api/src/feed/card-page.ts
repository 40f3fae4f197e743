import { type Card, type Page, PRIORITIES, SORTS } from '@agent-center/contracts';
import { invalid, Problem } from '@agent-center/runtime';
import { type CardQuery, type Database, type Grant, isCardId, listCards } from '@agent-center/store';
import { z } from 'zod';
import { CursorTime, readCursor, toPage } from '../paging.ts';
import { checkFilter } from './check-filter.ts';

/** A card in a fleet that the reader may not see gets the same answer as one that does not exist. */
export function noSuchCard(): Problem {
  return new Problem('not-found', 'There is no card with that id. It may have been pruned or deleted.');
}

const Position = z.object({
  priority: z.enum(PRIORITIES),
  last_seen_at: CursorTime.optional(),
  archived_at: CursorTime.optional(),
  snoozed_until: CursorTime.optional(),
  id: z.string().refine(isCardId),
});

export async function readCardPage(
  db: Database,
  grant: Grant,
  query: Omit<CardQuery, 'after'> & { cursor?: string },
): Promise<Page<Card>> {
  checkFilter(query, query.states);
  const { order, limit, cursor } = query;
  const { time, state } = SORTS[order];
  if (state && query.states.some((listed) => listed !== state))
    throw invalid([
      {
        loc: 'order',
        msg: `Only ${state} cards have the order ${order}. Ask for ${state} cards alone, or choose another order.`,
      },
    ]);
  const after = readCursor(
    z.tuple([z.literal(order), Position.refine((position) => position[time])]),
    cursor,
  )?.[1];
  const found = await listCards(db, grant, { ...query, after, limit: limit + 1 });
  return toPage(found, limit, (card) => [
    order,
    { priority: card.priority, [time]: card[time], id: card.id },
  ]);
}
