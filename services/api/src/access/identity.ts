import type { Caller } from '@agent-center/contracts';
import type { Grant, Person } from '@agent-center/store';

/** Who a request is from. */
export interface Identity {
  caller: Caller;
  /** Of the viewer token or the session, so that a stream can learn that it no longer holds. */
  tokenHash?: string;
  person?: Person;
}

/** A viewer, an admin, or a person who signed on as either. */
export interface Reader {
  grant: Grant;
  isAdmin: boolean;
  /** As cards and the audit log record it. */
  name: string;
  /** Whose devices and positions these are. Unlike a person's name, it never changes hands. */
  owner: string;
  tokenHash?: string;
}

export const viewerOwner = (label: string): string => `viewer:${label}`;
export const personOwner = (subject: string): string => `subject:${subject}`;

export function callerOf(person: Person | null): Caller {
  if (person && !person.isAdmin)
    return { kind: 'viewer', label: person.name, fleets: person.fleets, person: person.name };
  return { kind: 'admin', fleets: null, via: 'session', person: person?.name };
}

export function readerOf({ caller, tokenHash, person }: Identity): Reader | undefined {
  if (caller.kind === 'agent') return undefined;
  const shared = caller.kind === 'admin' ? 'admin' : viewerOwner(caller.label);
  return {
    grant: caller.fleets ?? 'all',
    isAdmin: caller.kind === 'admin',
    name: person ? `person:${person.name}` : shared,
    owner: person ? personOwner(person.subject) : shared,
    tokenHash,
  };
}
