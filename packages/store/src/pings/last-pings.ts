import type { Ping } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { iso, type Rows, select, sql } from '../sql.ts';

/**
 * Adds to each destination its newest ping that has been attempted. One that still waits for its first attempt
 * is passed over, because it says nothing about the destination.
 */
export async function withLastPings<Destination extends { id: string }>(
  db: Database,
  destinations: readonly Destination[],
): Promise<(Destination & { last_ping: Ping | null })[]> {
  const ids = destinations.map(({ id }) => id);
  const newest: Rows<Ping & { destination_id: string }> = sql`
    SELECT p.* FROM unnest(${ids}::uuid[]) d(id), LATERAL (
      SELECT destination_id, id, news->'title' AS title, news->'count' AS cards, status, attempts, detail,
        ${iso('created_at')} AS created_at
      FROM pings WHERE destination_id = d.id AND attempts > 0 ORDER BY id DESC LIMIT 1
    ) p`;
  const [found] = await select(db, newest);
  const pings = new Map(found.map(({ destination_id, ...ping }) => [destination_id, ping]));
  return destinations.map((destination) => ({
    ...destination,
    last_ping: pings.get(destination.id) ?? null,
  }));
}
