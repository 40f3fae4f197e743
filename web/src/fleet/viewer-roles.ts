import { DEFAULT_ROLE, EVERY_FLEET, type Role, type Roles, soleRole } from '@agent-center/contracts/roles';

export const ROLE_NAMES: Record<Role, string> = {
  reader: 'Reader',
  responder: 'Responder',
  fleet_admin: 'Fleet admin',
};

/** A viewer's roles as its form holds them. */
export interface RolesForm {
  role: Role;
  scope: 'all' | 'some';
  fleets: string[];
  /** Whether `exceptions` apply. They are kept meanwhile, so that unticking the box loses nothing. */
  differs: boolean;
  exceptions: Map<string, Role>;
}

export function toRolesForm(roles: Roles): RolesForm {
  const named = Object.entries(roles).filter(([fleet]) => fleet !== EVERY_FLEET);
  const differs = soleRole(roles) === null;
  return {
    role: roles[EVERY_FLEET] ?? soleRole(roles) ?? DEFAULT_ROLE,
    scope: EVERY_FLEET in roles ? 'all' : 'some',
    fleets: named.map(([fleet]) => fleet),
    differs,
    exceptions: new Map(differs ? named : []),
  };
}

export function rolesOf({ role, scope, fleets, differs, exceptions }: RolesForm): Roles {
  const named = scope === 'some' || differs ? fleets : [];
  return Object.fromEntries<Role>([
    ...(scope === 'all' ? [[EVERY_FLEET, role] as const] : []),
    ...named.map((fleet) => [fleet, (differs ? exceptions.get(fleet) : undefined) ?? role] as const),
  ]);
}
