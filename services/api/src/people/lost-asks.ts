import { fleetsWith } from '@agent-center/contracts';
import { occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { ADMIN, findPerson, listOwners, releaseAsksOf } from '@agent-center/store';
import type { ApiContext } from '../context.ts';
import { hasAdmin } from './resolve-person.ts';

const SWEEP_MS = 60_000;
const MIN_PAUSE_MS = 1000;

/**
 * Releases the asks that a person owns in fleets where they are no longer a responder, and returns their number.
 * An ask that has an owner does not escalate, so nobody would ever hear of these again.
 */
export async function releaseLostAsks(
  context: Pick<ApiContext, 'db' | 'settings'>,
  name: string,
  by: string | null,
): Promise<number> {
  const person = name === ADMIN.name && !hasAdmin(context) ? undefined : await findPerson(context.db, name);
  return releaseAsksOf(context.db, name, fleetsWith(person?.roles ?? {}, 'responder'), by);
}

/**
 * Does that for every owner. It covers what no request can: a person who lapses or signs on with other groups or
 * another name, an older replica that revokes a viewer, and a crash or a take in the middle of a sign-out. It
 * runs in the API, because only the API is sure to know whether there is an admin.
 */
export function watchLostAsks(context: ApiContext): Poller {
  async function sweep(): Promise<undefined> {
    for (const name of await listOwners(context.db)) await releaseLostAsks(context, name, null);
  }
  const poller = poll(sweep, {
    everyMs: SWEEP_MS,
    minPauseMs: MIN_PAUSE_MS,
    onError: occasionalWarning(context.log, 'The asks of people who have left cannot be released now'),
  });
  context.wakeups.subscribe('credentials', poller.wake);
  return poller;
}
