import {
  DEFAULT_ROLE,
  fleetsOf,
  highestRoles,
  plainText,
  type Roles,
  rolesIn,
} from '@agent-center/contracts';
import type { Settings } from '@agent-center/runtime';
import type { Person } from '@agent-center/store';
import { claimNamesIn, type Claims, isEmailUnverified, isMember, isWithheld } from './group-claims.ts';

function displayNameOf(claims: Claims): string {
  const { email, preferred_username, sub } = claims;
  const name = [!isEmailUnverified(claims) && email, preferred_username].find(
    (each) => each && typeof each === 'string',
  );
  return plainText(((name as string | undefined) ?? sub).slice(0, 200));
}

/** Works out a person's access from their groups. Returns undefined if no group gives them any. */
export function personOf(claims: Claims, settings: Settings): (Person & { roles: Roles }) | undefined {
  const names = claimNamesIn(settings.OIDC_GROUPS_CLAIM);
  const isIn = (group: string): boolean => names.some((name) => isMember(claims, name, group));
  const isAdmin = settings.OIDC_ADMIN_GROUPS.some(isIn);
  const given = settings.OIDC_READER_GROUPS.filter(({ group }) => isIn(group)).map(({ fleets, role }) =>
    rolesIn(fleets, role ?? DEFAULT_ROLE),
  );
  if (!isAdmin && given.length === 0) return undefined;
  const roles = isAdmin ? rolesIn(null, 'fleet_admin') : highestRoles(...given);
  const fleets = fleetsOf(roles)?.sort() ?? null;
  return { subject: claims.sub, name: displayNameOf(claims), isAdmin, fleets, roles };
}

export interface NoAccess {
  reason: 'no-group' | 'too-many-groups' | 'unverified';
  /** For the operator's log. It names claims, and holds none of their values. */
  message: string;
}

/** Says why `personOf` gave nobody. */
export function whyNoAccess(claims: Claims, { OIDC_GROUPS_CLAIM }: Settings): NoAccess {
  const names = claimNamesIn(OIDC_GROUPS_CLAIM);
  if (names.some((name) => isWithheld(claims, name))) {
    const message =
      'The provider left out the groups, as it does when there are too many. Have it send only those that are assigned to this application, or use application roles.';
    return { reason: 'too-many-groups', message };
  }
  if (names.includes('email') && isEmailUnverified(claims))
    return { reason: 'unverified', message: 'The provider says that the email address is not verified.' };
  const received = `Claims: ${Object.keys(claims).join(', ')}`;
  const isGoogle = claims.iss === 'https://accounts.google.com' && names.includes('groups');
  const message = isGoogle ? `Google sends no groups. Set OIDC_GROUPS_CLAIM=email,hd. ${received}` : received;
  return { reason: 'no-group', message };
}
