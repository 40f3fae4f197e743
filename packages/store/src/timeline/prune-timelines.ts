import type { Database } from '../database.ts';
import { deleteRows, inChunks, ROW_CHUNK } from '../retention/chunks.ts';
import { sql } from '../sql.ts';

/**
 * Deletes the entries from before a time, as is done with occurrences. A note stays for as long as its card, or
 * until its blocker's end is that old too. Call it after the cards are pruned.
 */
export async function pruneTimelines(db: Database, before: Date, signal?: AbortSignal): Promise<void> {
  const limit = sql`${before.toISOString()}::timestamp`;
  const nextEnd = sql`(SELECT min(b.at) FROM blocker_ends b WHERE b.cause = timeline_entries.cause AND b.at >= timeline_entries.at)`;
  // An older release prunes cards, and drops a blocker's counts, without a word to these tables.
  const isOutdated = sql`CASE
    WHEN kind <> 'note' THEN true
    WHEN card_id IS NOT NULL THEN NOT EXISTS (SELECT FROM cards c WHERE c.id = card_id)
    ELSE coalesce(${nextEnd} < ${limit}, NOT EXISTS (SELECT FROM blocker_parts p WHERE p.cause = timeline_entries.cause))
  END`;
  await inChunks(
    ROW_CHUNK,
    (from = '-infinity') =>
      deleteRows(
        db,
        'timeline_entries',
        'at',
        sql`at >= ${from}::timestamp AND at < ${limit} AND ${isOutdated}`,
      ),
    signal,
  );
  await db.blockerEnd.deleteMany({ where: { at: { lt: before } } });
  await db.pastCause.deleteMany({ where: { until: { lt: before } } });
}
