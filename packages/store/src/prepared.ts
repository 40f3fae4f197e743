import { hash } from 'node:crypto';
import type { ClientBase } from 'pg';

/** Starts a statement that may be planned once: one that runs under a clock, where every plan is index probes. */
export const PLAN_ONCE = '/* plan once */';

/** Each holds memory in every connection. Statements past this many are planned each time. */
const MAX_PREPARED = 64;

interface PreparedStatements {
  onConnect: (client: ClientBase) => Promise<void>;
  /** Empty for a statement that is not to be prepared. */
  nameOf: (sql: string) => string;
}

/** A prepared statement is session state, so there are none behind a pooler such as PgBouncer. */
export function preparedStatements(): PreparedStatements {
  const names = new Map<string, string>();
  let pooled = false;
  return {
    async onConnect(client) {
      // A pooler greets its clients with a process id of its own making.
      const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
      pooled ||= rows[0]?.pid !== (client as { processID?: number }).processID;
    },
    nameOf(sql) {
      if (pooled || !sql.startsWith(PLAN_ONCE)) return '';
      if (!names.has(sql) && names.size < MAX_PREPARED) names.set(sql, hash('sha1', sql));
      return names.get(sql) ?? '';
    },
  };
}
