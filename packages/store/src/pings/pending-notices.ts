import type { Database, Transaction } from '../database.ts';
import { execute, type Rows, selectWhileLocked, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { withCounterLock } from '../version-counters.ts';
import { type BlockerKey, type PingedBlocker, savePingedBlockers } from './pinged-blockers.ts';
import { IS_PINGABLE, PINGABLE_COLUMNS, type PingableCard } from './pingable-card.ts';

export interface NoticeKey {
  destination_id: string;
  card_id: string;
}

export interface NoticePage {
  /** The cards of a destination's oldest pending notices. */
  cardIds: string[];
  /** Those of them that can still ping. */
  cards: PingableCard[];
}

/** Loads up to `limit` pending notices for each destination, of those that were recorded by its `until`. */
export async function loadNoticePages(
  tx: Transaction,
  destinations: readonly { id: string; until: string }[],
  limit: number,
): Promise<Map<string, NoticePage>> {
  const oldest: Rows<NoticeKey> = sql`
    SELECT n.destination_id, n.card_id::text FROM ${table(destinations, { id: 'uuid', until: 'timestamp' })} d, LATERAL (
      SELECT destination_id, card_id FROM notices WHERE destination_id = d.id AND pending_since <= d.until
      ORDER BY pending_since LIMIT ${limit}
    ) n`;
  const [notices] = await selectWhileLocked(tx, oldest);
  const ids = [...new Set(notices.map(({ card_id }) => card_id))];
  const pingable: Rows<PingableCard> = sql`
    SELECT ${PINGABLE_COLUMNS} FROM unnest(${arrayText(ids)}::bigint[]) wanted (id),
      LATERAL (SELECT * FROM cards WHERE id = wanted.id LIMIT 1) c,
      LATERAL (SELECT slug FROM agents WHERE id = c.agent_id LIMIT 1) a
    WHERE ${IS_PINGABLE}`;
  const [cards] = await selectWhileLocked(tx, pingable);

  const cardsById = new Map(cards.map((card) => [card.id, card]));
  const pages = new Map(destinations.map(({ id }): [string, NoticePage] => [id, { cardIds: [], cards: [] }]));
  for (const { destination_id, card_id } of notices) {
    const [page, card] = [pages.get(destination_id), cardsById.get(card_id)];
    page?.cardIds.push(card_id);
    if (card) page?.cards.push(card);
  }
  return pages;
}

export interface Settlement {
  /** An ask that is in an incident has no one ping. */
  covered: (NoticeKey & { ping_id: string | null })[];
  /** No ping covers these. They are deleted, so that their cards can still cause a ping later. */
  dropped: NoticeKey[];
  blockers: PingedBlocker[];
  /** The causes of the asks that pinged by themselves. */
  lone: BlockerKey[];
}

/** The LIMIT forces one lookup of the whole key for each notice, however wrong the table's statistics are. */
const FIND_NOTICE = sql`
  LATERAL (SELECT ctid FROM notices WHERE destination_id = given.destination_id AND card_id = given.card_id LIMIT 1) found`;

/** Settles notices, and makes the write to their `drafts` in the same statement. */
export function settleNotices(
  tx: Transaction,
  settlements: readonly Settlement[],
  drafts: Sql,
): Promise<unknown> {
  const key = { destination_id: 'uuid', card_id: 'bigint' };
  const covered = table(
    settlements.flatMap(({ covered }) => covered),
    { ...key, ping_id: 'uuid' },
  );
  const dropped = table(
    settlements.flatMap(({ dropped }) => dropped),
    key,
  );
  return execute(tx, [
    sql`UPDATE notices n SET pending_since = NULL, ping_id = given.ping_id
      FROM ${covered} given, ${FIND_NOTICE} WHERE n.ctid = found.ctid`,
    sql`DELETE FROM notices n USING ${dropped} given, ${FIND_NOTICE} WHERE n.ctid = found.ctid`,
    ...savePingedBlockers(
      settlements.flatMap(({ blockers }) => blockers),
      settlements.flatMap(({ lone }) => lone),
    ),
    drafts,
  ]);
}

/** Makes the notices that a ping was to cover pending again. */
export async function reopenNotices(tx: Transaction, destinationId: string, pingId: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE notices SET pending_since = ${new Date().toISOString()}::timestamp, ping_id = NULL
    WHERE destination_id = ${destinationId}::uuid AND ping_id = ${pingId}::uuid`;
}

export function withPingsLock<Result>(
  db: Database,
  write: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return withCounterLock(db, 'pings', write);
}
