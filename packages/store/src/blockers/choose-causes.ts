import type { StoredCard } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { hasIdIn } from '../feed/card-queries.ts';
import { changeCardsWhere } from '../feed/change-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { isDetachedCauseOf, newMergedCause } from './cause.ts';
import { addMerge, endMerge } from './merges.ts';

// Where a person, and not an ask's words, decides which asks belong together.

/** Cards in one transaction. Their agents' posts wait for it, so it must be short. */
const CHUNK = 250;

function waitsOnAny(grant: Grant, causes: readonly string[]): Sql {
  return sql`c.cause = ANY(${arrayText(causes)}::text[]) AND c.counted_bucket IS NOT NULL AND ${granted(grant, 'c.fleet')}`;
}

/** Gives every card that meets the condition another cause, where null stands for its own. Returns their number. */
async function changeCauses(
  db: Database,
  condition: Sql,
  causeFor: (card: StoredCard) => string | null,
): Promise<number> {
  for (let changed = 0; ;) {
    const chunk = await changeCardsWhere(db, sql`${condition} LIMIT ${CHUNK}`, (cards, { draft }, found) => {
      for (const card of cards) draft.put({ ...card, cause: causeFor(card) });
      return { count: cards.length, found };
    });
    changed += chunk.count;
    if (chunk.found < CHUNK) return changed;
  }
}

/** The causes of those of the cards that are waiting asks, by id. */
export async function causesOfAsks(
  db: Database,
  grant: Grant,
  ids: readonly string[],
): Promise<Map<string, string>> {
  const asks: Rows<{ id: string; /** @neverNull A counted card has one. */ cause: string }> = sql`
    SELECT c.id::text, c.cause FROM cards c
    WHERE ${hasIdIn(ids)} AND c.counted_bucket IS NOT NULL AND ${granted(grant, 'c.fleet')}`;
  return new Map((await select(db, asks))[0].map(({ id, cause }) => [id, cause]));
}

/** Gives the reader's waiting asks with these causes one new cause, and returns that. */
export async function mergeCauses(db: Database, grant: Grant, causes: readonly string[]): Promise<string> {
  const isMerged = waitsOnAny(grant, causes);
  const waiting: Rows<{ fleet: string }> = sql`SELECT DISTINCT c.fleet FROM cards c WHERE ${isMerged}`;
  const fleets = (await select(db, waiting))[0].map(({ fleet }) => fleet);
  const into = newMergedCause();
  // The merge is stored first, so that asks which arrive meanwhile follow it.
  await addMerge(db, { causes, fleets, into });
  await changeCauses(db, waitsOnAny(fleets, causes), () => into);
  return into;
}

/** Undoes a merge for the reader's asks, and returns their number. */
export async function splitCause(db: Database, grant: Grant, merged: string): Promise<number> {
  const held = await endMerge(db, grant, merged);
  return changeCauses(
    db,
    waitsOnAny(grant, [merged]),
    (card) => held.find((cause) => isDetachedCauseOf(card, cause)) ?? null,
  );
}
