import {
  EVERY_FLEET,
  hasRole,
  MAX_VIEWERS_PER_FLEET,
  type Roles,
  type Viewer,
} from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import { listViewers, lockViewer, type Transaction } from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { requireRole } from '../access/require-role.ts';

export function administersAll(caller: Reader, roles: Roles): boolean {
  return Object.keys(roles).every((fleet) => hasRole(caller.roles, 'fleet_admin', fleet));
}

function sharesFleet({ roles }: Reader, { fleets }: Viewer): boolean {
  return !fleets || fleets.some((fleet) => hasRole(roles, 'reader', fleet));
}

/** Whoever rotates a viewer gets its token, so every one of its fleets must be theirs to give. */
export async function requireLockedViewer(tx: Transaction, caller: Reader, label: string): Promise<Viewer> {
  const viewer = await lockViewer(tx, label);
  if (!viewer || !sharesFleet(caller, viewer))
    throw new Problem(
      'not-found',
      'There is no viewer with that label. `agent-center viewer list` shows them.',
    );
  // This does not say which fleets, because the caller may not know of them.
  if (!administersAll(caller, viewer.roles))
    throw new Problem(
      'forbidden',
      'This needs the role fleet_admin in every fleet that the viewer reads. Ask an admin.',
    );
  return viewer;
}

export function requireGrantable(caller: Reader, roles: Roles): void {
  if (EVERY_FLEET in roles && caller.grant !== 'all')
    throw new Problem(
      'forbidden',
      `You cannot grant every fleet. Name some of those that you administer: ${caller.grant.join(', ')}.`,
    );
  for (const fleet of Object.keys(roles)) requireRole(caller, 'fleet_admin', fleet);
}

/** Call it after a viewer was written, so that a refusal rolls that back. The admin has no limit. */
export async function requireRoom(tx: Transaction, caller: Reader, fleets: string[]): Promise<void> {
  if (caller.isAdmin || fleets.length === 0) return;
  const viewers = await listViewers(tx, caller.grant);
  const countIn = (fleet: string): number =>
    viewers.filter(({ roles, revoked_at }) => !revoked_at && Object.hasOwn(roles, fleet)).length;
  if (fleets.some((fleet) => countIn(fleet) > MAX_VIEWERS_PER_FLEET))
    throw new Problem('conflict', `A fleet may have ${MAX_VIEWERS_PER_FLEET} viewers. Revoke one first.`);
}
