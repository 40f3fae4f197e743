import { Problem } from '@agent-center/runtime';
import type { Transaction } from '@agent-center/store';
import { listDestinations, lockDestinations, type StoredDestination } from '@agent-center/store/pings';

/** Another person's device gets the same 404 as one that does not exist. */
export async function requireDestination(
  db: Transaction,
  owner: string,
  id: string,
): Promise<StoredDestination> {
  const found = (await listDestinations(db, owner)).find((each) => each.id === id);
  if (!found) throw new Problem('not-found', 'There is no device of yours with that id.');
  return found;
}

export async function requireLockedDestination(
  tx: Transaction,
  owner: string,
  id: string,
): Promise<StoredDestination> {
  await lockDestinations(tx);
  return requireDestination(tx, owner, id);
}
