import { isRecord, storable } from '@agent-center/contracts';
import type { Settings } from '@agent-center/runtime';
import type { Person } from '@agent-center/store';

export type Claims = Record<string, unknown> & { sub: string };

/** A claim's name may have dots in it, as a URL does, or lead into an object, as "realm_access.roles" does. */
export function groupsIn(claims: Claims, name: string): string[] | undefined {
  const found =
    claims[name] ??
    name.split('.').reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), claims);
  return found === undefined ? undefined : [found].flat().filter((group) => typeof group === 'string');
}

function nameIn({ email, email_verified, preferred_username, sub }: Claims): string {
  const name = [email_verified !== false && email, preferred_username].find(
    (each) => each && typeof each === 'string',
  );
  return storable(((name as string | undefined) ?? sub).slice(0, 200));
}

/** Undefined if none of their groups is given anything. */
export function personOf(claims: Claims, settings: Settings): Person | undefined {
  const groups = new Set(groupsIn(claims, settings.OIDC_GROUPS_CLAIM));
  const isAdmin = settings.OIDC_ADMIN_GROUPS.some((group) => groups.has(group));
  const fleets = settings.OIDC_READER_GROUPS.flatMap(({ group, fleets }) =>
    groups.has(group) ? fleets : [],
  );
  if (!isAdmin && fleets.length === 0) return undefined;
  const readsAll = isAdmin || fleets.includes('*');
  return {
    subject: claims.sub,
    name: nameIn(claims),
    isAdmin,
    fleets: readsAll ? null : [...new Set(fleets)].sort(),
  };
}
