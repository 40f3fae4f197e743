import type { Card, CardPeriod } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { cardColumns, cardsWithAgents } from '../feed/card-columns.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, sql, type Sql } from '../sql.ts';
import { selectWithTimeLimit } from '../time-limit.ts';
import { askInPeriod, CARD_OF_ASK } from './blocker-queries.ts';

/** The last card of the page before. A cursor of version 1.0.0 holds only its id. */
export type BlockedPosition = Pick<Card, 'id'> & { waiting_since?: string | null };

function isAfter(position: BlockedPosition | undefined): Sql {
  if (!position) return sql`true`;
  const { id, waiting_since } = position;
  return waiting_since
    ? sql`(w.waiting_since, w.card_id) > (${waiting_since}::timestamp, ${id}::bigint)`
    : sql`w.card_id > ${id}::bigint`;
}

/** The waiting asks with a cause that has parts, the longest waiting first. */
export async function listBlockedCards(
  db: Database,
  grant: Grant,
  cause: string,
  { limit, after, ...period }: CardPeriod & { limit: number; after?: BlockedPosition },
): Promise<Card[]> {
  const cards: Rows<Card> = sql`
    SELECT ${cardColumns} FROM (
      SELECT c.* FROM blocker_parts p, LATERAL (
        SELECT c.id, w.waiting_since FROM waiting_asks w, ${CARD_OF_ASK}
        WHERE w.cause = p.cause AND w.fleet = p.fleet AND ${isAfter(after)} AND ${askInPeriod(period)}
        ORDER BY w.waiting_since, w.card_id LIMIT ${limit}
      ) c WHERE p.cause = ${cause} AND ${granted(grant, 'p.fleet')} ORDER BY c.waiting_since, c.id LIMIT ${limit}
    ) page JOIN (${cardsWithAgents}) ON c.id = page.id ORDER BY page.waiting_since, page.id`;
  return (await selectWithTimeLimit(db, cards))[0];
}
