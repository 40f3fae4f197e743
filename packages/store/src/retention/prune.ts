import { setTimeout as sleep } from 'node:timers/promises';
import { firstMessageId } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { cardsWhere, changeFeed } from '../feed/change-feed.ts';
import { shelfNumber, SHELVES } from '../feed/shelf.ts';
import { sql } from '../sql.ts';

const DAY_MS = 86_400_000;
const RECEIPT_DAYS = 7;
const CARD_CHUNK = 250;
const ROW_CHUNK = 2000;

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

async function inChunks(
  size: number,
  deleteChunk: () => Promise<number>,
  signal?: AbortSignal,
): Promise<number> {
  for (let total = 0; ;) {
    const started = performance.now();
    const deleted = await deleteChunk();
    total += deleted;
    if (deleted < size) return total;
    await sleep((performance.now() - started) * REST_RATIO, undefined, { signal });
  }
}

function deleteReceipts(db: Database, before: Date): Promise<number> {
  return db.$executeRaw`
    DELETE FROM receipts WHERE id = ANY(ARRAY(
      SELECT id FROM receipts
      WHERE id < ${firstMessageId(before.getTime())}::uuid AND applied_at < ${before.toISOString()}::timestamp
      ORDER BY id LIMIT ${ROW_CHUNK}))`;
}

function deleteOccurrences(db: Database, before: Date): Promise<number> {
  return db.$executeRaw`
    DELETE FROM occurrences WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM occurrences WHERE seen_at < ${before.toISOString()}::timestamp ORDER BY seen_at LIMIT ${ROW_CHUNK}))`;
}

function deleteCards(db: Database, before: Date): Promise<number> {
  const stale = sql`
    SELECT old.id FROM unnest(${SHELVES.map(shelfNumber)}::smallint[]) AS s(shelf), LATERAL (
      SELECT id FROM cards WHERE shelf = s.shelf AND last_seen_at < ${before.toISOString()}::timestamp
      ORDER BY last_seen_at LIMIT ${CARD_CHUNK}
    ) old LIMIT ${CARD_CHUNK}`;
  return changeFeed(db, async (feed) => {
    const cards = await feed.load(cardsWhere(sql`c.id = ANY(ARRAY(${stale}))`));
    for (const card of cards) feed.draft.delete(card);
    return cards.length;
  });
}

/** Deletes what is older than the retention, in short transactions, and returns how many cards went. */
export async function prune(
  db: Database,
  { retentionDays, now, onDeleted, signal }: PruneOptions,
): Promise<number> {
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  const receiptsBefore = daysAgo(Math.min(RECEIPT_DAYS, retentionDays || Infinity));
  await inChunks(ROW_CHUNK, () => deleteReceipts(db, receiptsBefore), signal);
  await db.session.deleteMany({ where: { expires_at: { lt: now } } });
  await db.signInFailure.deleteMany({ where: { expires_at: { lt: now } } });
  if (retentionDays === 0) return 0;

  const before = daysAgo(retentionDays);
  await db.setAsideMessage.deleteMany({ where: { set_aside_at: { lt: before } } });
  // A card that is due has no occurrence newer than this, so it leaves none behind.
  await inChunks(ROW_CHUNK, () => deleteOccurrences(db, before), signal);
  const deleteAndTell = async (): Promise<number> => {
    const deleted = await deleteCards(db, before);
    if (deleted > 0) onDeleted?.();
    return deleted;
  };
  return inChunks(CARD_CHUNK, deleteAndTell, signal);
}
