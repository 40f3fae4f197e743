import { NO_OWNER, SORTS, timeConditionsOf } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import type { Grant } from '../grant.ts';
import type { Sql } from '../sql.ts';
import { firstInBlocks } from './blocks/read-blocks.ts';
import { type CardQuery, firstAmong, withIds } from './card-query.ts';
import { walkBuckets } from './walk-buckets.ts';

/** The other filters are part of the bucket, which every index has. A grant of some fleets is a filter by fleet. */
function fitsOneIndex(
  grant: Grant,
  { fleet, agent, type, source_app, tag, owner, order }: CardQuery,
): boolean {
  // An index of the cards that have no owner would be written by nearly every post.
  if (owner === NO_OWNER) return false;
  const filters = [fleet || grant !== 'all', agent, type, source_app, tag, owner].filter(Boolean);
  // An index for each filter in a state's own order would be written by every resolve.
  return filters.length <= (SORTS[order].state ? 0 : 1);
}

/** An index has only the time by which it sorts. */
function indexHasPeriod(query: CardQuery): boolean {
  return timeConditionsOf(query).every(({ time }) => time === SORTS[query.order].time);
}

/** The ids of the first page, or undefined if an index is to be walked for it. */
export async function findInBlocks(
  tx: Transaction,
  grant: Grant,
  query: CardQuery,
): Promise<number[] | undefined> {
  // Blocks know nothing of causes, and passing over a large blocker's cards is quicker in an index.
  const isWalked = indexHasPeriod(query) && (fitsOneIndex(grant, query) || query.except_cause);
  return isWalked ? undefined : firstInBlocks(tx, grant, query);
}

/**
 * Selects the first page of the cards that meet the query's filters, whatever their text. What `findInBlocks` has
 * found is checked again, so that no fault in a block can show a card to the wrong reader.
 */
export function firstFiltered(grant: Grant, query: CardQuery, found: readonly number[] | undefined): Sql {
  return found ? firstAmong(withIds(found), grant, query) : walkBuckets(grant, query);
}
