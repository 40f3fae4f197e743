import type { Blocker } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import {
  allows,
  type Database,
  findBlocker,
  type Grant,
  listBlockedCards,
  narrowed,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { lacksRole } from '../access/require-role.ts';
import { fleetsToActIn, readableBy } from '../triage/responder.ts';

/** A blocker in fleets that the reader may not see gets the same answer as one that does not exist. */
export function noSuchBlocker(): Problem {
  return new Problem('not-found', 'No blocker has that id, or a card with it. List the blockers again.');
}

export async function requireBlocker(db: Database, grant: Grant, id: string): Promise<Blocker> {
  const blocker = await findBlocker(db, grant, id);
  if (!blocker) throw noSuchBlocker();
  return blocker;
}

/** The first of the granted fleets in which the blocker has an ask. */
export async function firstFleetIn(
  db: Database,
  grant: Grant,
  { cause, fleet }: Blocker,
): Promise<string | undefined> {
  return allows(grant, fleet) ? fleet : (await listBlockedCards(db, grant, cause, { limit: 1 }))[0]?.fleet;
}

/** The blocker as the caller sees it, the fleets in which they may change asks, and one of those where it has some. */
export async function requireBlockerToChange(
  db: Database,
  caller: Reader,
  id: string,
  fleet?: string,
): Promise<{ blocker: Blocker; grant: Grant; fleet: string }> {
  const blocker = await requireBlocker(db, narrowed(readableBy(caller), fleet), id);
  const grant = fleetsToActIn(caller, fleet);
  const first = await firstFleetIn(db, grant, blocker);
  if (!first) throw lacksRole('responder', blocker.fleet);
  return { blocker, grant, fleet: first };
}
