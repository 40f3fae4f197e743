import { ownerChanged } from '@agent-center/contracts/lifecycle';
import { CARD_OF_ASK, partsOf } from '../blockers/blocker-queries.ts';
import { areBlocker } from '../blockers/parts.ts';
import type { Database } from '../database.ts';
import { bucketNumber, BUCKETS } from '../feed/buckets.ts';
import { changeCardsWhere } from '../feed/change-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { OWNER_CHUNK } from './change-owners.ts';
import type { ScopedChange } from './handovers.ts';

const UNARCHIVED_ASKS = BUCKETS.filter(
  ({ state, category }) => state !== 'archived' && category === 'attention',
).map(bucketNumber);
const IS_UNARCHIVED_ASK = sql`shelf = ANY(${arrayText(UNARCHIVED_ASKS)}::smallint[])`;

/** `asks` selects ids, and must leave out an ask once it is changed. It returns how many were. */
async function replaceOwners(
  db: Database,
  asks: Sql,
  { owner, by }: Pick<ScopedChange, 'owner' | 'by'>,
  isUndo = false,
): Promise<number> {
  const isInChunk = sql`c.id = ANY(ARRAY(${asks} LIMIT ${OWNER_CHUNK}))`;
  for (let changed = 0; ;) {
    const chunk = await changeCardsWhere(db, isInChunk, (cards, feed, found) => {
      feed.isUndo = isUndo;
      for (const card of cards) {
        const next = ownerChanged(card, { owner, by, take_over: true, at: new Date().toISOString() });
        if (typeof next !== 'string') feed.draft.put(next);
      }
      return { count: cards.length, found };
    });
    changed += chunk.count;
    if (chunk.found < OWNER_CHUNK) return changed;
  }
}

/**
 * Releases a person's open and snoozed asks outside the fleets in `keep`, so that they escalate again, and returns
 * their number. Archived cards go on saying who had them. `by` is null if nobody asked for it.
 */
export async function releaseAsksOf(
  db: Database,
  owner: string,
  keep: Grant,
  by: string | null,
): Promise<number> {
  if (keep === 'all') return 0;
  const asks = sql`
    SELECT id FROM cards WHERE owner = ${owner} AND ${IS_UNARCHIVED_ASK}
      AND NOT ${granted(keep, 'fleet')}`;
  return replaceOwners(db, asks, { owner: null, by });
}

/** Everyone who has an open or snoozed ask. It steps from one name to the next in the index, and reads no history. */
export async function listOwners(db: Database): Promise<string[]> {
  const owners: Rows<{ /** @neverNull The last step is left out. */ name: string }> = sql`
    WITH RECURSIVE names (name) AS (
      SELECT min(owner) FROM cards
      UNION ALL
      SELECT (SELECT min(owner) FROM cards WHERE owner > name) FROM names WHERE name IS NOT NULL
    ) SELECT name FROM names WHERE EXISTS (SELECT FROM cards WHERE owner = name AND ${IS_UNARCHIVED_ASK} OFFSET 0)`;
  return (await select(db, owners))[0].map(({ name }) => name);
}

export interface UndoneHandover extends Pick<ScopedChange, 'owner' | 'by' | 'fleets'> {
  cause: string;
  /** An ask that the undone action had changed. */
  cardId: string;
  /** The owner whom the undone action had given the blocker. */
  undoneOwner: string | null;
  /** The feed's version at that action. Ids are taken from versions, so later cards have higher ones. */
  version: number;
}

/** The id of the timeline entry in which the undone action gave its ask an owner. A release has none. */
function entryOf({ cardId, undoneOwner }: UndoneHandover): Sql {
  return sql`(
    SELECT max(id) FROM timeline_entries WHERE card_id = ${cardId}::bigint AND detail->'undo' IS NULL
      AND CASE kind WHEN 'taken' THEN by WHEN 'assigned' THEN detail->>'to' END = ${undoneOwner}::text)`;
}

/** An older card can join too, as when an agent's activity turns into an ask. Only its timeline says when it did. */
function laterAsksOf(undone: UndoneHandover): Sql {
  const { cause, fleets, undoneOwner, version } = undone;
  const hasInherited = sql`EXISTS (
    SELECT FROM timeline_entries e WHERE e.card_id = w.card_id AND e.kind = 'inherited' AND e.id > ${entryOf(undone)} OFFSET 0)`;
  return sql`
    SELECT c.id FROM waiting_asks w, ${CARD_OF_ASK}
    WHERE w.cause = ${cause} AND ${granted(fleets, 'w.fleet')} AND (w.card_id > ${version}::bigint OR ${hasInherited})
      AND c.shelf BETWEEN 100 AND 199 AND c.owner IS NOT DISTINCT FROM ${undoneOwner}::text`;
}

/** An undo lists only the asks that were there. Those that have joined their blockers since go back with them. */
export async function undoForLaterAsks(db: Database, undone: readonly UndoneHandover[]): Promise<void> {
  if (undone.length === 0) return;
  const [shared] = await select(db, partsOf(undone.map(({ cause }) => cause)));
  for (const cause of new Set(shared.map((part) => part.cause))) {
    const first = undone.find((each) => each.cause === cause);
    if (first && areBlocker(shared.filter((part) => part.cause === cause)))
      await replaceOwners(db, laterAsksOf(first), first, true);
  }
}
