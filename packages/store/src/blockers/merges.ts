import { kindOf, type StoredCard } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import type { Change } from '../feed/change.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { hasWaitingAsks } from './blocker-queries.ts';
import { causeOf } from './cause.ts';
import { joinerOf, type WaitingAsk } from './waiting-ask.ts';

// A merge holds within the fleets whose asks were merged, so that no reader can change another fleet's rows. While
// none of its asks waits, it takes in no new ones, since the same causes on another day may be unrelated.

interface Merging {
  /** @neverNull It is one of the given ids. */
  id: string;
  /** What the ask's cause is merged into, and whether any ask waits there. */
  merged_into: string | null;
  is_waited_on: boolean;
  /** Whether the ask's cause is itself that of a merge which has not been split. */
  is_merge: boolean;
}

function mergesOf(asks: readonly Pick<WaitingAsk, 'id' | 'cause' | 'fleet'>[]): Rows<Merging> {
  return sql`
    SELECT ask.id::text, m.merged_into, ${hasWaitingAsks('m.merged_into')} AS is_waited_on,
      EXISTS (SELECT FROM merges WHERE merged_into = ask.cause AND fleet = ask.fleet OFFSET 0) AS is_merge
    FROM ${table(asks, { id: 'bigint', cause: 'text', fleet: 'text' })} ask
    LEFT JOIN LATERAL (SELECT merged_into FROM merges WHERE cause = ask.cause AND fleet = ask.fleet LIMIT 1) m ON true`;
}

const isMerged = (card: StoredCard | undefined): boolean =>
  Boolean(card?.cause && kindOf(card.cause) === 'merged');

async function follow(feed: FeedChange, changes: readonly Change[]): Promise<void> {
  const [found] = await feed.read(mergesOf(changes.flatMap((change) => joinerOf(change) ?? [])));
  const byId = new Map(found.map((merging) => [merging.id, merging]));
  const released: Change[] = [];
  for (const { before, after: ask } of changes) {
    const merging = ask && byId.get(ask.id);
    if (!ask || !merging) continue;
    if (merging.merged_into && (merging.is_waited_on || isMerged(before))) {
      ask.cause = merging.merged_into;
    } else if (isMerged(ask) && !merging.is_merge) {
      // Its merge was split while it was snoozed or archived.
      if (ask.chosen_cause === ask.cause) ask.chosen_cause = null;
      ask.cause = ask.chosen_cause ?? causeOf(ask);
      released.push({ before, after: ask });
    }
  }
  if (released.length > 0) await follow(feed, released);
}

/** Gives the asks that join a merged cause the cause of its merge. They are changed in place. */
export async function followMerges(feed: FeedChange, hasMerges: boolean): Promise<void> {
  const joining = feed.draft.changes.filter(
    (change) => joinerOf(change) && (hasMerges || isMerged(change.after)),
  );
  if (joining.length > 0) await follow(feed, joining);
}

/** From now on, an ask of these fleets with one of these causes gets the cause `into`. */
export async function addMerge(
  db: Database,
  { causes, fleets, into }: { causes: readonly string[]; fleets: readonly string[]; into: string },
): Promise<void> {
  const [causeList, fleetList] = [sql`${arrayText(causes)}::text[]`, sql`${arrayText(fleets)}::text[]`];
  await db.$transaction([
    db.$executeRaw`
      DELETE FROM merges m
      WHERE cause = ANY(${causeList}) AND fleet = ANY(${fleetList}) AND NOT ${hasWaitingAsks('m.merged_into')}`,
    db.$executeRaw`
      UPDATE merges SET earlier = ARRAY[merged_into] || earlier, merged_into = ${into}
      WHERE merged_into = ANY(${causeList}) AND fleet = ANY(${fleetList})`,
    db.$executeRaw`
      INSERT INTO merges (cause, fleet, merged_into, earlier)
      SELECT cause, fleet, ${into}, '{}' FROM unnest(${causeList}) cause, unnest(${fleetList}) fleet
      ON CONFLICT DO NOTHING`,
  ]);
}

/** Ends a merge in the granted fleets, and brings back any that it had taken in. */
export async function endMerge(db: Database, grant: Grant, merged: string): Promise<void> {
  const isOfMerge = sql`merged_into = ${merged} AND ${granted(grant, 'fleet')}`;
  await db.$executeRaw`
    WITH nested AS (
      UPDATE merges SET merged_into = earlier[1], earlier = earlier[2:] WHERE ${isOfMerge} AND earlier <> '{}'
    )
    DELETE FROM merges WHERE ${isOfMerge} AND earlier = '{}'`;
}
