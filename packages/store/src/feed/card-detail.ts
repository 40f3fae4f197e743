import { type CardDetail, HISTORY_LENGTH, type LogQuery, type Occurrence } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { inPeriod, LOG_ORDERS } from '../period.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { cardColumns, cardsWithAgents, isCardId } from './card-columns.ts';
import { firesIn } from './fire-numbers.ts';

/** The id of the run that the occurrence `page` names, or null. */
export const RUN_OF_OCCURRENCE = sql`(
  SELECT r.id::text FROM runs r
  WHERE r.run_id = page.payload->>'run_id' AND r.agent_id = (SELECT agent_id FROM cards WHERE id = page.card_id))`;

/** `after` is the number of the last occurrence of the page before. */
type OccurrenceQuery = LogQuery & { after?: number };

function occurrencesOf(cardId: string, query: OccurrenceQuery): Rows<Occurrence> {
  const { direction, follows } = LOG_ORDERS[query.order];
  const isAhead = query.after === undefined ? sql`true` : sql`number ${follows} ${query.after}::bigint`;
  return sql`
    SELECT card_id || '.' || number AS id, number, ${iso('seen_at')} AS seen_at, ${RUN_OF_OCCURRENCE} AS run,
      payload AS payload_json
    FROM (SELECT ${firesIn(query)} FROM cards card WHERE id = ${cardId}::bigint OFFSET 0) fires, LATERAL (
      SELECT * FROM occurrences
      WHERE card_id = ${cardId}::bigint AND number > fires.after AND number <= fires.last
        AND ${isAhead} AND ${inPeriod(query, 'seen_at')}
      ORDER BY number ${direction} LIMIT ${query.limit}
    ) page ORDER BY number ${direction}`;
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
  const [[found], newest] = await select(
    db,
    card,
    occurrencesOf(id, { order: 'newest', limit: HISTORY_LENGTH }),
  );
  return found && { ...found, history: newest.reverse() };
}

/** Undefined if the reader has no such card. */
export async function listOccurrences(
  db: Database,
  grant: Grant,
  id: string,
  query: OccurrenceQuery,
): Promise<Occurrence[] | undefined> {
  if (!isCardId(id)) return undefined;
  const card = sql`SELECT id FROM cards WHERE id = ${id}::bigint AND ${granted(grant, 'fleet')}`;
  const [found, occurrences] = await select(db, card, occurrencesOf(id, query));
  return found.length > 0 ? occurrences : undefined;
}
