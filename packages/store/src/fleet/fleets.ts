import type { Fleet } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { TALLY } from '../feed/facet-counts.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, sql } from '../sql.ts';
import { selectWithTimeLimit } from '../time-limit.ts';

export interface FleetQuery {
  q?: string;
  limit: number;
  after?: string;
}

/** Fleets are listed from `agents`, so that one appears as soon as it has an agent, even before any card. */
export async function listFleets(
  db: Database,
  grant: Grant,
  { q, limit, after = '' }: FleetQuery,
): Promise<Fleet[]> {
  // A fleet's name is stored normalised and in lower case.
  const matchesSearch = q ? sql`strpos(fleet, ${q.normalize().toLowerCase()}) > 0` : sql`true`;
  const page: Rows<Fleet> = sql`
    SELECT fleet AS name, count(*) AS agents, coalesce((
      SELECT count FROM facet_counts
      WHERE scope = fleet AND state = 'open' AND dimension = ${TALLY} AND value = 'attention'
    ), 0) AS open_asks
    FROM agents WHERE ${granted(grant, 'fleet')} AND ${matchesSearch} AND fleet > ${after}
    GROUP BY fleet ORDER BY fleet LIMIT ${limit}`;
  const [fleets] = await selectWithTimeLimit(db, page);
  return fleets;
}
