import {
  type Caller,
  DEFAULT_ROLE,
  fleetsOf,
  type Roles,
  rolesIn,
  type Viewer,
} from '@agent-center/contracts';
import type { Grant, Person } from '@agent-center/store';

/** Who a request is from. */
export interface Identity {
  caller: Caller;
  /** The hash of the viewer token or session token. A stream uses it to notice a revocation. */
  tokenHash?: string;
  /** Whether the credential is the session cookie. */
  hasSession?: boolean;
  person?: Person;
}

/** A viewer, an admin, or a person who signed on as either. */
export interface Reader {
  /** The fleets in which they have the role that the route needs. */
  grant: Grant;
  roles: Roles;
  isAdmin: boolean;
  /** The name under which cards and the audit log record this reader's actions. */
  name: string;
  /**
   * The key under which this reader's devices and read positions are stored. For a person it is the
   * provider's subject, because a name or an email address can pass to someone else.
   */
  id: string;
  tokenHash?: string;
}

export const idOfViewer = (label: string): string => `viewer:${label}`;
export const idOfSubject = (subject: string): string => `subject:${subject}`;

/** Undefined unless the reader holds a viewer token. */
export const labelOf = ({ id }: Reader): string | undefined => /^viewer:(.*)$/s.exec(id)?.[1];

export function adminCaller(via: 'session' | 'open'): Caller & { kind: 'admin' } {
  return { kind: 'admin', fleets: null, via, name: 'admin', roles: rolesIn(null, 'fleet_admin') };
}

export function viewerCaller({ label, roles }: Pick<Viewer, 'label' | 'roles'>): Caller & { kind: 'viewer' } {
  return { kind: 'viewer', label, fleets: fleetsOf(roles), name: idOfViewer(label), roles };
}

export function callerOf(person: Person | null): Caller {
  if (!person) return adminCaller('session');
  // A session from version 1.0.0 has only fleets.
  const roles = person.roles ?? rolesIn(person.fleets, DEFAULT_ROLE);
  const caller = person.isAdmin ? adminCaller('session') : viewerCaller({ label: person.name, roles });
  return { ...caller, name: `person:${person.name}`, person: person.name };
}

export function readerOf({ caller, tokenHash, person }: Identity): Reader | undefined {
  if (caller.kind === 'agent') return undefined;
  return {
    grant: caller.fleets ?? 'all',
    roles: caller.roles,
    isAdmin: caller.kind === 'admin',
    name: caller.name,
    id: person ? idOfSubject(person.subject) : caller.name,
    tokenHash,
  };
}
