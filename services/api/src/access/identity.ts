import type { Caller } from '@agent-center/contracts';
import type { Grant } from '@agent-center/store';

/** Who a request is from. */
export interface Identity {
  caller: Caller;
  /** Of the viewer token or the session, so that a stream can learn that it no longer holds. */
  tokenHash?: string;
}

/** A viewer or an admin. */
export interface Reader {
  grant: Grant;
  isAdmin: boolean;
  /** As cards record it in `triaged_by`. */
  name: string;
  tokenHash?: string;
}

export function readerOf({ caller, tokenHash }: Identity): Reader | undefined {
  if (caller.kind === 'agent') return undefined;
  return {
    grant: caller.fleets ?? 'all',
    isAdmin: caller.kind === 'admin',
    name: caller.kind === 'admin' ? 'admin' : `viewer:${caller.label}`,
    tokenHash,
  };
}
