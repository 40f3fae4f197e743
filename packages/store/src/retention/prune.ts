import { setTimeout as sleep } from 'node:timers/promises';
import { firstMessageId } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { cardsWhere, changeFeed } from '../feed/change-feed.ts';
import { shelfNumber, SHELVES } from '../feed/shelf.ts';
import { raw, sql, type Sql } from '../sql.ts';

const DAY_MS = 86_400_000;
const RECEIPT_DAYS = 7;
const CARD_CHUNK = 500;
const ROW_CHUNK = 5000;

/** Pruning rests this many times as long as it works, which leaves most of the database to posting. */
const REST_RATIO = 2;

export interface PruneOptions {
  /** 0 keeps every card. */
  retentionDays: number;
  now: Date;
  /** Called after each commit that deleted cards. */
  onDeleted?: () => void;
  signal?: AbortSignal;
}

interface Chunk {
  count: number;
  /** Where the next chunk starts, so that it does not walk again over what is deleted and not yet vacuumed. */
  last?: string;
}

async function inChunks(
  size: number,
  deleteFrom: (last?: string) => Promise<Chunk>,
  signal?: AbortSignal,
): Promise<number> {
  let last: string | undefined;
  for (let total = 0; ;) {
    const started = performance.now();
    const chunk = await deleteFrom(last);
    total += chunk.count;
    if (chunk.count < size) return total;
    last = chunk.last;
    await sleep((performance.now() - started) * REST_RATIO, undefined, { signal });
  }
}

/** Deletes the first rows by `key`, which must have an index. */
async function deleteRows(db: Database, table: string, key: string, condition: Sql): Promise<Chunk> {
  const [chunk] = await db.$queryRaw<[Chunk]>(sql`
    WITH deleted AS (
      DELETE FROM ${raw(table)} WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM ${raw(table)} WHERE ${condition} ORDER BY ${raw(key)} LIMIT ${ROW_CHUNK}))
      RETURNING ${raw(key)} AS key)
    SELECT count(*)::int, (SELECT key FROM deleted ORDER BY key DESC LIMIT 1)::text AS last FROM deleted`);
  return chunk;
}

function deleteReceipts(db: Database, before: Date, from = firstMessageId(0)): Promise<Chunk> {
  const sentBefore = sql`id >= ${from}::uuid AND id < ${firstMessageId(before.getTime())}::uuid`;
  return deleteRows(
    db,
    'receipts',
    'id',
    sql`${sentBefore} AND applied_at < ${before.toISOString()}::timestamp`,
  );
}

function deleteOccurrences(db: Database, before: Date, from = '-infinity'): Promise<Chunk> {
  return deleteRows(
    db,
    'occurrences',
    'seen_at',
    sql`seen_at >= ${from}::timestamp AND seen_at < ${before.toISOString()}::timestamp`,
  );
}

function deleteStamps(db: Database, before: Date, from = '-infinity'): Promise<Chunk> {
  const stale = sql`applied_at >= ${from}::timestamp AND applied_at < ${before.toISOString()}::timestamp`;
  return deleteRows(db, 'group_stamps', 'applied_at', stale);
}

function deleteCards(db: Database, shelf: number, before: Date, from = '-infinity'): Promise<Chunk> {
  const stale = sql`
    c.shelf = ${shelf} AND c.last_seen_at >= ${from}::timestamp AND c.last_seen_at < ${before.toISOString()}::timestamp
    ORDER BY c.last_seen_at LIMIT ${CARD_CHUNK}`;
  return changeFeed(db, async (feed) => {
    const cards = await feed.load(cardsWhere(stale));
    for (const card of cards) feed.draft.delete(card);
    return { count: cards.length, last: cards.at(-1)?.last_seen_at };
  });
}

async function shelvesWithStaleCards(db: Database, before: Date): Promise<number[]> {
  const rows = await db.$queryRaw<{ shelf: number }[]>`
    SELECT s.shelf FROM unnest(${SHELVES.map(shelfNumber)}::smallint[]) AS s(shelf)
    WHERE (SELECT min(last_seen_at) FROM cards WHERE shelf = s.shelf) < ${before.toISOString()}::timestamp`;
  return rows.map(({ shelf }) => shelf);
}

/** Deletes what is older than the retention, in short transactions, and returns how many cards went. */
export async function prune(
  db: Database,
  { retentionDays, now, onDeleted, signal }: PruneOptions,
): Promise<number> {
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  const receiptsBefore = daysAgo(Math.min(RECEIPT_DAYS, retentionDays || Infinity));
  await inChunks(ROW_CHUNK, (from) => deleteReceipts(db, receiptsBefore, from), signal);
  await db.session.deleteMany({ where: { expires_at: { lt: now } } });
  await db.signInFailure.deleteMany({ where: { expires_at: { lt: now } } });
  if (retentionDays === 0) return 0;

  const before = daysAgo(retentionDays);
  await db.setAsideMessage.deleteMany({ where: { set_aside_at: { lt: before } } });
  await inChunks(ROW_CHUNK, (from) => deleteStamps(db, before, from), signal);
  // A card that is due has no occurrence newer than this, so it leaves none behind.
  await inChunks(ROW_CHUNK, (from) => deleteOccurrences(db, before, from), signal);
  let deleted = 0;
  for (const shelf of await shelvesWithStaleCards(db, before)) {
    deleted += await inChunks(
      CARD_CHUNK,
      (from) => deleteCards(db, shelf, before, from).finally(onDeleted),
      signal,
    );
  }
  return deleted;
}
