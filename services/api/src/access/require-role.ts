import { EVERY_FLEET, fleetsWith, hasRole, type Role } from '@agent-center/contracts';
import { invalid, Problem } from '@agent-center/runtime';
import type { Reader } from './identity.ts';

export function lacksRole(role: Role, fleet?: string): Problem {
  const place = fleet === EVERY_FLEET ? 'every fleet' : `the fleet "${fleet}"`;
  const where = fleet === undefined ? '' : ` in ${place}`;
  return new Problem('forbidden', `This needs the role ${role}${where}. Ask an admin for it.`);
}

export function requireRole({ roles }: Reader, role: Role, fleet: string): void {
  if (!hasRole(roles, role, fleet)) throw lacksRole(role, fleet);
}

/**
 * For a thing that belongs to one fleet, or to them all if `fleet` is undefined. Someone who cannot read it gets
 * `notFound`, and so does not learn that it exists.
 */
export function requireRoleOver(
  reader: Reader,
  role: Role,
  fleet: string | undefined,
  notFound: () => Problem,
): void {
  if (!hasRole(reader.roles, 'reader', fleet ?? EVERY_FLEET)) throw notFound();
  requireRole(reader, role, fleet ?? EVERY_FLEET);
}

/**
 * The fleet of a new rule, destination or the like, or undefined for every fleet. Someone who has the role in only
 * one fleet need not name it. `loc` is the field that does.
 */
export function fleetWithin(
  reader: Reader,
  role: Role,
  sent: string | undefined,
  loc: string,
): string | undefined {
  const fleets = fleetsWith(reader.roles, role);
  if (sent !== undefined) requireRole(reader, role, sent);
  if (sent !== undefined || fleets === 'all') return sent;
  if (fleets.length === 1) return fleets[0];
  throw invalid([
    { loc, msg: `Send one of the fleets where you have the role ${role}: ${fleets.join(', ')}.` },
  ]);
}
