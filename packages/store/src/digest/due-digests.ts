import { isDeepStrictEqual } from 'node:util';
import { type Digest, newMessageId } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { saveDestination, type StoredDestination } from '../pings/destinations.ts';
import { withPingsLock } from '../pings/pending-notices.ts';
import { addPings, findDestination } from '../pings/pings.ts';
import { type Rows, select, sql } from '../sql.ts';
import { digestContentOf } from './ping-content.ts';
import { requoted } from './requote.ts';
import { afterSending } from './schedule.ts';

/** For each fleet, the destination whose digest has been due longest. One that is gone waits until it is back. */
export async function findDueDigests(db: Database, by: string, except: readonly string[]): Promise<string[]> {
  const due: Rows<{ id: string }> = sql`
    SELECT DISTINCT ON (match->>'fleet') id FROM destinations
    WHERE (digest->>'due_at')::timestamp <= ${by}::timestamp AND gone_at IS NULL AND id <> ALL(${except}::uuid[])
    ORDER BY match->>'fleet', digest->>'due_at', id`;
  return (await select(db, due))[0].map(({ id }) => id);
}

/**
 * Stores a scheduled digest's ping and moves the schedule on, in one transaction. It does neither if the destination
 * is no longer as it was read: another worker has then sent this digest, or it may be for other fleets now.
 */
export function addScheduledDigest(db: Database, read: StoredDestination, digest: Digest): Promise<void> {
  return withPingsLock(db, async (tx) => {
    if (!read.digest || !isDeepStrictEqual(await findDestination(tx, read.id), read)) return;
    const now = new Date();
    const created_at = now.toISOString();
    const content = await requoted(tx, digestContentOf(digest, read.digest.schedule.time_zone));
    await addPings(tx, [{ id: newMessageId(now.getTime()), destination_id: read.id, content, created_at }]);
    await saveDestination(tx, { ...read, digest: afterSending(read.digest, digest.until, created_at) });
  });
}
