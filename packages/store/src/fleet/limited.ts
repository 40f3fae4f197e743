import type { Database } from '../database.ts';
import { allows, type Grant } from '../grant.ts';
import { type Rows, select } from '../sql.ts';
import { inTime } from '../time-limit.ts';

/** What is left of a grant when the reader asks for one fleet. */
export function narrowed(grant: Grant, fleet: string | undefined): Grant {
  if (fleet === undefined) return grant;
  return allows(grant, fleet) ? [fleet] : [];
}

/** `select` under a time limit. */
export function selectInTime<const Queries extends readonly Rows<unknown>[]>(
  db: Database,
  ...queries: Queries
): ReturnType<typeof select<Queries>> {
  return inTime(db, (tx) => select(tx, ...queries));
}
