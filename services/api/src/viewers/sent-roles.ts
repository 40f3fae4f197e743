import {
  DEFAULT_ROLE,
  EVERY_FLEET,
  highestRoles,
  type Roles,
  rolesIn,
  type Viewer,
  type ViewerAccess,
} from '@agent-center/contracts';
import { invalid } from '@agent-center/runtime';

export function rolesOfNewViewer({ fleets, role, roles }: ViewerAccess): Roles {
  return roles ? highestRoles(roles) : rolesIn(fleets ?? null, role ?? DEFAULT_ROLE);
}

/** What a change leaves out stays as it is. */
export function rolesAfterChange(viewer: Viewer, { fleets, role, roles }: ViewerAccess): Roles {
  if (roles) return highestRoles(roles);
  if (role) return rolesIn(fleets ?? viewer.fleets, role);
  const held = new Map(Object.entries(viewer.roles));
  return Object.fromEntries(
    (fleets ?? [...held.keys()]).map((fleet) => {
      const kept = held.get(fleet) ?? held.get(EVERY_FLEET) ?? viewer.role;
      if (kept) return [fleet, kept];
      const msg = `Its role differs between fleets, so say which it has in "${fleet}". Send role too, or roles.`;
      throw invalid([{ loc: 'role', msg }]);
    }),
  );
}
