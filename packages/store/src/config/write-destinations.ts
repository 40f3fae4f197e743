import { isDeepStrictEqual } from 'node:util';
import type { Transaction } from '../database.ts';
import { listDestinations, saveChangedDestination, type StoredDestination } from '../pings/destinations.ts';
import { idsOf, removed, saved, type ThingChange, updated } from './thing-changes.ts';
import { upsertInto } from './upsert.ts';

/**
 * Call it under `lockDestinations`. Returns false, and writes nothing, if the shared destinations are no longer
 * those that the changes were planned from.
 */
export async function writeDestinations(
  tx: Transaction,
  changes: readonly ThingChange<StoredDestination>[],
  plannedFrom: readonly StoredDestination[],
): Promise<boolean> {
  if (changes.length === 0) return true;
  if (!isDeepStrictEqual(await listDestinations(tx, null), plannedFrom)) return false;
  await tx.destination.deleteMany({ where: { id: { in: idsOf(removed(changes)) } } });
  await tx.$executeRaw(
    upsertInto('destinations', saved(changes), {
      id: 'uuid',
      kind: 'text',
      name: 'text',
      url: 'text',
      secret: 'text',
      match: ['jsonb', ({ match }) => JSON.stringify(match)],
      min_priority: 'text',
      fleets: ['jsonb', ({ fleets }) => JSON.stringify(fleets)],
      digest: ['jsonb', ({ digest }) => digest && JSON.stringify(digest)],
      created_at: 'timestamp',
      gone_at: 'timestamp',
    }),
  );
  // A new key has its incidents triggered again.
  for (const { before, after } of updated(changes))
    if (after.kind === 'pagerduty') await saveChangedDestination(tx, before, after);
  return true;
}
