import type { Database } from '../database.ts';
import { bucketNumber } from '../feed/buckets.ts';
import { iso, raw, type Rows, select, sql } from '../sql.ts';

export interface FirstDue {
  /** @neverNull The walk ends where it finds no row. */
  fleet: string;
  /** @neverNull The same. */
  due_at: string;
}

/** When each fleet's next step is due. It reads one entry of an index for each fleet that has any. */
export async function firstDueByFleet(db: Database): Promise<FirstDue[]> {
  const firsts: Rows<FirstDue> = sql`
    WITH RECURSIVE firsts AS (
      (SELECT fleet, due_at FROM escalating_asks ORDER BY fleet, due_at LIMIT 1)
      UNION ALL
      SELECT next.* FROM firsts, LATERAL (
        SELECT fleet, due_at FROM escalating_asks WHERE fleet > firsts.fleet ORDER BY fleet, due_at LIMIT 1
      ) next
    )
    SELECT fleet, ${iso('due_at')} AS due_at FROM firsts`;
  return (await select(db, firsts))[0];
}

export interface DueQuery {
  fleet: string;
  /** Steps that are due by this time are sent. */
  until: string;
  /** How many to take at once. */
  limit: number;
}

interface DueAsk {
  id: string;
  /** Null if an older replica has deleted the card. */
  agent_id: string | null;
}

const [URGENT_READ, URGENT_UNREAD] = [false, true].map((unread) =>
  raw(String(bucketNumber({ state: 'open', category: 'attention', priority: 'urgent', unread }))),
);

/** The earliest. When more are due than one turn takes, up to half are the newest urgent ones, so that they need not wait. */
export async function findDueAsks(db: Database, { fleet, until, limit }: DueQuery): Promise<DueAsk[]> {
  const earliest: Rows<DueAsk> = sql`
    SELECT e.card_id::text AS id, (SELECT agent_id FROM cards WHERE id = e.card_id) AS agent_id FROM escalating_asks e
    WHERE fleet = ${fleet} AND due_at <= ${until}::timestamp ORDER BY due_at LIMIT ${raw(String(limit))}`;
  const [found] = await select(db, earliest);
  if (found.length < limit) return found;

  const newestUrgent: Rows<DueAsk> = sql`
    SELECT id::text, agent_id FROM cards
    WHERE fleet = ${fleet} AND shelf BETWEEN ${URGENT_READ} AND ${URGENT_UNREAD}
      AND (escalation->>'at') COLLATE "C" <= ${until}
    ORDER BY shelf DESC, last_seen_at DESC LIMIT ${raw(String(Math.floor(limit / 2)))}`;
  const [urgent] = await select(db, newestUrgent);
  return [...urgent, ...found].slice(0, limit);
}
