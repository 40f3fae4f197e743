import type { Database } from '../database.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { joinerOf } from './waiting-ask.ts';

// A merge holds within the fleets whose asks were merged, so that no reader can change another fleet's rows.

/** Gives the asks that join a merged cause the cause of its merge. They are changed in place. */
export async function followMerges(feed: FeedChange): Promise<void> {
  const joiners = feed.draft.changes.flatMap((change) => joinerOf(change) ?? []);
  if (joiners.length === 0) return;
  const merged: Rows<{ /** @neverNull It is one of the given ids. */ id: string; merged_into: string }> = sql`
    SELECT ask.id::text, m.merged_into FROM ${table(joiners, { id: 'bigint', cause: 'text', fleet: 'text' })} ask,
    LATERAL (SELECT merged_into FROM merges WHERE cause = ask.cause AND fleet = ask.fleet LIMIT 1) m`;
  const [found] = await feed.read(merged);
  const targets = new Map(found.map(({ id, merged_into }) => [id, merged_into]));
  for (const ask of joiners) ask.cause = targets.get(ask.id) ?? ask.cause;
}

/** From now on, an ask of these fleets with one of these causes gets the cause `into`. */
export async function addMerge(
  db: Database,
  { causes, fleets, into }: { causes: readonly string[]; fleets: readonly string[]; into: string },
): Promise<void> {
  const [causeList, fleetList] = [arrayText(causes), arrayText(fleets)];
  await db.$executeRaw`
    WITH nested AS (
      UPDATE merges SET earlier = ARRAY[merged_into] || earlier, merged_into = ${into}
      WHERE merged_into = ANY(${causeList}::text[]) AND fleet = ANY(${fleetList}::text[])
    )
    INSERT INTO merges (cause, fleet, merged_into, earlier)
    SELECT cause, fleet, ${into}, '{}' FROM unnest(${causeList}::text[]) cause, unnest(${fleetList}::text[]) fleet
    ON CONFLICT DO NOTHING`;
}

/** Ends a merge in the granted fleets, and brings back any that it had taken in. Returns the causes that it held. */
export async function endMerge(db: Database, grant: Grant, merged: string): Promise<string[]> {
  const isOfMerge = sql`merged_into = ${merged} AND ${granted(grant, 'fleet')}`;
  const nested: Rows<{ cause: string }> = sql`
    UPDATE merges SET merged_into = earlier[1], earlier = earlier[2:] WHERE ${isOfMerge} AND earlier <> '{}' RETURNING cause`;
  const direct: Rows<{ cause: string }> =
    sql`DELETE FROM merges WHERE ${isOfMerge} AND earlier = '{}' RETURNING cause`;
  return [...new Set((await select(db, nested, direct)).flat().map(({ cause }) => cause))];
}
