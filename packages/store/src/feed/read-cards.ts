import type { Card } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { cardColumns, cardsWithAgents } from './card-columns.ts';

/** The cards with these ids, in the same order. */
export async function readCards(db: Transaction, grant: Grant, ids: readonly string[]): Promise<Card[]> {
  const cards: Rows<Card> = sql`
    SELECT ${cardColumns} FROM ${cardsWithAgents}
    WHERE c.id = ANY(${arrayText(ids)}::bigint[]) AND ${granted(grant, 'c.fleet')}
    ORDER BY array_position(${arrayText(ids)}::bigint[], c.id)`;
  return (await select(db, cards))[0];
}
