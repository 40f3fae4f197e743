import { EVERY_FLEET, hasRole, type Role } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import type { Reader } from './identity.ts';

export function lacksRole(role: Role, fleet?: string): Problem {
  const place = fleet === EVERY_FLEET ? 'every fleet' : `the fleet "${fleet}"`;
  const where = fleet === undefined ? '' : ` in ${place}`;
  return new Problem('forbidden', `This needs the role ${role}${where}. Ask an admin for it.`);
}

export function requireRole({ roles }: Reader, role: Role, fleet: string): void {
  if (!hasRole(roles, role, fleet)) throw lacksRole(role, fleet);
}
