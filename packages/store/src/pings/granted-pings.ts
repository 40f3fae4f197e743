import type { Ping } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import type { Grant } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';

/**
 * A destination's log can quote any fleet, since its match may have been wider and an escalation may send to it.
 * This returns a function that leaves only the outcome of a ping that quotes a card outside the grant, or is
 * the digest of another fleet or of them all.
 */
export async function pingRedactorFor(
  db: Database,
  grant: Grant,
  pings: readonly Ping[],
): Promise<(ping: Ping) => Ping> {
  if (grant === 'all') return (ping) => ping;
  const quotingOthers: Rows<{ id: string }> = sql`
    SELECT id FROM pings WHERE id = ANY(${pings.map(({ id }) => id)}::uuid[])
      AND EXISTS (
        SELECT FROM (
          SELECT json_array_elements(news->'cards')->>'fleet' UNION SELECT json_array_elements_text(news->'incident'->'fleets')
          UNION SELECT coalesce(news->'digest'->>'fleet', '') WHERE news->'digest' IS NOT NULL
        ) quoted (fleet) WHERE fleet <> ALL(${grant}::text[])
      )`;
  const [found] = await select(db, quotingOthers);
  const hidden = new Set(found.map(({ id }) => id));
  return (ping) => {
    if (!hidden.has(ping.id)) return ping;
    const { id, status, attempts, detail, created_at } = ping;
    return {
      id,
      title: 'About a fleet that you do not read',
      cards: 0,
      status,
      attempts,
      detail,
      created_at,
    };
  };
}
