import type { Database } from '../database.ts';
import { allows, type Grant } from '../grant.ts';
import { type Rows, select } from '../sql.ts';

/** What is left of a grant when the reader asks for one fleet. */
export function narrowed(grant: Grant, fleet: string | undefined): Grant {
  if (fleet === undefined) return grant;
  return allows(grant, fleet) ? [fleet] : [];
}

/** `select` under a time limit. These queries are many small index probes, which compiling would only slow. */
export function selectInTime<const Queries extends readonly Rows<unknown>[]>(
  db: Database,
  ...queries: Queries
): ReturnType<typeof select<Queries>> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT set_config('statement_timeout', '5s', true), set_config('jit', 'off', true)`;
    return select(tx, ...queries);
  });
}
