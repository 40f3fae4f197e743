// There are no schemas here, so that the dashboard can ask what a role allows by the same rule as the server.

/** Lowest first. Each may do all that those before it may. */
export const ROLES = ['reader', 'responder', 'fleet_admin'] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_ROLE: Role = 'responder';

/** It cannot be a fleet's name. */
export const EVERY_FLEET = '*';

/** Someone's role by fleet. Where both a fleet's own entry and that of `EVERY_FLEET` apply, the higher counts. */
export type Roles = Readonly<Record<string, Role>>;

export function rolesIn(fleets: readonly string[] | null, role: Role): Roles {
  return Object.fromEntries((fleets ?? [EVERY_FLEET]).map((fleet) => [fleet, role]));
}

/** The fleets in which someone has `role` or a higher one. */
export function fleetsWith(roles: Roles, role: Role): 'all' | string[] {
  const fleets = Object.entries(roles).flatMap(([fleet, held]) =>
    ROLES.indexOf(held) >= ROLES.indexOf(role) ? [fleet] : [],
  );
  return fleets.includes(EVERY_FLEET) ? 'all' : fleets;
}

/** Pass `EVERY_FLEET` for something that concerns them all. */
export function hasRole(roles: Roles, role: Role, fleet: string): boolean {
  const fleets = fleetsWith(roles, role);
  return fleets === 'all' || fleets.includes(fleet);
}

export function hasRoleAnywhere(roles: Roles, role: Role): boolean {
  const fleets = fleetsWith(roles, role);
  return fleets === 'all' || fleets.length > 0;
}

/** The fleets that someone reads, as replies and rows give them: null stands for every fleet. */
export function fleetsOf(roles: Roles, role: Role = 'reader'): string[] | null {
  const fleets = fleetsWith(roles, role);
  return fleets === 'all' ? null : fleets;
}

/** The highest role that any of these gives in each fleet. An entry that adds nothing to `EVERY_FLEET` is left out. */
export function highestRoles(...given: Roles[]): Roles {
  const entries = given.flatMap((roles) => Object.entries(roles));
  const highest = new Map(entries.sort(([, a], [, b]) => ROLES.indexOf(a) - ROLES.indexOf(b)));
  const everywhere = highest.get(EVERY_FLEET);
  const least = everywhere ? ROLES.indexOf(everywhere) : -1;
  return Object.fromEntries(
    [...highest].filter(([fleet, role]) => fleet === EVERY_FLEET || ROLES.indexOf(role) > least),
  );
}

/** Null if the role differs between fleets. */
export function soleRole(roles: Roles): Role | null {
  const [role = null, ...others] = new Set(Object.values(roles));
  return others.length === 0 ? role : null;
}

/** Such as "fleet_admin in payments; reader in every fleet". */
export function describeRoles(roles: Roles): string {
  return ROLES.toReversed()
    .flatMap((role) => {
      const fleets = Object.keys(roles).filter((fleet) => roles[fleet] === role);
      if (fleets.length === 0) return [];
      return `${role} in ${fleets.includes(EVERY_FLEET) ? 'every fleet' : fleets.join(', ')}`;
    })
    .join('; ');
}
