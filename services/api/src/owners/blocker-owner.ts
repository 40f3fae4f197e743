import { type Blocker, type BulkResult, fleetsWith } from '@agent-center/contracts';
import {
  changeOwners,
  findBlocker,
  findPerson,
  firstAskToChange,
  type Grant,
  listOwnersOfCause,
  narrowed,
  type ScopedChange,
  sharedFleets,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { firstFleetIn, requireBlockerToChange } from '../blockers/require-blocker.ts';
import type { ApiContext } from '../context.ts';
import { readableBy } from '../triage/responder.ts';
import { alreadyTaken, changeOf, changeThrough, type OwnerRequest } from './owner-actions.ts';

/** Gives the unowned asks of a blocker that has just been merged to its owner, if its other asks have only one. */
export async function spreadOwner(
  { db }: ApiContext,
  caller: Reader,
  grant: Grant,
  cause: string,
): Promise<void> {
  const [only, ...others] = await listOwnersOfCause(db, grant, cause);
  const person = only && others.length === 0 ? await findPerson(db, only.owner) : undefined;
  if (!person) return;
  const fleets = sharedFleets(grant, fleetsWith(person.roles, 'responder'));
  const change = { owner: person.name, by: caller.name, at: new Date().toISOString(), fleets };
  const id = await firstAskToChange(db, cause, change);
  if (id) await changeOwners(db, [[id]], { change, readable: grant });
}

/** Goes through an ask that needs the change, so that of two who race for a blocker, the second finds it taken. */
async function changeThroughFirstAsk(
  context: ApiContext,
  caller: Reader,
  change: ScopedChange,
  cause: string,
): Promise<BulkResult> {
  for (;;) {
    const id = await firstAskToChange(context.db, cause, change);
    if (!id) return { changed: 0, skipped: 0, undo: [] };
    const { total, result } = await changeThrough(context, caller, change, id);
    // Another ask is tried only if this one has just been closed.
    if (result && (result.refusal ?? 'taken') === 'taken') return total;
  }
}

export async function changeOwnerOfBlocker(
  context: ApiContext,
  caller: Reader,
  id: string,
  request: OwnerRequest & { fleet?: string },
): Promise<BulkResult & { blocker: Blocker | null }> {
  const { db } = context;
  const { blocker: seen, grant, fleet } = await requireBlockerToChange(db, caller, id, request.fleet);
  let change = await changeOf(context, caller, request, { grant });
  // Naming a fleet gives the error that says where the assignee lacks the role.
  if (!(await firstFleetIn(db, change.fleets, seen)))
    change = await changeOf(context, caller, request, { grant, fleet });
  const total = await changeThroughFirstAsk(context, caller, change, seen.cause);

  const readable = narrowed(readableBy(caller), request.fleet);
  const [blocker = null, owners] = await Promise.all([
    findBlocker(db, readable, seen.cause),
    listOwnersOfCause(db, change.fleets, seen.cause),
  ]);
  const other = owners.find(({ owner }) => owner !== change.owner && owner !== change.by);
  if (other && total.changed === 0) throw alreadyTaken(other.owner, request.action);
  const held = change.owner ? owners.find(({ owner }) => owner === change.owner)?.cards : blocker?.unowned;
  return { ...total, skipped: Math.max(0, (blocker?.cards ?? 0) - (held ?? 0)), blocker };
}
