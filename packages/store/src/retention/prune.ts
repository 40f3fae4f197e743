import { firstMessageId } from '@agent-center/contracts';
import { pruneSignals } from '../awareness/prune-signals.ts';
import { pruneBlockers } from '../blockers/prune-blockers.ts';
import type { Database } from '../database.ts';
import { pruneEscalations } from '../escalations/sent-steps.ts';
import { changeCardsWhere } from '../feed/change-cards.ts';
import { bucketNumber, BUCKETS } from '../feed/buckets.ts';
import { prunePeople, pruneSeenCards } from '../people/prune-people.ts';
import { prunePings } from '../pings/prune-pings.ts';
import { sql } from '../sql.ts';
import { pruneTimelines } from '../timeline/prune-timelines.ts';
import { type Chunk, deleteRows, inChunks, ROW_CHUNK } from './chunks.ts';

const DAY_MS = 86_400_000;
const RECEIPT_DAYS = 7;
/** Two periods of the longest deadline. */
const UPTIME_DAYS = 800;
const CARD_CHUNK = 500;

/** In days, named as the settings are. 0 keeps everything. */
export interface Retention {
  RETENTION_DAYS: number;
  SIGNAL_RETENTION_DAYS?: number;
}

export interface PruneOptions {
  retention: Retention;
  now: Date;
  signal?: AbortSignal;
}

function deleteReceipts(db: Database, table: string, before: Date, from = firstMessageId(0)): Promise<Chunk> {
  const sentBefore = sql`id >= ${from}::uuid AND id < ${firstMessageId(before.getTime())}::uuid`;
  return deleteRows(db, table, 'id', sql`${sentBefore} AND applied_at < ${before.toISOString()}::timestamp`);
}

function deleteOccurrences(db: Database, before: Date, from = '-infinity'): Promise<Chunk> {
  return deleteRows(
    db,
    'occurrences',
    'seen_at',
    sql`seen_at >= ${from}::timestamp AND seen_at < ${before.toISOString()}::timestamp`,
  );
}

function deleteWatermarks(db: Database, before: Date, from = '-infinity'): Promise<Chunk> {
  const stale = sql`applied_at >= ${from}::timestamp AND applied_at < ${before.toISOString()}::timestamp`;
  return deleteRows(db, 'group_stamps', 'applied_at', stale);
}

/** A card whose deadline is still to come stays, or nobody would notice that the deadline was missed. */
function deleteCards(db: Database, bucket: number, before: Date, from = '-infinity'): Promise<Chunk> {
  const stale = sql`
    c.shelf = ${bucket} AND c.last_seen_at >= ${from}::timestamp AND c.last_seen_at < ${before.toISOString()}::timestamp
    AND c.expected_by IS NULL ORDER BY c.last_seen_at LIMIT ${CARD_CHUNK}`;
  return changeCardsWhere(db, stale, (cards, { draft }, found) => {
    for (const card of cards) draft.delete(card);
    return { count: cards.length, found, last: cards.at(-1)?.last_seen_at };
  });
}

async function bucketsWithStaleCards(db: Database, before: Date): Promise<number[]> {
  const rows = await db.$queryRaw<{ shelf: number }[]>`
    SELECT s.shelf FROM unnest(${BUCKETS.map(bucketNumber)}::smallint[]) AS s(shelf)
    WHERE (SELECT min(last_seen_at) FROM cards WHERE shelf = s.shelf) < ${before.toISOString()}::timestamp`;
  return rows.map(({ shelf }) => shelf);
}

/** Deletes what is older than the retention, in short transactions, and returns how many cards went. */
export async function prune(db: Database, { retention, now, signal }: PruneOptions): Promise<number> {
  const { RETENTION_DAYS: cardDays, SIGNAL_RETENTION_DAYS: signalDays = cardDays } = retention;
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  for (const [table, days] of Object.entries({ receipts: cardDays, emission_receipts: signalDays })) {
    const sentBefore = daysAgo(Math.min(RECEIPT_DAYS, days || Infinity));
    await inChunks(ROW_CHUNK, (from) => deleteReceipts(db, table, sentBefore, from), signal);
  }
  await prunePeople(db, now);
  await db.signInFailure.deleteMany({ where: { expires_at: { lt: now } } });
  await db.$executeRaw`DELETE FROM uptime_spans WHERE until < ${daysAgo(UPTIME_DAYS).toISOString()}::timestamp`;
  await pruneBlockers(db, now, signal);
  await pruneEscalations(db);
  await prunePings(db, now, signal);
  if (signalDays > 0) await pruneSignals(db, daysAgo(signalDays), signal);
  if (cardDays === 0) return 0;

  const before = daysAgo(cardDays);
  await db.setAsideMessage.deleteMany({ where: { set_aside_at: { lt: before } } });
  await inChunks(ROW_CHUNK, (from) => deleteWatermarks(db, before, from), signal);
  // A card that is old enough to delete has no newer occurrence, so this deletes all of its history.
  await inChunks(ROW_CHUNK, (from) => deleteOccurrences(db, before, from), signal);
  let deleted = 0;
  for (const bucket of await bucketsWithStaleCards(db, before)) {
    deleted += await inChunks(CARD_CHUNK, (from) => deleteCards(db, bucket, before, from), signal);
  }
  await pruneTimelines(db, before, signal);
  await pruneSeenCards(db, before, signal);
  return deleted;
}
