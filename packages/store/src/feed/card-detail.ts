import { type CardDetail, HISTORY_LENGTH, type Occurrence } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { cardColumns, cardsWithAgents, isCardId } from './card-columns.ts';

function newestOccurrences(
  cardId: string,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Rows<Occurrence> {
  return sql`
    SELECT card_id || '.' || number AS id, number, ${iso('seen_at')} AS seen_at, (
        SELECT r.id::text FROM runs r
        WHERE r.run_id = payload->>'run_id' AND r.agent_id = (SELECT agent_id FROM cards WHERE id = ${cardId}::bigint)
      ) AS run, payload AS payload_json
    FROM occurrences WHERE card_id = ${cardId}::bigint AND number < ${before}::bigint ORDER BY number DESC LIMIT ${limit}`;
}

export async function readCardDetail(
  db: Database,
  grant: Grant,
  id: string,
): Promise<CardDetail | undefined> {
  if (!isCardId(id)) return undefined;
  const card: Rows<Omit<CardDetail, 'history'>> = sql`
    SELECT ${cardColumns}, coalesce(c.metadata, '{}') AS metadata
    FROM ${cardsWithAgents} WHERE c.id = ${id}::bigint AND ${granted(grant, 'c.fleet')}`;
  const [[found], newest] = await select(db, card, newestOccurrences(id, HISTORY_LENGTH));
  return found && { ...found, history: newest.reverse() };
}

/** Newest first. Undefined if the reader has no such card. */
export async function listOccurrences(
  db: Database,
  grant: Grant,
  id: string,
  page: { limit: number; before?: number },
): Promise<Occurrence[] | undefined> {
  if (!isCardId(id)) return undefined;
  const card = sql`SELECT id FROM cards WHERE id = ${id}::bigint AND ${granted(grant, 'fleet')}`;
  const [found, occurrences] = await select(db, card, newestOccurrences(id, page.limit, page.before));
  return found.length > 0 ? occurrences : undefined;
}
