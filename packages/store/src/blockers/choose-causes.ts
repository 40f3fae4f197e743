import type { StoredCard } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { hasIdIn } from '../feed/card-queries.ts';
import { changeCardsWhere } from '../feed/change-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { newMergedCause } from './cause.ts';
import { addMerge, endMerge } from './merges.ts';

// Where a person, and not an ask's words, decides which asks belong together.

/** Cards in one transaction. Their agents' posts wait for it, so it must be short. */
const CHUNK = 250;

function asksWith(grant: Grant, causes: readonly string[]): Sql {
  return sql`waiting_asks WHERE cause = ANY(${arrayText(causes)}::text[]) AND ${granted(grant, 'fleet')}`;
}

/** Gives each of the `asks` another cause, and returns their number. */
async function changeCauses(
  db: Database,
  asks: Sql,
  { by, isUndo }: { by?: string; isUndo: boolean },
  next: (card: StoredCard) => Pick<StoredCard, 'cause' | 'chosen_cause'>,
): Promise<number> {
  const isInChunk = sql`c.id = ANY(ARRAY(SELECT card_id FROM ${asks} LIMIT ${CHUNK}))`;
  for (let changed = 0; ;) {
    const chunk = await changeCardsWhere(db, isInChunk, (cards, feed, found) => {
      feed.actor = by;
      feed.isUndo = isUndo;
      for (const card of cards) feed.draft.put({ ...card, ...next(card) });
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

/**
 * Gives the reader's waiting asks with these causes one new cause, and returns that. The cards that the person
 * picked stay in it whatever they say later. The others stay for as long as their words have a merged cause.
 */
export async function mergeCauses(
  db: Database,
  grant: Grant,
  { causes, pickedIds, by }: { causes: readonly string[]; pickedIds: readonly string[]; by?: string },
): Promise<string> {
  const waiting: Rows<{ fleet: string }> = sql`SELECT DISTINCT fleet FROM ${asksWith(grant, causes)}`;
  const fleets = (await select(db, waiting))[0].map(({ fleet }) => fleet);
  const into = newMergedCause();
  await addMerge(db, { causes, fleets, into });
  await changeCauses(db, asksWith(fleets, causes), { by, isUndo: false }, ({ id, chosen_cause }) => ({
    cause: into,
    // An earlier choice leads here too, and is what a split goes back to.
    chosen_cause: chosen_cause ?? (pickedIds.includes(id) ? into : null),
  }));
  return into;
}

/** Undoes a merge for the reader's asks, and returns their number. */
export async function splitCause(db: Database, grant: Grant, merged: string, by?: string): Promise<number> {
  await endMerge(db, grant, merged);
  return changeCauses(db, asksWith(grant, [merged]), { by, isUndo: true }, ({ chosen_cause }) => ({
    cause: null,
    chosen_cause: chosen_cause === merged ? null : chosen_cause,
  }));
}
