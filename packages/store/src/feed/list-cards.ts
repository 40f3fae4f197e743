import { type Card, NO_OWNER, type Order } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { allows, type Grant } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { withTimeLimit } from '../time-limit.ts';
import { cardColumns, cardsWithAgents } from './card-columns.ts';
import { inPageOrder } from './card-order.ts';
import type { CardQuery } from './card-query.ts';
import { findInBlocks, firstFiltered } from './filter-cards.ts';
import { firstFound } from './search-cards.ts';

export type { Position } from './card-order.ts';
export type { CardQuery } from './card-query.ts';

function cardsOf(page: Sql, order: Order): Rows<Card> {
  return sql`SELECT ${cardColumns} FROM (${page}) page JOIN (${cardsWithAgents}) ON c.id = page.id ${inPageOrder(order)}`;
}

export async function listCards(db: Database, grant: Grant, asked: CardQuery): Promise<Card[]> {
  // Activity has no owner either, but it is not waiting for one.
  if (asked.owner === NO_OWNER && asked.category === 'activity') return [];
  const query: CardQuery = asked.owner === NO_OWNER ? { ...asked, category: 'attention' } : asked;
  if (grant.length === 0 || (query.fleet && !allows(grant, query.fleet))) return [];
  const readPage = async (tx: Transaction): Promise<Card[]> => {
    const page = query.q
      ? await firstFound(tx, grant, query, query.q)
      : firstFiltered(grant, query, await findInBlocks(tx, grant, query));
    return (await select(tx, cardsOf(page, query.order)))[0];
  };
  // Given a LIMIT, the planner expects a table scan to end early. For a rare word it would read the whole table.
  // A page can take several statements, and a card that changed between two of them could be missed by both.
  return withTimeLimit(db, readPage, { enable_seqscan: 'off' }, 'RepeatableRead');
}
